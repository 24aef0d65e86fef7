set(corpus Python::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/corpus.py" --rebrook $<TARGET_FILE:rebrook>)
# The cases for each rule of calls and of integers. The others are left to the full run.
add_test(NAME plain.corpus COMMAND ${corpus} "${PROJECT_SOURCE_DIR}/testdata" --only
  "/(aliased_arguments|constants|domains|error_polling|group_sum|integer_edges|large_counters|masks_and_queries|narrow_streams|own_copies|reductions|resizing|saved_on_windows|scatter|seldom_used|vout_limits)\\.")
add_test(NAME plain.cases COMMAND ${corpus} "${CMAKE_CURRENT_SOURCE_DIR}/cases")
add_test(NAME plain.whole_corpus CONFIGURATIONS Full COMMAND ${corpus} "${PROJECT_SOURCE_DIR}/testdata")

function(add_plain_kernels name count)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  add_test(NAME differential.${name}_cases ${ARGN} COMMAND Python::Interpreter -B
    "${PROJECT_SOURCE_DIR}/tests/differential" generate --plain --kernels ${count} "${folder}")
  add_test(NAME differential.${name} ${ARGN} COMMAND ${corpus} "${folder}")
  set_tests_properties(differential.${name}_cases PROPERTIES FIXTURES_SETUP ${name})
  set_tests_properties(differential.${name} PROPERTIES FIXTURES_REQUIRED ${name} TIMEOUT 7200)
endfunction()
add_plain_kernels(plain 50)
add_plain_kernels(many_plain 2000 CONFIGURATIONS Full)
