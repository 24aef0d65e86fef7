add_library(rebrook_text STATIC src/basic/text.cpp)
target_include_directories(rebrook_text PUBLIC src)

file(GLOB passes CONFIGURE_DEPENDS src/emit/*.cpp src/lower/*.cpp)
add_library(rebrook_translator STATIC ${passes}
  src/basic/diagnostics.cpp
  src/basic/source.cpp
  src/front/clang_session.cpp
  src/front/desugar.cpp
  src/front/header_files.cpp
  src/front/host_names.cpp
  src/front/import.cpp
  src/front/literals.cpp
  src/front/nesting.cpp
  src/front/outline.cpp
  src/front/preprocessor_guard.cpp
  src/front/signature.cpp
  src/host/edits.cpp
  src/host/file_text.cpp
  src/host/header.cpp
  src/host/host_code.cpp
  src/host/old_c.cpp
  src/host/skipped.cpp
  src/host/streams.cpp
  src/ir/tree.cpp
  src/ir/type.cpp
  src/outputs.cpp
  src/sema/calls.cpp
  src/sema/check.cpp
  src/sema/expressions.cpp
  src/sema/host_calls.cpp
  src/sema/intrinsics.cpp
  src/sema/operators.cpp
  src/sema/statements.cpp
  src/survey/linkage.cpp
  src/survey/skipped_code.cpp
  src/survey/survey.cpp
  src/translate.cpp)
target_link_libraries(rebrook_translator PUBLIC rebrook_text rebrook_clang ${CMAKE_DL_LIBS})
# GCC finds null pointers in Clang's inlined code that cannot be there.
set_source_files_properties(src/front/clang_session.cpp src/front/import.cpp PROPERTIES
  COMPILE_OPTIONS -Wno-nonnull)

if(REBROOK_HAVE_CUDA)
  target_sources(rebrook_translator PRIVATE src/device/nvrtc.cpp src/device/ptx_lines.cpp)
  target_link_libraries(rebrook_translator PRIVATE CUDA::nvrtc)
else()
  target_sources(rebrook_translator PRIVATE src/device/no_toolkit.cpp)
endif()

add_subdirectory(tools)
