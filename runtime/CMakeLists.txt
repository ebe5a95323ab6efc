add_library(scc-runtime-flags INTERFACE)
target_include_directories(scc-runtime-flags INTERFACE . include)
target_compile_definitions(scc-runtime-flags INTERFACE _GNU_SOURCE)
# No stack protector: the canary lives behind the thread pointer, which start-up does not have yet.
target_compile_options(scc-runtime-flags INTERFACE
  -O2 -fPIC -fvisibility=hidden -fno-builtin -fno-omit-frame-pointer -fno-stack-protector
  -fasynchronous-unwind-tables -U_FORTIFY_SOURCE)
target_link_libraries(scc-runtime-flags INTERFACE scc-warnings)

function(scc_runtime_archive name)
  add_library(${name} STATIC ${ARGN})
  target_link_libraries(${name} PRIVATE scc-runtime-flags)
  scc_place(${name} ${SCC_LIB_DIR})
endfunction()

scc_runtime_archive(scc-core
  core/shadow.c
)

foreach(header abi.h pool.h)
  configure_file(include/scc/${header} ${PROJECT_BINARY_DIR}/${SCC_INCLUDE_DIR}/scc/${header} COPYONLY)
  install(FILES include/scc/${header} DESTINATION ${SCC_INCLUDE_DIR}/scc)
endforeach()
configure_file(private-include/scc-clang-checks.h
  ${PROJECT_BINARY_DIR}/${SCC_LIB_DIR}/include/scc-clang-checks.h COPYONLY)
install(DIRECTORY private-include/ DESTINATION ${SCC_LIB_DIR}/include)
