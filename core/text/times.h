#pragma once

#include "core/model/error.h"
#include "core/model/wait.h"

#include <optional>

namespace tidemark {

/// "250ms", "6s", "1h30m", "2d", "0", or ISO 8601's "PT15M" and "P1DT2H".
Result<Millis> parseDuration(std::string_view text);
/// ISO 8601, with a T or a space, to the day or finer. With no zone it is UTC.
Result<Timestamp> parseTime(std::string_view text);

/// "2024-05-01T12:00:00.000Z"
std::string isoTime(Timestamp time);
/// "2024-05-01 12:00:00.000 UTC"
std::string utcTime(Timestamp time);
/// "2024-05-01 14:00:00.000 CEST"
std::string localTime(Timestamp time);
/// "2024-05-01T12:00:00.000123", in UTC with no Z; nothing outside the years 1 to 9999.
std::optional<std::string> preciseTime(std::int64_t seconds, std::int64_t fraction, int digits);
/// UTC, then local time where that differs.
std::string bothTimes(Timestamp time);

} // namespace tidemark
