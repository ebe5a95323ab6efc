add_library(scc-runtime-flags INTERFACE)
target_include_directories(scc-runtime-flags INTERFACE . include)
target_compile_definitions(scc-runtime-flags INTERFACE _GNU_SOURCE)
# No stack protector: the canary lives behind the thread pointer, which start-up does not have yet.
target_compile_options(scc-runtime-flags INTERFACE $<$<COMPILE_LANGUAGE:C>:
  -O2 -fPIC -fvisibility=hidden -fno-builtin -fno-omit-frame-pointer -fno-stack-protector
  -fasynchronous-unwind-tables -ftls-model=initial-exec -U_FORTIFY_SOURCE>)
target_link_libraries(scc-runtime-flags INTERFACE scc-warnings)

function(scc_runtime_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE scc-runtime-flags)
endfunction()

function(scc_runtime_archive name)
  add_library(${name} STATIC ${ARGN})
  target_link_libraries(${name} PRIVATE scc-runtime-flags)
  add_custom_command(TARGET ${name} POST_BUILD
    COMMAND ${CMAKE_COMMAND} -DARCHIVE=$<TARGET_FILE:${name}> -DNM=${CMAKE_NM}
      -DOBJCOPY=${CMAKE_OBJCOPY} -P ${PROJECT_SOURCE_DIR}/cmake/HideNames.cmake VERBATIM)
  scc_place(${name} ${SCC_LIB_DIR})
endfunction()

# What the slow path can reach before it saves the vector registers. It must call nothing in libc.
scc_runtime_objects(scc-slow-path
  core/arguments.c
  core/check.c
  core/decide.c
  core/deliver.c
  core/depot.c
  core/entry.c
  core/entry_stubs.S
  core/escapes.c
  core/locals.c
  core/lock.c
  core/lookup.c
  core/marks.c
  core/mend.c
  core/mirrors.c
  core/poison.c
  core/pool.c
  core/reading.c
  core/references.c
  core/registry.c
  core/shadow.c
  core/start.c
  core/sys.c
  core/thread.c
  core/tree.c
)
scc_runtime_objects(scc-slot-lookup heap/slab.c)
scc_runtime_objects(scc-threads process/threads.c)
foreach(target scc-slow-path scc-slot-lookup scc-threads)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-mgeneral-regs-only
    -include ${CMAKE_CURRENT_SOURCE_DIR}/core/own_string_functions.h>)
endforeach()

file(GLOB libc_and_report_sources CONFIGURE_DEPENDS libc/*.c report/*.c)
# Linked, hidden, into every checked executable and shared library.
scc_runtime_objects(scc-rest-of-core
  core/detached.c
  core/fill.c
  core/frame_table.c
  core/frames.c
  core/globals.c
  core/handover.c
  core/memory_locks.c
  core/options.c
  core/system_heap.c
  core/unwind.c
  ${libc_and_report_sources}
)
set(core_objects $<TARGET_OBJECTS:scc-slow-path> $<TARGET_OBJECTS:scc-rest-of-core>)
scc_runtime_archive(scc-core ${core_objects} core/argv_entry.c core/library_mlockall.c
  core/unlimited_quarantine.c)

# The rest is for executables.
file(GLOB process_sources CONFIGURE_DEPENDS process/*.c)
list(FILTER process_sources EXCLUDE REGEX "/threads.c$")
list(APPEND process_sources $<TARGET_OBJECTS:scc-threads>)
file(GLOB heap_sources CONFIGURE_DEPENDS heap/*.c leaks/*.c)
list(FILTER heap_sources EXCLUDE REGEX "/(slab|new).c$")
list(APPEND heap_sources $<TARGET_OBJECTS:scc-slot-lookup>)
file(GLOB system_heap_sources CONFIGURE_DEPENDS system-heap/*.c)
scc_runtime_archive(scc-heap ${process_sources} ${heap_sources})
scc_runtime_archive(scc-new heap/catch.S heap/new.c)
scc_runtime_archive(scc-system-heap ${process_sources} ${system_heap_sources})
scc_runtime_archive(scc-asan asan/common.c asan/heap.c asan/memory.c asan/mode.c)
scc_runtime_archive(scc-sanitizer-hooks asan/hooks.c)

add_library(scc-preload SHARED ${core_objects} ${process_sources} ${heap_sources})
target_compile_definitions(scc-preload PRIVATE SCC_PRELOADED)
target_link_libraries(scc-preload PRIVATE scc-runtime-flags)
target_link_options(scc-preload PRIVATE LINKER:-z,defs,-z,now,-z,nodelete)
scc_place(scc-preload ${SCC_LIB_DIR})

scc_place_files(${SCC_INCLUDE_DIR}/scc include/scc/abi.h include/scc/abi_libc.h
  include/scc/pool.h)
scc_place_files(${SCC_LIB_DIR}/checked-include private-include/scc-clang-checks.h)
scc_place_files(${SCC_LIB_DIR} exports.list)
