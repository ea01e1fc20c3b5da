#pragma once

#include <string>

namespace CLI {
class App;
} // namespace CLI

namespace tidemark {

// Both are made from the options themselves, so that they cannot fall behind.

std::string manualPageOf(const CLI::App& app);

std::string bashCompletionOf(const CLI::App& app);

} // namespace tidemark
