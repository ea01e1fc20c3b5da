#include "core/history/recorder.h"

#include "core/lag/lag.h"

#include <cmath>
#include <ranges>

namespace tidemark {

constexpr Millis thinningInterval = 10min;

Result<> Recorder::load(History& history)
{
    m_ids = TRY(history.series());
    for (const auto& frame : TRY(history.latestFrames(sparklinePoints)))
        extendSparklines(frame);
    return {};
}

void Recorder::extendSparklines(const HistoryFrame& frame)
{
    const bool gap = frame.afterGap || frame.at - m_lastFrame > History::longestFrameStep;
    m_lastFrame = frame.at;
    for (auto& line : m_sparklines | std::views::values)
        line.insert(line.end(), gap ? 2 : 1, NAN);
    for (const auto& figures : frame.shards | std::views::values | std::views::join) {
        auto& line = m_sparklines.try_emplace(figures.series, 1).first->second;
        line.back() = static_cast<float>(figures.lag);
    }
    for (auto& line : m_sparklines | std::views::values)
        line.erase(line.begin(), line.end() - std::min<std::ptrdiff_t>(std::ssize(line), sparklinePoints));
    std::erase_if(m_sparklines, [](const auto& entry) {
        return std::ranges::all_of(entry.second, [](float lag) { return std::isnan(lag); });
    });
}

Result<> Recorder::record(History& history, Reading& reading, const ByName<std::string>& topicIds,
                          Timestamp now)
{
    if (!m_ids)
        TRY(load(history));
    std::size_t partitions = 0;
    for (const auto& group : reading.groups) {
        for (const auto& topic : group.topics)
            partitions += topic.partitions.size();
    }

    struct Entry {
        SeriesName name;
        std::optional<Figures> figures;
        Sparkline* sparkline;
    };
    std::vector<Entry> entries;
    for (auto& group : reading.groups) {
        for (auto& topic : group.topics) {
            const auto id = topicIds.find(topic.name);
            if (id == topicIds.end())
                continue;
            const auto add = [&](PartitionId partition, std::span<const PartitionRow> rows,
                                 Sparkline& sparkline) {
                // A sum that lacks a partition would look like a drop in lag.
                std::optional<Figures> sum;
                for (const auto& row : group.stale ? rows.first(0) : rows) {
                    const auto lag = lagOf(row);
                    if (!lag && row.state != State::NoCommit) {
                        sum.reset();
                        break;
                    }
                    if (lag)
                        sum = {0, sum.value_or(Figures()).lag + *lag,
                               sum.value_or(Figures()).position + *row.end - *lag};
                }
                entries.push_back({{{group.name, topic.name, partition}, id->second}, sum, &sparkline});
            };
            add(-1, topic.partitions, topic.sparkline);
            topic.partitionSparklines.resize(partitions <= mostDetailedPartitions ? topic.partitions.size()
                                                                                  : 0);
            for (std::size_t index = 0; index < topic.partitionSparklines.size(); ++index)
                add(topic.partitions[index].partition.value_or(-2), {&topic.partitions[index], 1},
                    topic.partitionSparklines[index]);
        }
    }

    std::vector<SeriesName> added;
    for (const auto& entry : entries) {
        if (!m_ids->contains(entry.name))
            added.push_back(entry.name);
    }
    if (!added.empty()) {
        TRY(history.addSeries(added));
        m_ids = TRY(history.series());
    }
    HistoryFrame frame{now, {}, std::exchange(m_afterGap, false)};
    std::vector<std::int64_t> ids;
    ids.reserve(entries.size());
    for (const auto& [name, figures, sparkline] : entries) {
        const auto id = ids.emplace_back((*m_ids)[name]);
        auto& shard = frame.shards[History::shardOf(name.key.group)]; // an empty one makes a gap in a chart
        if (figures)
            shard.push_back({id, figures->lag, figures->position});
    }
    extendSparklines(frame);
    for (std::size_t index = 0; index < entries.size(); ++index) {
        if (const auto line = m_sparklines.find(ids[index]); line != m_sparklines.end())
            *entries[index].sparkline = line->second;
    }
    TRY(history.addFrame(frame));
    if (now - m_lastThinned < thinningInterval)
        return {};
    m_lastThinned = now;
    return history.thin(now);
}

} // namespace tidemark
