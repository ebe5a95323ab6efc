configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

find_package(doctest CONFIG QUIET)
if(NOT doctest_FOUND)
  message(FATAL_ERROR "doctest was not found; install doctest-dev, or pass -DSCC_BUILD_TESTS=OFF")
endif()
add_executable(unit-tests EXCLUDE_FROM_ALL unit/Planning.cpp)
target_link_libraries(unit-tests PRIVATE scc-planner doctest::doctest scc-warnings)
