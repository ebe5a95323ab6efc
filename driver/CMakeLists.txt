# Parsing and planning, which the unit tests call too.
add_library(scc-planner STATIC
  CommandLine.cpp
  Conda.cpp
  Inputs.cpp
  LinkerArguments.cpp
  Plan.cpp
  Request.cpp
  SanitizerFlags.cpp
  SccFlags.cpp
)
target_include_directories(scc-planner PUBLIC .)
target_link_libraries(scc-planner PUBLIC llvm-headers clang-options PRIVATE scc-warnings)

add_executable(scc-clang CompilerCache.cpp Main.cpp Run.cpp StaleInputs.cpp Toolchain.cpp)
target_compile_definitions(scc-clang PRIVATE
  SCC_CLANG="${SCC_CLANG}" SCC_LIB_DIR="${SCC_LIB_DIR}" BOOST_PROCESS_USE_STD_FS)
target_link_libraries(scc-clang PRIVATE scc-planner scc-stamp boost-headers scc-warnings)
# Every compile pays for our start-up: so no library to load, and no relocations for the pointers in
# clang's option table. LLVM looks users up only to expand a `~`, which we never ask for, and a
# static program cannot.
target_link_options(scc-clang PRIVATE
  -static LINKER:--gc-sections,--defsym=getpwnam_r=abort,--defsym=getpwuid_r=abort)
scc_place(scc-clang ${SCC_BIN_DIR})
scc_place_link(${SCC_BIN_DIR}/scc-clang++ scc-clang)
scc_place_link(${SCC_LIB_DIR}/include/scc ../../../${SCC_INCLUDE_DIR}/scc)
