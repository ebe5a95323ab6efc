# Builds the interceptors from the table of library functions. This is for runtime/CMakeLists.txt, which
# also links `interceptors` into the preloaded library, and exports the names in `intercepted`.
set(table ${PROJECT_SOURCE_DIR}/passes/libcalls)
set(writer ${PROJECT_SOURCE_DIR}/tools/interceptors)
add_executable(scc-write-interceptors ${writer}/Interceptor.cpp ${writer}/Main.cpp
  ${table}/LibcEntry.cpp ${table}/LibcIndex.cpp)
target_include_directories(scc-write-interceptors PRIVATE ${PROJECT_SOURCE_DIR}/passes include)
target_compile_options(scc-write-interceptors PRIVATE -O0) # The runtime's build waits for it.
target_link_libraries(scc-write-interceptors PRIVATE llvm-headers LLVM scc-stamp scc-warnings)

set(written ${CMAKE_CURRENT_BINARY_DIR}/written)
set(intercepted ${written}/intercepted.def)
file(MAKE_DIRECTORY ${written})
add_custom_command(OUTPUT ${intercepted} ${written}/interceptors.c
  COMMAND scc-write-interceptors ${written} DEPENDS scc-write-interceptors VERBATIM)
set(stub ${CMAKE_CURRENT_SOURCE_DIR}/interceptors/stub.h)
add_custom_command(OUTPUT ${written}/stub.inc
  COMMAND ${CMAKE_C_COMPILER} -fcf-protection -E -P -x assembler-with-cpp ${stub} -o stub.inc
  COMMAND ${CMAKE_C_COMPILER} -c @sources
  DEPENDS ${stub} ${intercepted} WORKING_DIRECTORY ${written} VERBATIM)
add_custom_target(scc-written-interceptors DEPENDS ${intercepted} ${written}/stub.inc)

# These need the functions' real addresses.
set_source_files_properties(calls/indirect.c interceptors/routes.c
  PROPERTIES COMPILE_DEFINITIONS SCC_KEEPS_LIBC_NAMES)
# The archive is to be made again with each new set of stubs.
set_source_files_properties(interceptors/routes.c PROPERTIES OBJECT_DEPENDS ${written}/stub.inc)
set_source_files_properties(interceptors/weak_stubs.S PROPERTIES INCLUDE_DIRECTORIES ${written})
set_source_files_properties(${written}/interceptors.c PROPERTIES COMPILE_OPTIONS
  "-Wno-int-conversion;-Wno-tautological-compare;-Wno-constant-logical-operand")

scc_sources_in(interceptor_sources interceptors EXCEPT interceptors/weak_stubs.S)
scc_runtime_objects(scc-interceptor-objects ${interceptor_sources} ${written}/interceptors.c)
target_include_directories(scc-interceptor-objects PRIVATE ${written})
add_dependencies(scc-interceptor-objects scc-written-interceptors)
set(interceptors $<TARGET_OBJECTS:scc-interceptor-objects>)

scc_runtime_archive(scc-interceptors ${interceptors})
add_custom_command(TARGET scc-interceptors POST_BUILD
  COMMAND ${CMAKE_AR} qs $<TARGET_FILE:scc-interceptors> @objects
  WORKING_DIRECTORY ${written} VERBATIM)
# For a link that hides what comes from archives.
scc_process_archive(scc-weak-interceptors ${interceptors} interceptors/weak_stubs.S)
