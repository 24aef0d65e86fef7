find_package(Threads REQUIRED)

add_library(rebrook_runtime OBJECT
  src/call/binding.cpp
  src/call/call.cpp
  src/call/compaction.cpp
  src/call/host_calls.cpp
  src/call/map.cpp
  src/call/operators.cpp
  src/call/reduction.cpp
  src/core/buffer.cpp
  src/core/device.cpp
  src/core/element_type.cpp
  src/core/error.cpp
  src/core/shape.cpp
  src/core/stream.cpp
  src/core/thread_pool.cpp
  src/cpu/cpu_device.cpp
  src/cpu/fibers.cpp
  src/cpu/map.cpp
  src/cpu/reduce.cpp
  src/devices/selection.cpp
  src/inspect/checked_run.cpp
  src/inspect/inspect.cpp
  src/inspect/log.cpp
  src/inspect/snapshot.cpp
  src/inspect/verifier.cpp)
target_include_directories(rebrook_runtime PUBLIC include src)
target_link_libraries(rebrook_runtime PUBLIC rebrook_kernels Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(rebrook_runtime PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
rebrook_publish_headers("${CMAKE_CURRENT_SOURCE_DIR}/include")

if(NOT REBROOK_HAVE_CUDA)
  target_sources(rebrook_runtime PRIVATE src/cuda/no_cards.cpp)
  return()
endif()

set(image "${CMAKE_CURRENT_BINARY_DIR}/utilities.fatbin")
add_custom_command(
  OUTPUT "${image}"
  COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -fatbin -std=c++17 -arch=all-major -Xfatbin -compress-all
          -I "${CMAKE_CURRENT_SOURCE_DIR}/src" -I "${PROJECT_SOURCE_DIR}/kernels/include"
          -MD -MF "${image}.d" -o "${image}" "${CMAKE_CURRENT_SOURCE_DIR}/src/cuda/utilities.cu"
  DEPENDS src/cuda/utilities.cu
  DEPFILE "${image}.d"
  VERBATIM)
target_sources(rebrook_runtime PRIVATE
  src/cuda/card.cpp
  src/cuda/cards.cpp
  src/cuda/driver.cpp
  src/cuda/launch.cpp
  src/cuda/memory_pool.cpp
  src/cuda/modules.cpp
  src/cuda/peers.cpp
  src/cuda/staging.cpp)
set_source_files_properties(src/cuda/modules.cpp PROPERTIES
  OBJECT_DEPENDS "${image}" COMPILE_DEFINITIONS "REBROOK_UTILITIES_IMAGE=\"${image}\"")
target_include_directories(rebrook_runtime SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
