#include "core/health/ages.h"

#include "core/kafka/peek.h"
#include "core/kafka/retention.h"
#include "core/lag/lag.h"

#include <ranges>

namespace tidemark {

/// A lag no longer than this may be nothing but transaction markers.
constexpr std::int64_t markerLag = 4;

static Offset nextOffsetOf(const PartitionRow& row)
{
    return std::max(*row.stored.offset, *row.start);
}

const AgeBook::Entry* AgeBook::find(const std::string& topic, const PartitionRow& row) const
{
    const auto known = m_topics.find(topic);
    if (known == m_topics.end() || !lagOf(row))
        return nullptr;
    const auto entry = known->second.entries.find({*row.partition, nextOffsetOf(row)});
    return entry == known->second.entries.end() || (!entry->second.hasRecord && entry->second.end < row.end)
               ? nullptr
               : &entry->second;
}

std::optional<Millis> AgeBook::retentionOf(const std::string& topic) const
{
    const auto known = m_topics.find(topic);
    return known == m_topics.end() ? std::nullopt : known->second.retention;
}

std::vector<Range> AgeBook::wanted(const Reading& reading, std::span<const OffsetKey> onScreen,
                                   const AgeBudget& budget) const
{
    std::vector<Range> ranges;
    const auto want = [&](const TopicRows& topic, const PartitionRow& row) {
        if (ranges.size() < budget.partitions && lagOf(row) > 0 && !find(topic.name, row))
            ranges.push_back({{topic.name, *row.partition}, nextOffsetOf(row), row.end});
    };
    const auto visit = [](const GroupRows& group, const OffsetKey& scope, const auto& visitor) {
        for (const auto& topic : group.topics) {
            for (const auto& row : !group.stale && (scope.topic.empty() || scope.topic == topic.name)
                                       ? std::span(topic.partitions)
                                       : std::span<const PartitionRow>()) {
                if (scope.partition < 0 || scope.partition == row.partition)
                    visitor(topic, row);
            }
        }
    };
    const auto wantLongest = [&](const GroupRows& group, const OffsetKey& scope) {
        std::pair<const TopicRows*, const PartitionRow*> longest;
        visit(group, scope, [&](const TopicRows& topic, const PartitionRow& row) {
            if (!longest.second || lagOf(row) > lagOf(*longest.second))
                longest = {&topic, &row};
        });
        if (longest.second)
            want(*longest.first, *longest.second);
    };
    // Every row on screen gets a first figure before any gets its last.
    for (const bool first : {true, false}) {
        for (const auto& scope : onScreen) {
            if (const auto* group = findGroup(reading, scope.group))
                first ? wantLongest(*group, scope) : visit(*group, scope, want);
        }
    }
    const OffsetKey everything{.partition = -1};
    for (const bool first : {true, false}) {
        for (auto group = reading.groups.begin();
             group != reading.groups.end() && ranges.size() < budget.partitions; ++group) {
            if (first)
                wantLongest(*group, everything);
            else
                visit(*group, everything, [&](const TopicRows& topic, const PartitionRow& row) {
                    if (budget.everyPartition || lagOf(row) <= markerLag)
                        want(topic, row);
                });
        }
    }
    return ranges;
}

void AgeBook::prune(const Reading& reading)
{
    auto kept = m_topics;
    for (auto& topic : kept | std::views::values)
        topic.entries.clear();
    for (const auto& group : reading.groups) {
        for (const auto& topic : group.topics) {
            for (const auto& row : topic.partitions) {
                if (const auto* entry = find(topic.name, row))
                    kept[topic.name].entries[{*row.partition, nextOffsetOf(row)}] = *entry;
            }
        }
    }
    m_topics = std::move(kept);
    m_added = 0;
}

bool AgeBook::fill(const Reading& reading, std::span<const OffsetKey> onScreen, ClusterView& view,
                   const AgeBudget& budget)
{
    constexpr std::size_t addedBetweenPrunes = 20'000;
    if (m_added > addedBetweenPrunes)
        prune(reading);
    const auto ranges = wanted(reading, onScreen, budget);
    // Even idle, librdkafka keeps visiting every partition of the topics that it has read.
    m_idleFills = ranges.empty() ? m_idleFills + 1 : 0;
    if (constexpr int mostIdleFills = 2; m_idleFills > mostIdleFills)
        m_reader.reset();
    if (!m_reader && !ranges.empty())
        if (auto opened = kafka::Reader::open(view.cluster().settings(),
                                              {.pace = kafka::ReaderOptions::Pace::Peek, .headers = false}))
            m_reader = std::move(*opened);
    if (!view.facts() || (!m_reader && !ranges.empty()))
        return false;
    const auto marks = ranges.empty()
                           ? std::vector<Result<std::optional<kafka::RecordMark>>>()
                           : kafka::firstRecords(*m_reader, ranges, budget.time, view.wait(), budget.bytes);
    const auto addedBefore = m_added;
    for (std::size_t index = 0; index < ranges.size(); ++index) {
        const auto& [partition, from, until] = ranges[index];
        if (const auto& mark = marks[index]) {
            m_topics[partition.topic].entries[{partition.partition, from}] = {
                *mark ? (*mark)->time : std::nullopt, mark->has_value(), *until};
            ++m_added;
        }
    }
    TopicNames due;
    for (const auto& [name, topic] : m_topics) {
        if (topic.retentionExpires < Clock::now())
            due.insert(name);
    }
    const auto times = kafka::retentionTimes(view, due);
    for (const auto& name : due) {
        m_topics[name].retention = times.contains(name) ? std::optional(times.at(name)) : std::nullopt;
        m_topics[name].retentionExpires = Clock::now() + 5min;
    }
    return m_added > addedBefore;
}

} // namespace tidemark
