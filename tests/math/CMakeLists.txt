# Static, so that math_exhaustive can be copied to a GPU node that has no MPFR.
find_library(MPFR_LIBRARY NAMES libmpfr.a mpfr REQUIRED)
find_library(GMP_LIBRARY NAMES libgmp.a gmp REQUIRED)

add_library(math_reference STATIC reference.cpp)
target_include_directories(math_reference SYSTEM PRIVATE ${MPFR_INCLUDE_DIR})
target_link_libraries(math_reference PUBLIC rebrook_kernels PRIVATE ${MPFR_LIBRARY} ${GMP_LIBRARY})

add_executable(math_test math_test.cpp)
target_link_libraries(math_test PRIVATE math_reference GTest::gtest_main)
gtest_discover_tests(math_test)

# One program for each way to build, since the linker would merge their inline functions.
function(add_digest_test name compiler)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/digests_${name})
  add_custom_command(
    OUTPUT ${program}
    COMMAND ${compiler} -std=c++20 -Wall -Wextra ${ARGN}
            "-I$<JOIN:$<TARGET_PROPERTY:rebrook_kernels,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
            -MD -MF ${program}.d ${CMAKE_CURRENT_SOURCE_DIR}/digests.cpp -o ${program}
    DEPENDS digests.cpp
    DEPFILE ${program}.d
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(math_digests_${name} ALL DEPENDS ${program})
  add_test(NAME MathDigests.${name}
           COMMAND sh -c [["$0" | diff "$1" -]] ${program} ${CMAKE_CURRENT_SOURCE_DIR}/digests.txt)
endfunction()

# Without -march, each fma is a call to glibc, which the tunable sends to its software version.
add_digest_test(UnoptimizedWithoutFma ${CMAKE_CXX_COMPILER} -O0)
set_tests_properties(MathDigests.UnoptimizedWithoutFma PROPERTIES
                     ENVIRONMENT GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-FMA4)
add_digest_test(FastMath ${CMAKE_CXX_COMPILER} -O3 -ffast-math -march=native)
find_program(REBROOK_CLANGXX NAMES clang++-19)
if(REBROOK_CLANGXX)
  add_digest_test(Clang ${REBROOK_CLANGXX} -O2)
  add_digest_test(ClangFastMath ${REBROOK_CLANGXX} -O3 -ffast-math -march=native)
endif()

if(REBROOK_HAVE_CUDA AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  find_package(Threads REQUIRED)
  add_executable(math_exhaustive EXCLUDE_FROM_ALL exhaustive.cu)
  # In any build type, since the CPU's half is far too slow unless its loops vectorize.
  target_compile_options(math_exhaustive PRIVATE -O3 -Xcompiler=-fno-math-errno)
  target_link_libraries(math_exhaustive PRIVATE math_reference Threads::Threads)
endif()
