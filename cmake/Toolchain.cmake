set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_program(CCACHE ccache)
if(CCACHE)
    # The sloppiness lets ccache work with precompiled headers.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        "${CMAKE_COMMAND}" -E env CCACHE_SLOPPINESS=pch_defines,time_macros "${CCACHE}")
endif()

find_program(MOLD mold)
if(MOLD)
    add_link_options(-fuse-ld=mold)
endif()
add_link_options(LINKER:--as-needed)

add_library(tidemark_options INTERFACE)
target_include_directories(tidemark_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(tidemark_options INTERFACE
    -Wall -Wextra -Wpedantic -Wnon-virtual-dtor -Woverloaded-virtual
    # Designated initialisers leave members to their defaults on purpose.
    -Wno-missing-field-initializers
    # Clang takes the unused value of a TRY for an ignored result.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-unused-result>
    # GCC 12 reports these inside std::string and std::optional (GCC bugs 105329 and 80635).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>)
target_compile_definitions(tidemark_options INTERFACE
    QT_NO_CAST_TO_ASCII QT_NO_FOREACH TIDEMARK_VERSION="${PROJECT_VERSION}")

set(TIDEMARK_COMMON_HEADERS
    <algorithm> <chrono> <expected> <functional> <map> <memory> <mutex> <optional> <ranges> <set>
    <span> <stop_token> <string> <thread> <unordered_map> <unordered_set> <vector> <fmt/format.h>)
