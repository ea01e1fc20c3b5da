#pragma once

#include "core/history/chart.h"
#include "core/model/offsets.h"

#include <memory>
#include <span>

namespace tidemark {

class Database;

/// Where a partition stood when it was last watched: enough for the rules to go on after a restart.
struct Standing {
    PartitionId partition = 0;
    Offset offset = 0;
    std::optional<Timestamp> waitingSince;
    Millis longestWait{};
    bool fromOldTopic = false; ///< The offset was stored before its topic was re-created.

    bool operator==(const Standing&) const = default;
};

struct TopicStanding {
    std::string group, topic, topicId;
    std::vector<Standing> partitions;
};

/// A group's partition or, with partition -1, its whole topic.
struct SeriesName {
    OffsetKey key;
    std::string topicId;

    auto operator<=>(const SeriesName&) const = default;
};

struct Figures {
    std::int64_t series = 0;
    std::int64_t lag = 0;
    std::int64_t position = 0; ///< The sum of the offsets.
};

/// Every series at one moment, in shards so that one group's chart reads little.
struct HistoryFrame {
    Timestamp at;
    std::map<int, std::vector<Figures>> shards;
    bool afterGap = false;
};

/// One store's lag over time, in SQLite; docs/health.md gives the format and how it is thinned.
/// For the thread that opened it.
class History {
public:
    /// Frames further apart than this have a gap between them.
    static constexpr Millis longestFrameStep = 150s;

    static std::string path();
    static int shardOf(std::string_view group);
    static Result<std::unique_ptr<History>> open(const std::string& clusterId,
                                                 const std::string& storeIdentity);
    History(std::unique_ptr<Database> database, std::int64_t source);
    History(const History&) = delete;
    History& operator=(const History&) = delete;
    ~History();

    Result<std::vector<TopicStanding>> standings();
    Result<> saveStandings(std::span<const TopicStanding> standings, Timestamp now);

    Result<std::map<SeriesName, std::int64_t>> series();
    Result<> addSeries(std::span<const SeriesName> names);
    /// Does nothing if another process has just added one.
    Result<> addFrame(const HistoryFrame& frame);
    Result<std::vector<HistoryFrame>> latestFrames(int count);
    /// Keeps fewer frames the older they are, and the one with the most lag of each stretch.
    Result<> thin(Timestamp now);

    /// For a partition, for a topic (partition -1) or for a group (no topic). Only these topics'
    /// current IDs count, so a re-created topic starts afresh.
    Result<Chart> chart(const OffsetKey& scope, const ByName<std::string>& topicIds);

private:
    std::unique_ptr<Database> m_database;
    long long m_source;
};

} // namespace tidemark
