# Several of these look inside the runtime, which only the static library allows.
add_library(graphics_support OBJECT support.cpp)
rebrook_add_sources(graphics_support kernels.br)
set_target_properties(graphics_support PROPERTIES LINK_LIBRARIES brook_static
  INTERFACE_LINK_LIBRARIES "brook_static;GTest::gmock;GTest::gtest_main")
target_include_directories(graphics_support INTERFACE "${PROJECT_SOURCE_DIR}/runtime/src")

function(add_suite name)
  add_executable(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE graphics_support)
  # Assertions take long to optimize.
  target_compile_options(${name}_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)
  set_target_properties(${name}_tests PROPERTIES BUILD_RPATH "${REBROOK_PREFIX}/lib")
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

add_suite(cards choice_test.cpp)
if(REBROOK_HAVE_CUDA)
  target_sources(cards_tests PRIVATE by_hand.cu cards_test.cpp)
  target_include_directories(cards_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
function(add_script name)
  add_test(NAME ${name} COMMAND Python::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py" -v)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "REBROOK_PREFIX=${REBROOK_PREFIX};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/tools;${ARGN}")
endfunction()

if(TARGET heat_mpi)
  add_script(mpi "MPIEXEC=${MPIEXEC_EXECUTABLE}")
endif()
if(NOT TARGET brook_viewer)
  message(STATUS "Rebrook: the OpenGL tests need its libraries and the viewer, and are left out")
  return()
endif()
find_package(GLUT REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL GLX)
find_package(PNG REQUIRED)
find_package(X11 REQUIRED)

add_suite(opengl application.cpp ogl_test.cpp texture_test.cpp viewer_test.cpp)
target_link_libraries(opengl_tests PRIVATE OpenGL::OpenGL OpenGL::EGL PNG::PNG)
add_dependencies(opengl_tests brook_gl brook_viewer)

add_executable(glut_program)
rebrook_add_sources(glut_program glut_program.br)
target_link_libraries(glut_program PRIVATE GLUT::GLUT OpenGL::OpenGL OpenGL::GLX X11::X11)

add_library(lossy_driver MODULE lossy_driver.cpp)
target_link_libraries(lossy_driver PRIVATE ${CMAKE_DL_LIBS})

add_script(programs)
add_script(doctor)
