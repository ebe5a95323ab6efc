# The runtime needs clang's preserve_all convention, and /usr/bin/cc or /usr/bin/clang may be
# anything, so the compiler is chosen by its versioned name. Included before project().
set(SCC_GET_CLANG "install clang-22, or run ./dev build")
find_program(SCC_CLANG clang-22)
find_program(SCC_CLANGXX clang++-22)
if(NOT SCC_CLANG OR NOT SCC_CLANGXX)
  message(FATAL_ERROR "clang-22 was not found; ${SCC_GET_CLANG}")
endif()
if(NOT DEFINED CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER ${SCC_CLANG})
endif()
if(NOT DEFINED CMAKE_CXX_COMPILER)
  set(CMAKE_CXX_COMPILER ${SCC_CLANGXX})
endif()
