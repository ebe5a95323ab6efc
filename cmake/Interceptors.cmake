# Builds the interceptors, for runtime/CMakeLists.txt, which also links `interceptors` into the preloaded
# library.

# These need the functions' real addresses.
set_source_files_properties(calls/indirect.c interceptors/routes.c
  PROPERTIES COMPILE_DEFINITIONS SCC_KEEPS_LIBC_NAMES)

# Each stub is a member by itself, so that the linker takes only those which the program and its
# libraries leave undefined. A link that hides what comes from archives gets the weak ones instead.
scc_sources_in(interceptor_sources interceptors EXCEPT interceptors/weak_stubs.S)
scc_runtime_objects(scc-interceptor-objects ${interceptor_sources})
set(interceptors $<TARGET_OBJECTS:scc-interceptor-objects>)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/scc/intercepted.def)
file(STRINGS include/scc/intercepted.def intercepted REGEX "^SCC_INTERCEPTED")
list(TRANSFORM intercepted REPLACE ".*\\((.*)\\)" "\\1")
foreach(name ${intercepted})
  set(stub ${CMAKE_CURRENT_BINARY_DIR}/stubs/${name}.S)
  file(CONFIGURE OUTPUT ${stub} CONTENT "#include \"interceptors/stub.h\"\nstub ${name}, .globl\n")
  list(APPEND stubs ${stub})
endforeach()
scc_runtime_archive(scc-interceptors ${interceptors} ${stubs})
scc_process_archive(scc-weak-interceptors ${interceptors} interceptors/weak_stubs.S)
