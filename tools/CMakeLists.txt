add_library(scc-tools-common STATIC common/Record.cpp common/Statements.cpp)
target_include_directories(scc-tools-common PUBLIC common)
target_link_libraries(scc-tools-common PUBLIC llvm-headers LLVM PRIVATE scc-warnings)

add_executable(scc-explain
  explain/Arguments.cpp
  explain/Folding.cpp
  explain/Main.cpp
  explain/Picture.cpp
  explain/PlainLog.cpp
  explain/Rewriter.cpp
  explain/Style.cpp
)
target_link_libraries(scc-explain PRIVATE scc-tools-common scc-warnings)
scc_place(scc-explain ${SCC_BIN_DIR})

# From logs to findings, which the unit tests call too.
add_library(scc-log-reader STATIC
  report/Baseline.cpp
  report/Findings.cpp
  report/Fingerprint.cpp
  report/Location.cpp
  report/LogReader.cpp
  report/ProseReport.cpp
  report/RecordReader.cpp
  report/Rules.cpp
  report/Suppression.cpp
)
target_include_directories(scc-log-reader PUBLIC report PRIVATE ../runtime ../runtime/include)
target_link_libraries(scc-log-reader PUBLIC scc-tools-common PRIVATE scc-warnings)

add_executable(scc-report
  report/Collector.cpp
  report/Command.cpp
  report/Main.cpp
  report/Page.cpp
  report/Progress.cpp
  report/Request.cpp
  report/Sarif.cpp
  report/SourceLines.cpp
  report/Summary.cpp
)
target_compile_definitions(scc-report PRIVATE SCC_VERSION="${PROJECT_VERSION}")
target_link_libraries(scc-report PRIVATE scc-log-reader scc-warnings)
scc_place(scc-report ${SCC_BIN_DIR})
