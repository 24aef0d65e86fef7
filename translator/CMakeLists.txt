add_library(rebrook_text STATIC src/basic/text.cpp)
target_include_directories(rebrook_text PUBLIC src)

add_library(rebrook_translator STATIC
  src/basic/diagnostics.cpp
  src/basic/source.cpp
  src/emit/bodies.cpp
  src/emit/comments.cpp
  src/emit/entry_points.cpp
  src/emit/expressions.cpp
  src/emit/format.cpp
  src/emit/launches.cpp
  src/emit/names.cpp
  src/emit/plain.cpp
  src/emit/writer.cpp
  src/front/clang_session.cpp
  src/front/desugar.cpp
  src/front/host_names.cpp
  src/front/import.cpp
  src/front/literals.cpp
  src/front/outline.cpp
  src/front/signature.cpp
  src/host/edits.cpp
  src/host/file_text.cpp
  src/host/header.cpp
  src/host/host_code.cpp
  src/host/old_c.cpp
  src/host/streams.cpp
  src/ir/tree.cpp
  src/ir/type.cpp
  src/lower/computed_outputs.cpp
  src/lower/lower.cpp
  src/lower/measure.cpp
  src/lower/products.cpp
  src/lower/sequence.cpp
  src/lower/statements.cpp
  src/outputs.cpp
  src/sema/calls.cpp
  src/sema/check.cpp
  src/sema/expressions.cpp
  src/sema/host_calls.cpp
  src/sema/intrinsics.cpp
  src/sema/operators.cpp
  src/sema/statements.cpp
  src/translate.cpp)
target_link_libraries(rebrook_translator PUBLIC rebrook_text rebrook_clang ${CMAKE_DL_LIBS})
# GCC finds null pointers in Clang's inlined code that cannot be there.
set_source_files_properties(src/front/clang_session.cpp src/front/import.cpp PROPERTIES
  COMPILE_OPTIONS -Wno-nonnull)

if(REBROOK_HAVE_CUDA)
  target_sources(rebrook_translator PRIVATE src/device/nvrtc.cpp)
  target_link_libraries(rebrook_translator PRIVATE CUDA::nvrtc)
else()
  target_sources(rebrook_translator PRIVATE src/device/no_toolkit.cpp)
endif()

add_subdirectory(tools)
