if(NOT REBROOK_HAVE_CUDA OR NOT REBROOK_TRANSLATOR)
  message(STATUS "Rebrook: the benchmarks need CUDA and the translator, and are left out")
  return()
endif()
find_package(benchmark REQUIRED)
list(JOIN CMAKE_CUDA_ARCHITECTURES "," cards)

add_executable(rebrook_benchmark
  harness.cpp
  memory_bound.cpp
  by_hand/device_array.cu
  by_hand/memory_bound.cu)
rebrook_add_sources(rebrook_benchmark brook/memory_kernels.br OPTIONS --gpu-arch ${cards})
target_include_directories(rebrook_benchmark PRIVATE .)
target_link_libraries(rebrook_benchmark PRIVATE benchmark::benchmark)
