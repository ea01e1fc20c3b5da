#include "core/health/trend_book.h"

#include <ranges>

namespace tidemark {

void TrendBook::restore(std::span<const TopicStanding> standings)
{
    for (const auto& standing : standings) {
        auto& topic = m_groups[standing.group][standing.topic];
        topic.id = standing.topicId;
        // The last look has no time, so whatever has happened since counts as unseen.
        for (const auto& [partition, offset, waitingSince, longestWait, fromOldTopic] : standing.partitions)
            topic.partitions[partition] = {{.last = Trend::Mark{.offset = offset},
                                            .waitingSince = waitingSince,
                                            .longestWait = longestWait},
                                           fromOldTopic};
    }
}

std::vector<TopicStanding> TrendBook::takeChangedStandings(Timestamp now)
{
    std::vector<TopicStanding> standings;
    for (auto& [group, topics] : m_groups) {
        std::erase_if(topics, [&](const auto& entry) {
            return entry.second.seen != Timestamp() && now - entry.second.seen > 24h;
        });
        for (auto& [name, topic] : topics) {
            if (topic.seen == Timestamp() ||
                (!std::exchange(topic.changed, false) && now - topic.givenOut < 24h))
                continue;
            topic.givenOut = now;
            auto& standing = standings.emplace_back(TopicStanding{group, name, topic.id});
            for (const auto& [id, partition] : topic.partitions) {
                if (const auto& trend = partition.trend; trend.last)
                    standing.partitions.push_back({id, trend.last->offset, trend.waitingSince,
                                                   trend.longestWait, partition.fromOldTopic});
            }
        }
    }
    std::erase_if(m_groups, [](const auto& entry) { return entry.second.empty(); });
    return standings;
}

std::set<std::string> TrendBook::flagOldOffsets(Reading& reading, const ByName<std::string>& topicIds)
{
    std::set<std::string> recreated;
    for (auto& group : reading.groups) {
        auto& known = m_groups[group.name];
        for (auto& rows : group.stale ? std::span<TopicRows>() : group.topics) {
            auto& topic = known[rows.name];
            const auto id = topicIds.find(rows.name);
            if (id != topicIds.end() && !id->second.empty() && topic.id != id->second) {
                // Kafka deletes a topic's commits with it; other stores keep them.
                for (auto& partition :
                     topic.partitions | std::views::values |
                         std::views::filter([&](const Partition&) { return !topic.id.empty(); }))
                    partition = {{.last = group.membership ? std::nullopt : partition.trend.last},
                                 !group.membership};
                if (!topic.id.empty())
                    recreated.insert(rows.name);
                topic.id = id->second;
                topic.changed = true;
            }
            for (auto& [number, partition] : topic.partitions) {
                auto* row = partition.fromOldTopic
                                ? const_cast<PartitionRow*>(findRow(group, rows.name, number))
                                : nullptr;
                if (!row || !row->stored.offset || !row->end)
                    continue;
                if (partition.trend.last && partition.trend.last->offset == row->stored.offset) {
                    row->state = State::BeyondEnd;
                    row->logError = "the offset was stored before the topic was re-created";
                } else {
                    partition = {};
                }
            }
        }
    }
    return recreated;
}

static Health healthOutsideTheLog(const PartitionRow& row)
{
    if (row.state == State::NoCommit && row.start == row.end)
        return {.status = Status::Ok, .age = 0ms, .untilCaughtUp = 0ms};
    if (row.state == State::BeforeStart)
        return {.status = Status::LosingData, .untilLoss = 0ms};
    return {row.state == State::BeyondEnd ? Status::LosingData : Status::Unknown};
}

void TrendBook::assess(Reading& reading, Timestamp now, const AgeBook& ages, const Patience& patience)
{
    for (auto& group : reading.groups) {
        auto& known = m_groups[group.name];
        const auto& membership = group.membership;
        const auto hasMembers =
            membership && membership->error.empty() ? std::optional(membership->active()) : std::nullopt;
        for (auto& rows : group.stale ? std::span<TopicRows>() : group.topics) {
            auto& topic = known[rows.name];
            topic.seen = now;
            const auto retention = ages.retentionOf(rows.name);
            rows.health.clear();
            rows.health.reserve(rows.partitions.size());
            for (const auto& row : rows.partitions) {
                const auto* next = ages.find(rows.name, row);
                auto& health = rows.health.emplace_back(healthOutsideTheLog(row));
                if (row.stored.offset && row.partition) {
                    auto& trend = topic.partitions[*row.partition].trend;
                    const auto before = std::pair(trend.last ? trend.last->offset : -1, trend.waitingSince);
                    if (row.state == State::Ok) {
                        const Sample sample{now,      *row.stored.offset, *row.start,
                                            *row.end, hasMembers,         next && !next->hasRecord};
                        trend.add(sample, patience);
                        health = judge(trend, sample, patience);
                    } else if (before.first != row.stored.offset) {
                        trend = {.last = Trend::Mark{.offset = *row.stored.offset}};
                    }
                    topic.changed |= before != std::pair(trend.last->offset, trend.waitingSince);
                }
                if (!next || !next->time)
                    continue;
                health.age = std::max(now - *next->time, 0ms);
                if (retention)
                    health.untilLoss = std::min(std::max(*retention - *health.age, 0ms),
                                                health.untilLoss.value_or(Millis::max()));
            }
        }
    }
}

} // namespace tidemark
