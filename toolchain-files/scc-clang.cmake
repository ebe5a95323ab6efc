# cmake --toolchain PREFIX/share/scc-clang/scc-clang.cmake ...
#
# CMAKE_SYSTEM_NAME stays unset: this is no cross build, so try_run and ctest work as before.
file(REAL_PATH "${CMAKE_CURRENT_LIST_FILE}" _scc_self)
cmake_path(GET _scc_self PARENT_PATH _scc_folder)
# The copy in the source tree uses the build tree beside it.
find_program(_scc_compiler scc-clang HINTS "${_scc_folder}/../../bin" "${_scc_folder}/../build/bin"
  NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
if(NOT _scc_compiler)
  message(FATAL_ERROR "scc-clang was found neither beside ${_scc_self} nor on PATH")
endif()

set(CMAKE_C_COMPILER "${_scc_compiler}")
set(CMAKE_CXX_COMPILER "${_scc_compiler}++")
set(CMAKE_ASM_COMPILER "${_scc_compiler}")

# CMake looks for LLVM's archiver beside the compiler, and needs it for LTO.
foreach(_scc_tool AR RANLIB)
  string(TOLOWER llvm-${_scc_tool} _scc_name)
  execute_process(COMMAND "${_scc_compiler}" -print-prog-name=${_scc_name}
    OUTPUT_VARIABLE _scc_path OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(IS_ABSOLUTE "${_scc_path}")
    set(CMAKE_C_COMPILER_${_scc_tool} "${_scc_path}" CACHE FILEPATH "${_scc_name}")
    set(CMAKE_CXX_COMPILER_${_scc_tool} "${_scc_path}" CACHE FILEPATH "${_scc_name}")
  endif()
endforeach()

# Sub-projects that are configured while this one is, as FetchContent's are, inherit this.
set(ENV{CMAKE_TOOLCHAIN_FILE} "${_scc_self}")
