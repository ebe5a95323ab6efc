# Chooses the clang that builds everything, and that scc-clang then runs. Included before project().
#
# The runtime needs clang's preserve_all convention, and /usr/bin/cc or /usr/bin/clang may be
# anything, so the compiler is chosen by its versioned name.
set(SCC_SUPPORTED_LLVM 22 21 20 19)
set(SCC_LLVM "" CACHE STRING
  "The major versions of clang to build plugins for, the default one first. Empty for the newest.")
string(REPLACE " " ";" SCC_OTHER_LLVM "${SCC_LLVM}")
list(REMOVE_DUPLICATES SCC_OTHER_LLVM)
foreach(version IN LISTS SCC_OTHER_LLVM)
  if(NOT version IN_LIST SCC_SUPPORTED_LLVM)
    message(FATAL_ERROR "clang ${version} is not supported; SCC_LLVM takes 19 to 22")
  endif()
endforeach()
list(POP_FRONT SCC_OTHER_LLVM wanted)
if(NOT wanted)
  set(wanted ${SCC_SUPPORTED_LLVM})
endif()

list(TRANSFORM wanted PREPEND clang- OUTPUT_VARIABLE names)
find_program(SCC_CLANG NAMES ${names})
if(NOT SCC_CLANG)
  list(JOIN names " or " names)
  message(FATAL_ERROR "install ${names}, or run ./dev build")
endif()
execute_process(COMMAND ${SCC_CLANG} -dumpversion OUTPUT_VARIABLE version COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^[0-9]+" SCC_DEFAULT_LLVM ${version})
if(NOT SCC_DEFAULT_LLVM IN_LIST wanted)
  message(FATAL_ERROR "this tree uses ${SCC_CLANG}; to change it, run cmake with --fresh")
endif()

# Sets NAME to the folder that holds a clang's own bin, include and lib.
function(scc_prefix_of name clang)
  file(REAL_PATH ${clang} path)
  cmake_path(GET path PARENT_PATH path)
  cmake_path(GET path PARENT_PATH path)
  set(${name} ${path} PARENT_SCOPE)
endfunction()

scc_prefix_of(SCC_CLANG_PREFIX ${SCC_CLANG})
find_program(SCC_CLANGXX clang++ PATHS ${SCC_CLANG_PREFIX}/bin NO_DEFAULT_PATH REQUIRED)
if(NOT DEFINED CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER ${SCC_CLANG})
endif()
if(NOT DEFINED CMAKE_CXX_COMPILER)
  set(CMAKE_CXX_COMPILER ${SCC_CLANGXX})
endif()
