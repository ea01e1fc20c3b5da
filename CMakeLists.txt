cmake_minimum_required(VERSION 3.25)
project(Tidemark VERSION 0.1.0 LANGUAGES CXX)

option(BUILD_TESTING "Build the tests" ON)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
include(cmake/Install.cmake)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
