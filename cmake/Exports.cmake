# Makes the list of symbols that an executable exports, for runtime/CMakeLists.txt.
set(exports ${PROJECT_BINARY_DIR}/${SCC_LIB_DIR}/exports.list)
add_custom_command(OUTPUT ${exports}
  COMMAND ${CMAKE_C_COMPILER} -E -P -Iinclude -I${written} -x c exports.list.in -o ${exports}
  DEPENDS exports.list.in ${shared_headers} ${intercepted}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
add_custom_target(scc-exports ALL DEPENDS ${exports})
add_dependencies(scc-exports scc-written-interceptors)
install(FILES ${exports} DESTINATION ${SCC_LIB_DIR})
