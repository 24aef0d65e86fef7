find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" src/*/*.cpp)
set(cuda_sources ${sources})
list(FILTER sources EXCLUDE REGEX "^src/cuda/")
list(REMOVE_ITEM cuda_sources ${sources} src/cuda/no_cards.cpp)

add_library(rebrook_runtime OBJECT ${sources})
target_include_directories(rebrook_runtime PUBLIC include src)
target_link_libraries(rebrook_runtime PUBLIC rebrook_kernels Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(rebrook_runtime PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
rebrook_publish_headers("${CMAKE_CURRENT_SOURCE_DIR}/include")

include(Graphics.cmake)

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
target_sources(rebrook_runtime PRIVATE ${cuda_sources})
set_source_files_properties(src/cuda/modules.cpp PROPERTIES
  OBJECT_DEPENDS "${image}" COMPILE_DEFINITIONS "REBROOK_UTILITIES_IMAGE=\"${image}\"")
target_include_directories(rebrook_runtime SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
