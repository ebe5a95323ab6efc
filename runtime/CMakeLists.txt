add_library(scc-runtime-flags INTERFACE)
target_include_directories(scc-runtime-flags INTERFACE . include)
option(SCC_RUNTIME_ASSERTIONS "Have the runtime test its own invariants" OFF)
target_compile_definitions(scc-runtime-flags INTERFACE _GNU_SOURCE
  SCC_ASSERTIONS=$<BOOL:${SCC_RUNTIME_ASSERTIONS}>)
# No stack protector: the canary lives behind the thread pointer, which start-up does not have yet.
target_compile_options(scc-runtime-flags INTERFACE $<$<COMPILE_LANGUAGE:C,CXX>:
  -O2 -fPIC -fvisibility=hidden -fno-builtin -fno-omit-frame-pointer -fno-stack-protector
  -fasynchronous-unwind-tables -ftls-model=initial-exec -U_FORTIFY_SOURCE>)
# A program keeps its CET marking only if every object has one.
target_compile_options(scc-runtime-flags INTERFACE -fcf-protection
  $<$<COMPILE_LANGUAGE:ASM>:-includecet.h>)
target_link_libraries(scc-runtime-flags INTERFACE scc-stamp scc-warnings)
# A target's files call memcpy and its kin by way of this header, unless it names another.
set(own_header $<TARGET_PROPERTY:SCC_STRING_FUNCTIONS>)
set(header ${CMAKE_CURRENT_SOURCE_DIR}/base/$<IF:$<BOOL:${own_header}>,${own_header},direct_calls.h>)
target_compile_options(scc-runtime-flags INTERFACE $<$<COMPILE_LANGUAGE:C>:-include${header}>)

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

# Sets NAME to the sources in some folders, but for those after EXCEPT.
function(scc_sources_in name)
  cmake_parse_arguments(arg "" "" EXCEPT ${ARGN})
  list(TRANSFORM arg_UNPARSED_ARGUMENTS APPEND /*.[cS])
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
    ${arg_UNPARSED_ARGUMENTS})
  list(REMOVE_ITEM sources ${arg_EXCEPT})
  set(${name} ${sources} PARENT_SCOPE)
endfunction()

# The core is linked, hidden, into every checked executable and shared library.
set(linked_on_request heap/operators.c objects/argv_entry.c objects/library_mlockall.c
  start/all_entry_points.c start/poses_as_asan.c start/stamp.c start/unlimited_quarantine.c)
set(may_use_libc_or_vectors base/find_object.c check/pointer_pairs.c lookup/frames.c objects/detached.c
  objects/global_tables.c objects/globals.c objects/memory_locks.c objects/system_heap.c
  shared/fill.c stacks/frame_table.c stacks/unwind.c start/announce.c start/direct_stubs.S
  start/global_rules.c start/options.c uninitialized/fills.c)
scc_sources_in(slow_path_sources base shared stacks objects lookup check uninitialized start
  EXCEPT ${linked_on_request} ${may_use_libc_or_vectors})
scc_sources_in(calls_and_report_sources calls report)
scc_sources_in(thread_sources threads)

# The same for an archive that goes whole into executables, and whose names they must export.
function(scc_process_archive name)
  scc_runtime_archive(${name} ${ARGN})
  set(stem ${PROJECT_BINARY_DIR}/${SCC_LIB_DIR}/lib${name})
  add_custom_command(TARGET ${name} POST_BUILD
    COMMAND ${CMAKE_COMMAND} -DARCHIVE=$<TARGET_FILE:${name}> -DLINKER=${CMAKE_LINKER}
      -DREADELF=${CMAKE_READELF} -DOBJCOPY=${CMAKE_OBJCOPY}
      -P ${PROJECT_SOURCE_DIR}/cmake/ExportedObjects.cmake
    BYPRODUCTS ${stem}.o ${stem}-unversioned.o VERBATIM)
  install(FILES ${stem}.o ${stem}-unversioned.o DESTINATION ${SCC_LIB_DIR})
endfunction()

# What the slow path can reach before it saves the vector registers. It must call nothing in libc.
scc_runtime_objects(scc-slow-path ${slow_path_sources})
# Their hottest functions make no call, and so need no frame.
set_source_files_properties(check/entry.c msan/births.c PROPERTIES COMPILE_OPTIONS -momit-leaf-frame-pointer)
scc_runtime_objects(scc-msan-slow-path msan/border.c msan/entry.c msan/entry_stubs.S)
scc_runtime_objects(scc-slot-lookup heap/slab.c)
scc_runtime_objects(scc-block-table system-heap/table.c)
scc_runtime_objects(scc-threads ${thread_sources})
foreach(target scc-slow-path scc-msan-slow-path scc-slot-lookup scc-block-table scc-threads)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-mgeneral-regs-only>)
  set_target_properties(${target} PROPERTIES SCC_STRING_FUNCTIONS own_string_functions.h)
endforeach()

scc_runtime_objects(scc-rest-of-core ${may_use_libc_or_vectors} ${calls_and_report_sources})
set(core_objects $<TARGET_OBJECTS:scc-slow-path> $<TARGET_OBJECTS:scc-rest-of-core>)
# Only code that checks for uninitialised values takes these from the archive.
scc_runtime_archive(scc-core ${core_objects} ${linked_on_request} $<TARGET_OBJECTS:scc-msan-slow-path>
  msan/all_entry_points.c msan/births.c msan/interface.c msan/mode.c msan/start.c)

# The rest is for executables.
scc_sources_in(process_sources process)
list(APPEND process_sources $<TARGET_OBJECTS:scc-threads>)
scc_sources_in(heap_sources heap leaks EXCEPT heap/new.c heap/operators.c
  heap/slab.c)
list(APPEND heap_sources $<TARGET_OBJECTS:scc-slot-lookup>)
scc_sources_in(system_heap_sources system-heap EXCEPT system-heap/table.c)
list(APPEND system_heap_sources $<TARGET_OBJECTS:scc-block-table>)
scc_process_archive(scc-heap ${process_sources} ${heap_sources})
scc_process_archive(scc-new heap/catch.cpp heap/new.c)
scc_process_archive(scc-system-heap ${process_sources} ${system_heap_sources})
scc_process_archive(scc-asan asan/common.c asan/heap.c asan/memory.c asan/mode.c
  asan/poisoning.c)
scc_process_archive(scc-sanitizer-hooks asan/hooks.c asan/ubsan_findings.c)

include(${PROJECT_SOURCE_DIR}/cmake/Interceptors.cmake)

add_library(scc-preload SHARED ${core_objects} ${process_sources} ${heap_sources} ${interceptors}
  interceptors/weak_stubs.S)
target_compile_definitions(scc-preload PRIVATE SCC_PRELOADED)
target_link_libraries(scc-preload PRIVATE scc-runtime-flags)
target_link_options(scc-preload PRIVATE LINKER:-z,defs,-z,now,-z,nodelete)
scc_place(scc-preload ${SCC_LIB_DIR})

file(GLOB shared_headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS include/scc/*)
scc_place_files(${SCC_INCLUDE_DIR}/scc ${shared_headers})
scc_place_files(${SCC_LIB_DIR}/checked-include private-include/scc-clang-checks.h)

include(${PROJECT_SOURCE_DIR}/cmake/Exports.cmake)
