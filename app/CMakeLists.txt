add_library(tidemark_arguments STATIC arguments.cpp manual.cpp connection_options.cpp)
target_link_libraries(tidemark_arguments PUBLIC tidemark_core PRIVATE CLI11::CLI11)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(tidemark-cli ${commands})
target_link_libraries(tidemark-cli PRIVATE tidemark_httplib tidemark_arguments tidemark_allocator)
target_precompile_headers(tidemark-cli PRIVATE ${TIDEMARK_COMMON_HEADERS} <QString>)

add_executable(tidemark window_main.cpp)
target_link_libraries(tidemark PRIVATE tidemark_arguments tidemark_ui tidemark_allocator)

foreach(program tidemark tidemark-cli)
    add_custom_command(TARGET ${program} POST_BUILD
        COMMAND ${program} --print manual > ${program}.1
        COMMAND ${program} --print completion > ${program}.bash)
endforeach()
