add_library(rebrook_kernels INTERFACE)
target_include_directories(rebrook_kernels INTERFACE include)
rebrook_publish_headers("${CMAKE_CURRENT_SOURCE_DIR}/include")
