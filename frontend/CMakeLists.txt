if(NOT EXISTS ${LLVM_INSTALL_PREFIX}/include/clang/AST/ASTConsumer.h)
  message(FATAL_ERROR "clang's headers were not found; install the package libclang-22-dev")
endif()

# Clang's symbols come from the clang that loads the plugin.
add_library(scc-frontend MODULE Annotator.cpp Containers.cpp Members.cpp Padding.cpp)
set_target_properties(scc-frontend PROPERTIES
  PREFIX ""
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(scc-frontend PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(scc-frontend PRIVATE -fno-exceptions)
target_link_libraries(scc-frontend PRIVATE llvm-headers scc-warnings)
scc_place(scc-frontend ${SCC_LIB_DIR})
