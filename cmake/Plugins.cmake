# A plugin fits one major version of clang, so each is built once for every version in SCC_LLVM. The
# default clang's is NAME.so, and another's is NAME-VERSION.so. They link no library of LLVM's, since
# its symbols come from the clang or opt that loads them.
#
# scc_plugin(NAME SOURCES FILE... [PRECOMPILE HEADER...])
function(scc_plugin name)
  cmake_parse_arguments(arg "" "" "SOURCES;PRECOMPILE" ${ARGN})
  list(TRANSFORM SCC_OTHER_LLVM PREPEND - OUTPUT_VARIABLE suffixes)
  foreach(suffix "" ${suffixes})
    set(target ${name}${suffix})
    add_library(${target} MODULE ${arg_SOURCES})
    set_target_properties(${target} PROPERTIES
      PREFIX ""
      CXX_VISIBILITY_PRESET hidden
      VISIBILITY_INLINES_HIDDEN ON)
    target_compile_options(${target} PRIVATE -fno-exceptions)
    if(arg_PRECOMPILE)
      target_precompile_headers(${target} PRIVATE ${arg_PRECOMPILE})
    endif()
    target_link_libraries(${target} PRIVATE llvm-headers${suffix} ${name}-includes scc-warnings)
    scc_place(${target} ${SCC_LIB_DIR})
  endforeach()
endfunction()
