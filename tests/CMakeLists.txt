find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

# One binary holds every suite, and ctest runs it once for each *_test.cpp.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS *_test.cpp)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_executable(tidemark-tests ${suites} ${support})
set_target_properties(tidemark-tests PROPERTIES AUTOMOC ON)
target_link_libraries(tidemark-tests PRIVATE tidemark_ui tidemark_allocator Qt6::Test Qt6::Network Qt6::Sql rapidcheck)
target_compile_options(tidemark-tests PRIVATE -O0)
target_compile_definitions(tidemark-tests PRIVATE
    TIDEMARK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TIDEMARK_CLI="$<TARGET_FILE:tidemark-cli>"
    TIDEMARK_SANITIZED=$<BOOL:${TIDEMARK_SANITIZED}>)
target_precompile_headers(tidemark-tests PRIVATE ${TIDEMARK_COMMON_HEADERS} <QTest> <QJsonArray>
    <QJsonDocument> <QJsonObject> <QProcess> <QLabel> <QLineEdit> <QMainWindow> <QPushButton> <QTableView>)
add_dependencies(tidemark-tests tidemark-cli)

foreach(source IN LISTS suites)
    cmake_path(GET source STEM suite)
    add_test(NAME ${suite} COMMAND tidemark-tests ${suite})
endforeach()

foreach(suite kafka_offsets_test editing_test tail_test job_test replay_test monitoring_test)
    add_test(NAME ${suite}_kafka_2.8 COMMAND tidemark-tests ${suite})
    set_tests_properties(${suite}_kafka_2.8 PROPERTIES ENVIRONMENT TIDEMARK_KAFKA=2.8)
endforeach()

set(python "${PROJECT_SOURCE_DIR}/.deps/venv/bin/python")
add_test(NAME crash_test COMMAND "${python}" -m interop.crash --kills 10 WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
add_test(NAME layouts_test COMMAND "${python}" -m interop.layouts WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
add_test(NAME takeover_test COMMAND "${python}" -m interop.takeover WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(tidemark-window-bench bench/window/window_bench.cpp)
target_link_libraries(tidemark-window-bench PRIVATE tidemark_ui tidemark_arguments tidemark_allocator)

add_executable(tidemark-soak EXCLUDE_FROM_ALL soak/soak_window.cpp)
target_link_libraries(tidemark-soak PRIVATE tidemark_ui tidemark_arguments tidemark_allocator)

add_executable(tidemark-history-bench EXCLUDE_FROM_ALL bench/history/history_bench.cpp)
target_link_libraries(tidemark-history-bench PRIVATE tidemark_core tidemark_allocator)

add_executable(tidemark-fuzz EXCLUDE_FROM_ALL fuzz/parsers_fuzz.cpp)
target_link_libraries(tidemark-fuzz PRIVATE tidemark_core)
add_library(tidemark_clone OBJECT EXCLUDE_FROM_ALL sanitizers/clone.cpp)
if(TIDEMARK_SANITIZED STREQUAL "thread")
    target_link_libraries(tidemark-tests PRIVATE tidemark_clone)
    target_link_libraries(tidemark-cli PRIVATE tidemark_clone)
elseif(TIDEMARK_SANITIZED STREQUAL "address")
    target_compile_options(tidemark_core PRIVATE -fsanitize=fuzzer-no-link)
    target_link_options(tidemark-fuzz PRIVATE -fsanitize=fuzzer)
endif()

file(GLOB bare_loops CONFIGURE_DEPENDS bench/bare/*.cpp)
add_executable(tidemark-bare EXCLUDE_FROM_ALL ${bare_loops})
target_link_libraries(tidemark-bare PRIVATE tidemark_core tidemark_allocator tidemark_rdkafka
    PkgConfig::hiredis simdjson::simdjson)
