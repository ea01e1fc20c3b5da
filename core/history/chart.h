#pragma once

#include "core/model/series.h"

#include <span>

namespace tidemark {

/// The sum of some series in one frame.
struct LagTotalAt {
    Timestamp at;
    std::int64_t stretch = 0; ///< The same for frames with no gap between them.
    std::int64_t series = 0;  ///< How many were summed.
    std::int64_t lag = 0;
    std::int64_t position = 0;
};

struct Chart {
    Series lag, consumed, produced;
};

/// The totals are in order of time.
Chart chartOf(std::span<const LagTotalAt> totals);

} // namespace tidemark
