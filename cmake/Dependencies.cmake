# Finds what the build needs, and names the Debian package for whatever is missing.
if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang" OR CMAKE_C_COMPILER_VERSION VERSION_LESS 19)
  message(FATAL_ERROR "only clang 19 or later can build this; leave CMAKE_C_COMPILER unset")
endif()

include(CheckSourceCompiles)
check_source_compiles(C [[
  #include <features.h>
  int main(void) { _Static_assert(__GLIBC_PREREQ(2, 34), ""); }]] SCC_GLIBC_IS_RECENT)
if(NOT SCC_GLIBC_IS_RECENT)
  unset(SCC_GLIBC_IS_RECENT CACHE)
  message(FATAL_ERROR "glibc 2.34 is needed; with conda, install sysroot_linux-64=2.34")
endif()

# The programs link the LLVM of the default clang.
find_package(LLVM CONFIG QUIET PATHS ${SCC_CLANG_PREFIX} NO_DEFAULT_PATH)
if(NOT LLVM_FOUND OR NOT LLVM_VERSION_MAJOR EQUAL SCC_DEFAULT_LLVM)
  message(FATAL_ERROR
    "no LLVM is beside ${SCC_CLANG}; install llvm-${SCC_DEFAULT_LLVM}-dev, or conda's llvmdev")
endif()
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # For an LLVM outside the loader's own folders.

# Makes the target llvm-headersSUFFIX, for the headers of one version.
function(scc_llvm_headers suffix version prefix)
  if(NOT EXISTS ${prefix}/include/llvm/IR/Module.h OR NOT EXISTS ${prefix}/include/clang/AST)
    message(FATAL_ERROR "${prefix} lacks headers; install llvm-${version}-dev and libclang-${version}-dev")
  endif()
  # Only these folders: libc++abi may have put a cxxabi.h beside them, which would hide libstdc++'s.
  set(links ${PROJECT_BINARY_DIR}/llvm-include${suffix})
  file(MAKE_DIRECTORY ${links})
  foreach(folder clang clang-c llvm llvm-c)
    file(CREATE_LINK ${prefix}/include/${folder} ${links}/${folder} SYMBOLIC)
  endforeach()
  add_library(llvm-headers${suffix} INTERFACE)
  target_include_directories(llvm-headers${suffix} SYSTEM INTERFACE ${links})
endfunction()

scc_llvm_headers("" ${SCC_DEFAULT_LLVM} ${SCC_CLANG_PREFIX})
foreach(version IN LISTS SCC_OTHER_LLVM)
  find_program(SCC_CLANG_${version} clang-${version} REQUIRED)
  scc_prefix_of(prefix ${SCC_CLANG_${version}})
  scc_llvm_headers(-${version} ${version} ${prefix})
endforeach()

# Clang's option table and the little of LLVM that it needs, as archives. The table has had a library
# of its own since clang 22.
find_library(SCC_CLANG_OPTIONS NAMES libclangOptions.a libclangDriver.a
  PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
if(NOT SCC_CLANG_OPTIONS)
  message(FATAL_ERROR "clang's archives were not found; install libclang-${SCC_DEFAULT_LLVM}-dev")
endif()
add_library(clang-options INTERFACE)
target_link_libraries(clang-options INTERFACE ${SCC_CLANG_OPTIONS}
  $<TARGET_FILE:LLVMOption> $<TARGET_FILE:LLVMTargetParser> $<TARGET_FILE:LLVMSupport>
  $<TARGET_FILE:LLVMDemangle>)

# conda-forge's headers come without a CMake package.
find_path(SCC_BOOST_INCLUDE_DIR boost/process.hpp HINTS ${LLVM_INCLUDE_DIR})
if(NOT SCC_BOOST_INCLUDE_DIR)
  message(FATAL_ERROR "Boost was not found; install libboost-dev, or conda's libboost-headers")
endif()
add_library(boost-headers INTERFACE)
target_include_directories(boost-headers SYSTEM INTERFACE ${SCC_BOOST_INCLUDE_DIR})
