# tools/test_inspect.py runs it. It reaches into the runtime, so it links that statically.
add_executable(planted planted.cpp)
rebrook_add_sources(planted planted.br)
set_target_properties(planted PROPERTIES LINK_LIBRARIES brook_static)
target_include_directories(planted PRIVATE "${PROJECT_SOURCE_DIR}/runtime/src")
