add_executable(scc-explain
  explain/Arguments.cpp
  explain/Folding.cpp
  explain/Main.cpp
  explain/Picture.cpp
  explain/Rewriter.cpp
  explain/Style.cpp
)
target_link_libraries(scc-explain PRIVATE llvm-headers LLVM scc-warnings)
scc_place(scc-explain ${SCC_BIN_DIR})

# From logs to findings, which the unit tests call too.
add_library(scc-log-reader OBJECT report/Findings.cpp report/Location.cpp report/LogReader.cpp)
target_include_directories(scc-log-reader PUBLIC report)
target_link_libraries(scc-log-reader PUBLIC llvm-headers PRIVATE scc-warnings)

add_executable(scc-report
  report/Collector.cpp
  report/Command.cpp
  report/Main.cpp
  report/Rules.cpp
  report/Sarif.cpp
)
target_compile_definitions(scc-report PRIVATE SCC_VERSION="${PROJECT_VERSION}")
target_link_libraries(scc-report PRIVATE scc-log-reader LLVM scc-warnings)
scc_place(scc-report ${SCC_BIN_DIR})
