#pragma once

#include "core/model/wait.h"

#include <optional>
#include <vector>

namespace tidemark {

struct Point {
    Timestamp at;
    std::optional<double> value; ///< Nothing is a gap, which a line must not cross.
};
/// In order of time.
using Series = std::vector<Point>;

/// The points of first..last and one beyond each side, reduced to each bucket's lowest and highest, and
/// its gaps: a peak never disappears.
Series thinned(const Series& points, Timestamp first, Timestamp last, int buckets);

} // namespace tidemark
