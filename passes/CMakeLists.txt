add_library(scc-passes-includes INTERFACE)
target_include_directories(scc-passes-includes INTERFACE . ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_libraries(scc-passes-includes INTERFACE scc-stamp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
# LLVM's headers are most of the time that each file takes.
scc_plugin(scc-passes SOURCES ${sources} PRECOMPILE
  <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>
  <llvm/IR/DebugInfo.h> <llvm/IR/Dominators.h> <llvm/IR/PatternMatch.h>)
