#include "core/model/series.h"

#include <algorithm>

namespace tidemark {

Series thinned(const Series& points, Timestamp first, Timestamp last, int buckets)
{
    auto from = std::ranges::lower_bound(points, first, {}, &Point::at),
         until = std::ranges::upper_bound(points, last, {}, &Point::at);
    from -= from != points.begin() ? 1 : 0;
    until += until != points.end() ? 1 : 0;
    const auto width = std::max((last - first) / std::max(buckets, 1), 1ms);
    Series kept;
    while (from != until) {
        const auto end = std::find_if(from + 1, until, [&](const Point& point) {
            return point.at >= from->at + width || point.value.has_value() != from->value.has_value();
        });
        const auto [low, high] = std::ranges::minmax_element(from, end, {}, &Point::value);
        kept.push_back(*std::min(low, high));
        if (low != high)
            kept.push_back(*std::max(low, high));
        from = end;
    }
    return kept;
}

} // namespace tidemark
