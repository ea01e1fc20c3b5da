#pragma once

#include "core/model/error.h"

#include <optional>

namespace tidemark::keychain {

// The system's keychain. Calls block, perhaps while a person unlocks it. On any other thread than the main
// one, they need the main thread's event loop to be running.

Result<std::string> read(const std::string& key);
/// Nothing removes the entry.
Result<> write(const std::string& key, const std::optional<std::string>& text);

} // namespace tidemark::keychain
