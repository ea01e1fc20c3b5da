#pragma once

#include "core/history/history.h"

#include <unordered_map>

namespace tidemark {

/// Turns whole readings of one store into history frames, and gives the readings their sparklines.
class Recorder {
public:
    /// Above this many partitions in a store, only topics have a history of their own.
    static constexpr std::size_t mostDetailedPartitions = 2000;
    static constexpr int sparklinePoints = 24;

    Result<> record(History& history, Reading& reading, const ByName<std::string>& topicIds, Timestamp now);
    /// Nothing was read for a time, so the next frame starts a new line.
    void noteGap() { m_afterGap = true; }

private:
    Result<> load(History& history);
    void extendSparklines(const HistoryFrame& frame);

    std::optional<std::map<SeriesName, std::int64_t>> m_ids;
    std::unordered_map<std::int64_t, Sparkline> m_sparklines;
    Timestamp m_lastFrame, m_lastThinned;
    bool m_afterGap = false;
};

} // namespace tidemark
