#pragma once

#include "core/model/error.h"
#include "core/model/wait.h"

namespace tidemark {

struct Token {
    std::string text;
    Timestamp expires;
};

/// Runs a shell command that prints a token, bare or as OAuth's JSON. Callers share its token for the first
/// half of its life. An error never holds what the command printed as its output. Thread-safe.
Result<Token> tokenFrom(const std::string& command, const std::stop_token& stop);

} // namespace tidemark
