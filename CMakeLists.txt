cmake_minimum_required(VERSION 3.25)
project(Rebrook VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Brook programs on today's NVIDIA GPUs")

option(REBROOK_CUDA "Build the CUDA back end if the toolkit is found" ON)
option(REBROOK_TRANSLATOR "Build rebrook and brcc, which need Clang 19's libraries" ON)
option(REBROOK_TESTS "Build the tests" OFF)
option(REBROOK_BENCHMARKS "Build the benchmarks, which need CUDA and the translator" OFF)
option(REBROOK_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# GCC 12 sees overlapping copies in std::string's operator+ that cannot be.
add_compile_options(
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${REBROOK_WERROR}>>:-Werror>")

include(cmake/Cuda.cmake)
include(cmake/Layout.cmake)

add_subdirectory(kernels)
add_subdirectory(runtime)
if(REBROOK_TRANSLATOR)
  include(cmake/Clang.cmake)
  include(cmake/RebrookSources.cmake)
  add_subdirectory(translator)
endif()
add_subdirectory(compat)

if(REBROOK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(REBROOK_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
