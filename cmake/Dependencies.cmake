# Finds what the build needs, and names the Debian package for whatever is missing.
if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "the runtime must be built by clang; pass -DCMAKE_C_COMPILER=clang-22")
endif()

find_package(LLVM 22.1 CONFIG QUIET HINTS /usr/lib/llvm-22/lib/cmake/llvm)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "LLVM 22 was not found; install the package llvm-22-dev")
endif()

add_library(llvm-headers INTERFACE)
target_include_directories(llvm-headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
