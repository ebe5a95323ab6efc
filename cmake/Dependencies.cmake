# Finds what the build needs, and names the Debian package for whatever is missing.
if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "the runtime must be built by clang; pass -DCMAKE_C_COMPILER=clang-22")
endif()

find_package(LLVM 22.1 CONFIG QUIET HINTS /usr/lib/llvm-22/lib/cmake/llvm)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "LLVM 22 was not found; install the package llvm-22-dev")
endif()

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

find_package(Boost 1.81 CONFIG QUIET)
if(NOT Boost_FOUND)
  message(FATAL_ERROR "Boost 1.81 was not found; install the package libboost1.81-dev")
endif()
