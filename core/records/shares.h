#pragma once

#include "core/model/record.h"

namespace tidemark {

inline bool isFar(const ClusterFacts& facts)
{
    return facts.roundTrip > 15ms;
}

/// Divides ranges among as many reading threads as pay off. With `following` there is at least one share.
std::vector<std::vector<Range>> shareOut(std::vector<Range> ranges, bool following, bool far);

} // namespace tidemark
