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
find_program(_scc_ar llvm-ar-22 NO_CACHE)
find_program(_scc_ranlib llvm-ranlib-22 NO_CACHE)
foreach(_scc_language C CXX)
  if(_scc_ar AND _scc_ranlib)
    set(CMAKE_${_scc_language}_COMPILER_AR "${_scc_ar}" CACHE FILEPATH "LLVM's archiver")
    set(CMAKE_${_scc_language}_COMPILER_RANLIB "${_scc_ranlib}" CACHE FILEPATH "LLVM's ranlib")
  endif()
endforeach()

# Sub-projects that are configured while this one is, as FetchContent's are, inherit this.
set(ENV{CMAKE_TOOLCHAIN_FILE} "${_scc_self}")
