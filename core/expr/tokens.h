#pragma once

#include "core/expr/syntax.h"

namespace tidemark::expr {

struct Token {
    enum class Kind { Word, Symbol, Literal, End };
    Kind kind = Kind::End;
    std::string_view text;
    Literal literal;
};

/// Ends with an End token. The tokens are views of `source`.
Result<std::vector<Token>> tokenize(std::string_view source);
/// A message with the column of `place`, a view of `source`, and a caret under it.
std::unexpected<Error> errorAt(std::string_view source, std::string_view place, std::string_view what);

} // namespace tidemark::expr
