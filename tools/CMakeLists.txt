add_executable(scc-explain
  explain/Arguments.cpp
  explain/Main.cpp
  explain/Picture.cpp
  explain/Rewriter.cpp
  explain/Style.cpp
)
target_link_libraries(scc-explain PRIVATE llvm-headers LLVM scc-warnings)
scc_place(scc-explain ${SCC_BIN_DIR})

add_executable(scc-report report/Findings.cpp report/Main.cpp report/Sarif.cpp)
target_compile_definitions(scc-report PRIVATE SCC_VERSION="${PROJECT_VERSION}")
target_link_libraries(scc-report PRIVATE llvm-headers LLVM scc-warnings)
scc_place(scc-report ${SCC_BIN_DIR})
