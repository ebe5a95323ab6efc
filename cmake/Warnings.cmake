# Every target links scc-warnings privately.
option(SCC_WERROR "Treat warnings as errors" OFF)
add_library(scc-warnings INTERFACE)
target_compile_options(scc-warnings INTERFACE -Wall -Wextra $<$<BOOL:${SCC_WERROR}>:-Werror>)
