#pragma once

#include "core/kafka/cluster.h"
#include "core/kafka/reader.h"
#include "core/model/offsets.h"

#include <unordered_map>

namespace tidemark {

/// What one refresh may spend on reading records.
struct AgeBudget {
    std::size_t partitions = 100;
    std::int64_t bytes = 8 << 20; ///< Once unpacked.
    Millis time = 1s;
    /// Otherwise, beyond what is on screen, only each group's longest lag and lags that may be markers.
    bool everyPartition = false;
};

/// The timestamps of the records that consumers will read next. One caller at a time.
class AgeBook {
public:
    struct Entry {
        std::optional<Timestamp> time;
        bool hasRecord = true;
        Offset end = 0; ///< With no record: up to where there was none.
    };

    /// Reads what it lacks, `onScreen` first; a partition of -1 stands for a whole topic, and no topic
    /// for a whole group. Returns whether it learned anything.
    bool fill(const Reading& reading, std::span<const OffsetKey> onScreen, ClusterView& view,
              const AgeBudget& budget);
    /// Null if it is not known yet.
    const Entry* find(const std::string& topic, const PartitionRow& row) const;
    std::optional<Millis> retentionOf(const std::string& topic) const;
    /// Forgets a topic that has been re-created.
    void forget(const std::string& topic) { m_topics.erase(topic); }

private:
    struct Topic {
        std::map<std::pair<PartitionId, Offset>, Entry> entries;
        std::optional<Millis> retention;
        Clock::time_point retentionExpires;
    };

    std::vector<Range> wanted(const Reading& reading, std::span<const OffsetKey> onScreen,
                              const AgeBudget& budget) const;
    void prune(const Reading& reading);

    std::unordered_map<std::string, Topic> m_topics;
    std::size_t m_added = 0;
    int m_idleFills = 0;
    std::unique_ptr<kafka::Reader> m_reader;
};

} // namespace tidemark
