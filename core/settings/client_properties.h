#pragma once

#include "core/kafka/kafka_settings.h"
#include "core/model/error.h"

namespace tidemark {

/// Reads `name=value` lines, with Java's comments and line continuations. An error gives the line's
/// number and never its text. Java's names for a JAAS login and a PEM trust store become librdkafka's.
Result<Properties> parseClientProperties(std::string_view text);

} // namespace tidemark
