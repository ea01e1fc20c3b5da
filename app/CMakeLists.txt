add_library(tidemark_arguments STATIC arguments.cpp connection_options.cpp)
target_link_libraries(tidemark_arguments PUBLIC tidemark_core PRIVATE CLI11::CLI11)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(tidemark-cli ${commands})
target_link_libraries(tidemark-cli PRIVATE PkgConfig::httplib tidemark_arguments tidemark_allocator)
target_precompile_headers(tidemark-cli PRIVATE ${TIDEMARK_COMMON_HEADERS} <QString>)

add_executable(tidemark window_main.cpp)
target_link_libraries(tidemark PRIVATE tidemark_arguments tidemark_ui tidemark_allocator)

install(TARGETS tidemark tidemark-cli)
