file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tidemark_core STATIC ${sources})
target_link_libraries(tidemark_core
    PUBLIC tidemark_options Qt6::Core fmt::fmt Threads::Threads
    PRIVATE Qt6::Network Qt6::Sql Qt6Keychain::Qt6Keychain OpenSSL::Crypto tidemark_rdkafka PkgConfig::hiredis ${ZOOKEEPER_LIBRARY}
        tomlplusplus::tomlplusplus simdjson::simdjson PkgConfig::records)
target_precompile_headers(tidemark_core PRIVATE ${TIDEMARK_COMMON_HEADERS} <QDateTime> <QFile> <future>)
