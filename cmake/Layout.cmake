# The build folder is laid out as an installation, so the programs find headers and libraries next
# to themselves in both, and installing is a copy.
set(REBROOK_PREFIX "${PROJECT_BINARY_DIR}")
file(MAKE_DIRECTORY "${REBROOK_PREFIX}/bin" "${REBROOK_PREFIX}/lib")

# Publishes the headers below `folder` in include/.
function(rebrook_publish_headers folder)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*")
  foreach(header IN LISTS headers)
    configure_file("${folder}/${header}" "${REBROOK_PREFIX}/include/${header}" COPYONLY)
    set_property(GLOBAL APPEND PROPERTY REBROOK_HEADERS "${REBROOK_PREFIX}/include/${header}")
  endforeach()
  install(DIRECTORY "${folder}/" DESTINATION include)
endfunction()

# Makes `path`, relative to the prefix, a symbolic link to `target`, relative to its folder.
function(rebrook_link path target)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY "${REBROOK_PREFIX}/${folder}")
  file(CREATE_LINK "${target}" "${REBROOK_PREFIX}/${path}" SYMBOLIC)
  install(FILES "${REBROOK_PREFIX}/${path}" DESTINATION "${folder}")
endfunction()

# Writes a small text file at `path`, relative to the prefix.
function(rebrook_text_file path text)
  cmake_path(GET path PARENT_PATH folder)
  file(CONFIGURE OUTPUT "${REBROOK_PREFIX}/${path}" CONTENT "${text}" @ONLY)
  install(FILES "${REBROOK_PREFIX}/${path}" DESTINATION "${folder}")
endfunction()
