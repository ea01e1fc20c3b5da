#pragma once

// Bare loops on Tidemark's libraries, with no error handling: each marks the limit for one benchmark.

#include <librdkafka/rdkafka.h>

#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace bare {

using Words = std::span<char* const>;
using Settings = std::initializer_list<std::pair<const char*, const char*>>;

rd_kafka_t* connect(rd_kafka_type_t type, const char* brokers, Settings settings);
void print(std::string& text);

/// BROKERS [REDIS_PORT]
void lag(Words words);
/// BROKERS TOPIC READERS, then a text, or the topic to write to.
void search(Words words);
void job(Words words);
void replay(Words words);

} // namespace bare
