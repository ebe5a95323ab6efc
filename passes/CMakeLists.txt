# LLVM's symbols come from the clang or opt that loads the plugin.
add_library(scc-passes MODULE
  ApplyExemptions.cpp
  Bases.cpp
  IgnoreList.cpp
  Options.cpp
  Plugin.cpp
  Runtime.cpp
  SignatureRewriter.cpp
  SimplifyStructRegSignatures.cpp
  TextFile.cpp
)
set_target_properties(scc-passes PROPERTIES
  PREFIX ""
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(scc-passes PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
target_compile_options(scc-passes PRIVATE -fno-exceptions)
target_link_libraries(scc-passes PRIVATE llvm-headers scc-warnings)
scc_place(scc-passes ${SCC_LIB_DIR})
