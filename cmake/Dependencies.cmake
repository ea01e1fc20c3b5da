# ./dev puts here the libraries that the system has too old.
set(TIDEMARK_CONDA "${PROJECT_SOURCE_DIR}/.deps/conda")
list(PREPEND CMAKE_PREFIX_PATH "${TIDEMARK_CONDA}")

find_package(Qt6 6.4 REQUIRED COMPONENTS Core DBus Network Sql Svg Widgets)
find_package(Qt6Keychain REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis>=1.0)
pkg_check_modules(records REQUIRED IMPORTED_TARGET libcurl protobuf re2)
find_package(simdjson REQUIRED)
find_library(ZOOKEEPER_LIBRARY zookeeper_st REQUIRED)

# librdkafka allocates for every record and offset. Nothing calls mimalloc by name, so the linker
# must be told to keep it.
find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
add_library(tidemark_allocator INTERFACE)
if(NOT TIDEMARK_SANITIZED)
    target_link_options(tidemark_allocator INTERFACE
        "LINKER:--push-state,--no-as-needed,${MIMALLOC_LIBRARY},--pop-state")
endif()

# Old releases take a request's headers without limit.
add_library(tidemark_httplib INTERFACE)
if(EXISTS "${TIDEMARK_CONDA}/include/httplib.h")
    target_include_directories(tidemark_httplib SYSTEM INTERFACE "${TIDEMARK_CONDA}/include")
    target_compile_definitions(tidemark_httplib INTERFACE CPPHTTPLIB_ZLIB_SUPPORT)
    target_link_libraries(tidemark_httplib INTERFACE z)
else()
    pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib>=0.43)
    target_link_libraries(tidemark_httplib INTERFACE PkgConfig::httplib)
endif()

add_library(tidemark_rdkafka INTERFACE)
if(EXISTS "${TIDEMARK_CONDA}/lib/librdkafka.a")
    # Static, against the system's OpenSSL: conda's shared build would load a second OpenSSL, and
    # Qt's first TLS socket then crashes.
    target_include_directories(tidemark_rdkafka SYSTEM INTERFACE "${TIDEMARK_CONDA}/include")
    target_link_libraries(tidemark_rdkafka INTERFACE
        "${TIDEMARK_CONDA}/lib/librdkafka.a" ssl crypto curl sasl2 zstd lz4 z ${CMAKE_DL_LIBS})
else()
    pkg_check_modules(rdkafka REQUIRED IMPORTED_TARGET rdkafka>=2.11)
    target_link_libraries(tidemark_rdkafka INTERFACE PkgConfig::rdkafka)
endif()
