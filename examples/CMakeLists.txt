# The examples that have tests. Users build each with the command at its top.
add_executable(reaction_diffusion)
rebrook_add_sources(reaction_diffusion reaction_diffusion.br)

find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(STATUS "Rebrook: the MPI example needs libopenmpi-dev, and is left out")
  return()
endif()
add_executable(heat_mpi)
rebrook_add_sources(heat_mpi heat_mpi.br)
target_link_libraries(heat_mpi PRIVATE MPI::MPI_C)
