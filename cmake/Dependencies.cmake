# Finds what the build needs, and names the Debian package for whatever is missing.
if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang" OR NOT CMAKE_C_COMPILER_VERSION MATCHES "^22\\.")
  message(FATAL_ERROR "only clang 22 can build this; pass -DCMAKE_C_COMPILER=clang-22")
endif()

include(CheckSourceCompiles)
check_source_compiles(C [[
  #include <features.h>
  int main(void) { _Static_assert(__GLIBC_PREREQ(2, 34), ""); }]] SCC_GLIBC_IS_RECENT)
if(NOT SCC_GLIBC_IS_RECENT)
  unset(SCC_GLIBC_IS_RECENT CACHE)
  message(FATAL_ERROR "glibc 2.34 is needed; with conda, install sysroot_linux-64=2.34")
endif()

# The plugins must be built against the LLVM that loads them.
file(REAL_PATH ${SCC_CLANG} real_clang)
cmake_path(GET real_clang PARENT_PATH clang_folder)
find_package(LLVM 22.1 CONFIG QUIET PATHS ${clang_folder}/.. NO_DEFAULT_PATH)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "no LLVM 22 is beside clang-22; install llvm-22-dev, or conda's llvmdev")
endif()
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # For an LLVM outside the loader's own folders.

# Only these folders: libc++abi may have put a cxxabi.h beside them, which would hide libstdc++'s.
set(llvm_include_dir ${PROJECT_BINARY_DIR}/llvm-include)
file(MAKE_DIRECTORY ${llvm_include_dir})
foreach(folder clang clang-c llvm llvm-c)
  file(CREATE_LINK ${LLVM_INCLUDE_DIR}/${folder} ${llvm_include_dir}/${folder} SYMBOLIC)
endforeach()
add_library(llvm-headers INTERFACE)
target_include_directories(llvm-headers SYSTEM INTERFACE ${llvm_include_dir})

# Clang's option table and the little of LLVM that it needs, as archives.
find_library(SCC_CLANG_OPTIONS libclangOptions.a PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
if(NOT SCC_CLANG_OPTIONS)
  message(FATAL_ERROR "libclangOptions.a was not found; install the package libclang-22-dev")
endif()
add_library(clang-options INTERFACE)
target_link_libraries(clang-options INTERFACE ${SCC_CLANG_OPTIONS}
  $<TARGET_FILE:LLVMOption> $<TARGET_FILE:LLVMTargetParser> $<TARGET_FILE:LLVMSupport>
  $<TARGET_FILE:LLVMDemangle>)

# conda-forge's headers come without a CMake package.
find_path(SCC_BOOST_INCLUDE_DIR boost/process.hpp HINTS ${LLVM_INCLUDE_DIR})
if(NOT SCC_BOOST_INCLUDE_DIR)
  message(FATAL_ERROR "Boost was not found; install libboost1.81-dev, or conda's libboost-headers")
endif()
add_library(boost-headers INTERFACE)
target_include_directories(boost-headers SYSTEM INTERFACE ${SCC_BOOST_INCLUDE_DIR})
