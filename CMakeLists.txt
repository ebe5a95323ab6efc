cmake_minimum_required(VERSION 3.25)

include(cmake/DefaultCompiler.cmake)
project(scc-clang VERSION 0.1.0 LANGUAGES C CXX ASM
  DESCRIPTION "A memory-safety compiler for C and C++")

include(cmake/Dependencies.cmake)
include(cmake/Layout.cmake)
include(cmake/Plugins.cmake)
include(cmake/Warnings.cmake)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

file(GLOB_RECURSE stamped CONFIGURE_DEPENDS runtime/*.h runtime/*.def)
add_custom_command(OUTPUT generated/scc/stamp.h
  COMMAND ${CMAKE_COMMAND} -DRUNTIME=${PROJECT_SOURCE_DIR}/runtime -DOUTPUT=generated/scc/stamp.h
    -P ${PROJECT_SOURCE_DIR}/cmake/Stamp.cmake
  DEPENDS ${stamped} cmake/Stamp.cmake VERBATIM)
add_library(scc-stamp INTERFACE generated/scc/stamp.h)
target_include_directories(scc-stamp INTERFACE ${PROJECT_BINARY_DIR}/generated)

add_subdirectory(frontend)
add_subdirectory(driver)
add_subdirectory(passes)
add_subdirectory(runtime)
add_subdirectory(tools)
include(cmake/Packaging.cmake)

option(SCC_BUILD_TESTS "Build the tests" ON)
if(SCC_BUILD_TESTS)
  add_subdirectory(test)
endif()
