# rebrook_add_sources(<target> <file.br>... [OPTIONS <brcc option>...])
#
# Translates Brook files into a target, which can then include each one's generated `<stem>.h`.
function(rebrook_add_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" OPTIONS)
  get_property(headers GLOBAL PROPERTY REBROOK_HEADERS)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.brook")
  file(MAKE_DIRECTORY "${folder}")
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM LAST_ONLY stem)
    cmake_path(GET source PARENT_PATH source_folder)
    add_custom_command(
      OUTPUT "${folder}/${stem}.cpp"
      BYPRODUCTS "${folder}/${stem}.h"
      COMMAND Rebrook::brcc ${arg_OPTIONS} -o "${folder}/${stem}" "${source}"
      DEPENDS "${source}" Rebrook::brcc ${headers}
      COMMENT "Translating ${stem}.br"
      VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${stem}.cpp")
    target_include_directories(${target} PRIVATE "${source_folder}")
  endforeach()
  target_include_directories(${target} PRIVATE "${folder}")
  target_link_libraries(${target} PRIVATE Rebrook::brook)
endfunction()
