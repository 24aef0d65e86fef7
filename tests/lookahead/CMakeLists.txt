set(own_cache "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}")

add_library(sequences OBJECT sequence.cpp sequences_test.cpp waiting_test.cpp)
rebrook_add_sources(sequences calls.br)
set_target_properties(sequences PROPERTIES LINK_LIBRARIES internals_support)
target_compile_options(sequences PRIVATE -Og)

add_suite(lookahead cache_test.cpp $<TARGET_OBJECTS:sequences>)
add_test(NAME lookahead.many CONFIGURATIONS Full COMMAND lookahead_tests --gtest_filter=Sequences*)
set_tests_properties(lookahead PROPERTIES ENVIRONMENT "${own_cache}")
set_tests_properties(lookahead.many PROPERTIES TIMEOUT 7200
  ENVIRONMENT "${own_cache};REBROOK_SEQUENCES=50000")

foreach(sanitizer address thread)
  add_executable(lookahead_${sanitizer} $<TARGET_OBJECTS:sequences> $<TARGET_OBJECTS:internals_support>)
  target_link_libraries(lookahead_${sanitizer} PRIVATE brook_${sanitizer} GTest::gmock GTest::gtest_main)
  # The thread sanitizer lets a forked child start no thread.
  add_test(NAME lookahead.${sanitizer} COMMAND ${without_randomization}
    $<TARGET_FILE:lookahead_${sanitizer}> --gtest_filter=-*Gpu*:*OnBoth*:*/cuda:*Forked*)
  set_tests_properties(lookahead.${sanitizer} PROPERTIES FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")
endforeach()

if(NOT REBROOK_HAVE_CUDA)
  return()
endif()
add_library(mocked_calls OBJECT)
rebrook_add_sources(mocked_calls program.br)
add_executable(mocked $<TARGET_OBJECTS:mocked_calls>)
target_link_libraries(mocked PRIVATE Rebrook::brook)
foreach(sanitizer address thread)
  add_executable(mocked_${sanitizer} $<TARGET_OBJECTS:mocked_calls>)
  target_link_libraries(mocked_${sanitizer} PRIVATE brook_${sanitizer})
endforeach()
add_script(launches "PROGRAM=$<TARGET_FILE:mocked>;MOCK=$<TARGET_FILE_DIR:mock_driver>")
