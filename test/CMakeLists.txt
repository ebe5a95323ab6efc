configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

find_package(doctest CONFIG QUIET)
if(NOT doctest_FOUND)
  message(FATAL_ERROR "doctest was not found; install doctest-dev, or pass -DSCC_BUILD_TESTS=OFF")
endif()
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests EXCLUDE_FROM_ALL ${unit_sources} ../runtime/check/decide.c
  ../runtime/report/suppression_syntax.c
  ../runtime/start/option_table.c)
target_include_directories(unit-tests PRIVATE ../runtime ../runtime/include)
target_link_libraries(unit-tests PRIVATE scc-log-reader scc-planner doctest::doctest scc-warnings)
