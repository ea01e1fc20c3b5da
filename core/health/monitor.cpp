#include "core/health/monitor.h"

#include "core/kafka/log_offsets.h"

#include <future>

namespace tidemark {

constexpr Millis standingsInterval = 30s;

static bool sameNumbers(const Reading& left, const Reading& right)
{
    const auto numbers = [](const PartitionRow& row) {
        return std::tie(row.stored.offset, row.start, row.end, row.owner);
    };
    const auto sameTopic = [&](const TopicRows& one, const TopicRows& other) {
        return std::ranges::equal(one.partitions, other.partitions, {}, numbers, numbers);
    };
    return std::ranges::equal(left.groups, right.groups, [&](const GroupRows& one, const GroupRows& other) {
        return std::ranges::equal(one.topics, other.topics, sameTopic);
    });
}

Result<> Monitor::restore(const std::string& clusterId)
{
    if (std::exchange(m_clusterId, clusterId) != clusterId) {
        m_trends = {};
        m_ages = {};
        m_recorder = {};
        if (!m_options.continuesLastRun)
            m_recorder.noteGap();
        m_restored = !m_options.keepHistory;
    }
    if (!m_restored)
        m_trends.restore(TRY(TRY(History::open(clusterId, spec().identity()))->standings()));
    m_restored = true;
    return {};
}

Result<> Monitor::remember(Snapshot& snapshot)
{
    if (!m_options.keepHistory)
        return {};
    const auto history = TRY(History::open(m_clusterId, spec().identity()));
    if (m_options.selector.groups.empty() && m_options.selector.topics.empty())
        TRY(m_recorder.record(*history, snapshot.reading, snapshot.topicIds, snapshot.readAt));
    if (snapshot.readAt - m_lastSaved < standingsInterval)
        return {};
    m_lastSaved = snapshot.readAt;
    return history->saveStandings(m_trends.takeChangedStandings(snapshot.readAt), snapshot.readAt);
}

SharedSnapshot Monitor::refresh(ClusterView& view, std::span<const OffsetKey> onScreen, bool withAges)
{
    auto snapshot = refreshSnapshot(*m_store, m_options.selector, m_latest.get(), view);
    if (snapshot.failure) {
        m_recorder.noteGap();
        snapshot.topicIds = m_latest ? m_latest->topicIds : snapshot.topicIds;
        return m_latest = std::make_shared<const Snapshot>(std::move(snapshot));
    }
    snapshot.readAt = m_options.clock();
    const auto facts = *view.facts();
    auto kept = restore(facts->id);
    const auto topics = topicsOf(snapshot.reading);
    if (const auto ids = kafka::topicIds(view, topics)) {
        snapshot.topicIds = *ids;
        for (const auto& topic : topics) {
            if (facts->topic(topic)) // brokers before 2.8 have no IDs
                snapshot.topicIds.try_emplace(topic, "");
        }
    }
    for (const auto& topic : m_trends.flagOldOffsets(snapshot.reading, snapshot.topicIds))
        m_ages.forget(topic);
    const bool learnedAges = withAges && m_ages.fill(snapshot.reading, onScreen, view, m_options.ages);
    if (m_latest && !learnedAges && snapshot.whole() && sameNumbers(m_latest->reading, snapshot.reading))
        snapshot.quietReads = m_latest->quietReads + 1;
    m_trends.assess(snapshot.reading, snapshot.readAt, m_ages, m_options.patience);
    if (kept)
        kept = remember(snapshot);
    if (!kept)
        snapshot.reading.notes.push_back("History is not being kept: " + kept.error().message);
    return m_latest = std::make_shared<const Snapshot>(std::move(snapshot));
}

SharedSnapshot Monitor::addAges(ClusterView& view, std::span<const OffsetKey> onScreen)
{
    if (!m_latest || m_latest->failure || !m_ages.fill(m_latest->reading, onScreen, view, m_options.ages))
        return nullptr;
    auto snapshot = *m_latest;
    m_trends.assess(snapshot.reading, snapshot.readAt, m_ages, m_options.patience);
    return m_latest = std::make_shared<const Snapshot>(std::move(snapshot));
}

std::vector<SharedSnapshot> refreshAll(std::span<Monitor> monitors, ClusterView& view)
{
    std::vector<std::future<SharedSnapshot>> running;
    for (auto& monitor : monitors)
        running.push_back(std::async(std::launch::async, [&] { return monitor.refresh(view); }));
    std::vector<SharedSnapshot> snapshots;
    snapshots.reserve(running.size());
    for (auto& snapshot : running)
        snapshots.push_back(snapshot.get());
    return snapshots;
}

} // namespace tidemark
