# LLVM's symbols come from the clang or opt that loads the plugin.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(scc-passes MODULE ${sources})
set_target_properties(scc-passes PROPERTIES
  PREFIX ""
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(scc-passes PRIVATE . ${PROJECT_SOURCE_DIR}/runtime/include)
target_compile_options(scc-passes PRIVATE -fno-exceptions)
# LLVM's headers are most of the time that each file takes.
target_precompile_headers(scc-passes PRIVATE
  <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>
  <llvm/IR/DebugInfo.h> <llvm/IR/Dominators.h> <llvm/IR/PatternMatch.h>)
target_link_libraries(scc-passes PRIVATE llvm-headers scc-stamp scc-warnings)
scc_place(scc-passes ${SCC_LIB_DIR})
