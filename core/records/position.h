#pragma once

#include "core/model/error.h"
#include "core/model/wait.h"

namespace tidemark {

/// A place in every partition of a read.
struct Position {
    enum class Kind { Earliest, End, Offset, Last, Time, Stored };
    Kind kind = Kind::End;
    std::int64_t number = 0; ///< An offset, a count, or milliseconds since 1970.
    std::string text = "end";

    /// earliest, end or latest, an offset, -N, a time, a duration ago, or stored.
    static Result<Position> parse(std::string_view text);
    std::optional<Timestamp> time() const
    {
        return kind == Kind::Time ? std::optional(Timestamp(Millis(number))) : std::nullopt;
    }
};

} // namespace tidemark
