# The build tree has the installed tree's shape, so one relative path finds each part in both.
set(SCC_BIN_DIR bin)
set(SCC_LIB_DIR lib/scc-clang)
set(SCC_INCLUDE_DIR include)
set(SCC_DATA_DIR share/scc-clang)

# scc_place(TARGET DIRECTORY) builds TARGET into DIRECTORY and installs it there.
function(scc_place target directory)
  set(built ${PROJECT_BINARY_DIR}/${directory})
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${built}
    LIBRARY_OUTPUT_DIRECTORY ${built}
    ARCHIVE_OUTPUT_DIRECTORY ${built})
  install(TARGETS ${target} DESTINATION ${directory})
endfunction()

# scc_place_link(PATH DESTINATION) makes PATH a relative symbolic link in both trees.
function(scc_place_link path destination)
  cmake_path(GET path PARENT_PATH directory)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${directory})
  file(CREATE_LINK ${destination} ${PROJECT_BINARY_DIR}/${path} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${path} DESTINATION ${directory})
endfunction()

# scc_place_files(DIRECTORY FILE...) copies source files into DIRECTORY of both trees.
function(scc_place_files directory)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    configure_file(${file} ${PROJECT_BINARY_DIR}/${directory}/${name} COPYONLY)
  endforeach()
  install(FILES ${ARGN} DESTINATION ${directory})
endfunction()
