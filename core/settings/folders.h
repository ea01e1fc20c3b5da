#pragma once

#include "core/model/error.h"

namespace tidemark {

/// $XDG_CONFIG_HOME/tidemark
std::string configFolder();
/// $XDG_DATA_HOME/tidemark
std::string dataFolder();
Result<> makePrivateFolder(const std::string& path);

} // namespace tidemark
