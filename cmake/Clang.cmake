# Defines rebrook_clang, Clang 19's shared libraries, and rebrook_llvm_support, a static part of
# LLVM for the one program that must run where Clang is not installed.
find_program(REBROOK_LLVM_CONFIG NAMES llvm-config-19 DOC "llvm-config of LLVM 19")
if(NOT REBROOK_LLVM_CONFIG)
  message(FATAL_ERROR "The translator needs Clang 19's libraries: run scripts/install-packages, "
                      "or build only the runtime with -DREBROOK_TRANSLATOR=OFF.")
endif()
foreach(folder includedir libdir)
  execute_process(COMMAND "${REBROOK_LLVM_CONFIG}" --${folder} OUTPUT_VARIABLE llvm_${folder}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
foreach(library clang-cpp LLVM LLVMSupport LLVMDemangle)
  find_library(REBROOK_${library} ${library} PATHS "${llvm_libdir}" NO_DEFAULT_PATH REQUIRED)
endforeach()

add_library(rebrook_llvm_headers INTERFACE)
target_include_directories(rebrook_llvm_headers SYSTEM INTERFACE "${llvm_includedir}")
# Packaged LLVM has no assertions, and its headers must agree.
target_compile_definitions(rebrook_llvm_headers INTERFACE "$<$<NOT:$<CONFIG:Release>>:NDEBUG>")

add_library(rebrook_clang INTERFACE)
target_link_libraries(rebrook_clang INTERFACE
  rebrook_llvm_headers "${REBROOK_clang-cpp}" "${REBROOK_LLVM}")

add_library(rebrook_llvm_support INTERFACE)
target_link_libraries(rebrook_llvm_support INTERFACE
  rebrook_llvm_headers "${REBROOK_LLVMSupport}" "${REBROOK_LLVMDemangle}")
