add_library(scc-frontend-includes INTERFACE)
target_include_directories(scc-frontend-includes INTERFACE ${PROJECT_SOURCE_DIR})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
scc_plugin(scc-frontend SOURCES ${sources})
