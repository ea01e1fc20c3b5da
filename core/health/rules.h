#pragma once

// The rules that turn a partition's history into a status. They are pure: the time is in the samples.

#include "core/model/cluster_facts.h"
#include "core/model/health.h"

namespace tidemark {

/// One look at a partition whose offset is inside the log.
struct Sample {
    Timestamp at;
    Offset offset = 0, start = 0, end = 0;
    std::optional<bool> hasMembers; ///< Nothing where the store cannot know.
    bool nothingToRead = false;

    std::int64_t lag() const { return end - offset; }
};

struct Patience {
    /// How long records may wait on a job whose rhythm is not known yet. It outlasts a one-minute batch.
    Millis stallAfter = 90s;
};

/// All that the rules need of a history, in constant space.
struct Trend {
    struct Mark {
        Timestamp at;
        Offset offset = 0, start = 0, end = 0;
    };
    std::optional<Mark> last;
    /// Marks at commits, so that a job's sawtooth between them is not taken for a trend.
    std::optional<Mark> windowStart, nextWindowStart, lastCommit;
    std::optional<Timestamp> waitingSince, caughtUpAt, rewoundAt;
    Millis longestWait{};
    std::int64_t fellBy = 0;
    int commits = 0;
    int risingCommits = 0;
    bool hadMembers = false;

    void add(const Sample& sample, const Patience& patience = {});
};

/// `trend` must already hold `sample`.
Health judge(const Trend& trend, const Sample& sample, const Patience& patience);

} // namespace tidemark
