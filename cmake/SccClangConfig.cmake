# find_package(SccClang) gives:
#   SccClang::headers         <scc/pool.h>, for any compiler
#   SccClang_C_COMPILER, SccClang_CXX_COMPILER, SccClang_REPORT
#   SccClang_TOOLCHAIN_FILE   for an ExternalProject
#   SccClang_ALLOCATORS_DIR   the shipped allocator descriptions
#   scc_clang_options(TARGET NAME...)
#                             gives TARGET our flags, as in `fields allocators=pools.txt`
get_filename_component(_scc_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
set(SccClang_C_COMPILER "${_scc_prefix}/bin/scc-clang")
set(SccClang_CXX_COMPILER "${_scc_prefix}/bin/scc-clang++")
set(SccClang_REPORT "${_scc_prefix}/bin/scc-report")
set(SccClang_TOOLCHAIN_FILE "${_scc_prefix}/share/scc-clang/scc-clang.cmake")
set(SccClang_ALLOCATORS_DIR "${_scc_prefix}/share/scc-clang/allocators")

if(NOT TARGET SccClang::headers)
  add_library(SccClang::headers INTERFACE IMPORTED)
  set_target_properties(SccClang::headers PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_scc_prefix}/include")
endif()
unset(_scc_prefix)

# Uses the spelling that clangd, clang-tidy and the scan for C++ modules accept.
function(scc_clang_options target)
  list(TRANSFORM ARGN PREPEND -fplugin-arg-scc- OUTPUT_VARIABLE flags)
  target_compile_options(${target} PRIVATE ${flags})
  target_link_options(${target} PRIVATE ${flags})
endfunction()
