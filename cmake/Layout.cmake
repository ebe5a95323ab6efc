# The build tree has the installed tree's shape, so one relative path finds each part in both.
set(SCC_BIN_DIR bin)
set(SCC_LIB_DIR lib/scc-clang)
set(SCC_INCLUDE_DIR include)

# scc_place(TARGET DIRECTORY) builds TARGET into DIRECTORY and installs it there.
function(scc_place target directory)
  set(built ${PROJECT_BINARY_DIR}/${directory})
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${built}
    LIBRARY_OUTPUT_DIRECTORY ${built}
    ARCHIVE_OUTPUT_DIRECTORY ${built})
  install(TARGETS ${target} DESTINATION ${directory})
endfunction()
