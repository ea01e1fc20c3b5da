#pragma once

#include "core/model/error.h"

#include <toml++/toml.h>

namespace tidemark {

/// An error gives the line. The nodes' sources have the path.
Result<toml::table> parseToml(std::string_view text, std::string_view path = {});

} // namespace tidemark
