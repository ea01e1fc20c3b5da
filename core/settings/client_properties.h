#pragma once

#include "core/settings/profile.h"

namespace tidemark {

/// Lines in Java's properties syntax, untranslated. An error gives a line's number and never its text.
Result<Properties> parseProperties(std::string_view text);

/// Adds a client.properties file, written for Java or for librdkafka, to a profile. Gives a sentence on
/// the settings that were left out, if any were.
Result<std::string> importClientProperties(const std::string& path, Profile& profile);

} // namespace tidemark
