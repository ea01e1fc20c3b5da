#pragma once

#include "core/health/ages.h"
#include "core/health/rules.h"
#include "core/history/history.h"

namespace tidemark {

/// Every partition's trend in one store.
class TrendBook {
public:
    void restore(std::span<const TopicStanding> standings);
    /// Those that have changed since the last call, or have not been given out for a day.
    std::vector<TopicStanding> takeChangedStandings(Timestamp now);

    /// Marks as beyond the end each offset that has not changed since its topic had another ID.
    /// Returns the topics that have a new one.
    std::set<std::string> flagOldOffsets(Reading& reading, const ByName<std::string>& topicIds);
    /// Adds the reading to the trends, and gives every row its health. Doing so again with the same
    /// time, after more ages are known, is harmless.
    void assess(Reading& reading, Timestamp now, const AgeBook& ages, const Patience& patience);

private:
    struct Partition {
        Trend trend;
        bool fromOldTopic = false;
    };
    struct Topic {
        std::string id;
        std::map<PartitionId, Partition> partitions;
        bool changed = true;
        Timestamp givenOut, seen;
    };

    ByName<ByName<Topic>> m_groups;
};

} // namespace tidemark
