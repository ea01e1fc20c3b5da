#include "core/lag/snapshot.h"

#include "core/kafka/log_offsets.h"
#include "core/lag/lag.h"

#include <future>
#include <ranges>

namespace tidemark {

TopicNames topicsOf(const Reading& reading)
{
    TopicNames topics;
    for (const auto& group : reading.groups) {
        for (const auto& topic : group.topics)
            topics.insert(topic.name);
    }
    return topics;
}

static Result<Reading> readAndJoin(OffsetStore& store, const Selector& selector, ClusterView& view)
{
    // Kafka connects while another store is being read.
    const std::jthread connecting([&] { std::ignore = view.facts(); });
    auto reading = TRY(store.read(selector, view));
    TRY(view.facts());
    joinWatermarks(reading, kafka::watermarks(view, topicsOf(reading)), store.spec().layout.partition);
    if (view.wait().stopped())
        return cancelled();
    return reading;
}

Snapshot takeSnapshot(OffsetStore& store, const Selector& selector, ClusterView& view)
{
    Snapshot snapshot;
    snapshot.store = store.spec();
    snapshot.beganAt = wallClock();
    if (auto reading = readAndJoin(store, selector, view)) {
        snapshot.reading = std::move(*reading);
        snapshot.readAt = wallClock();
    } else {
        snapshot.failure = reading.error();
    }
    return snapshot;
}

std::vector<SharedSnapshot> takeSnapshots(std::span<const StoreSpec> stores, const Selector& selector,
                                          ClusterView& view)
{
    ByName<std::future<Snapshot>> running;
    for (const auto& spec : stores) {
        if (!running.contains(spec.text))
            running[spec.text] = std::async(std::launch::async,
                                            [&] { return takeSnapshot(*openStore(spec), selector, view); });
    }
    std::vector<SharedSnapshot> snapshots;
    for (auto& snapshot : running | std::views::values)
        snapshots.push_back(std::make_shared<const Snapshot>(snapshot.get()));
    return snapshots;
}

static void keepStaleGroups(Snapshot& fresh, const Snapshot& previous)
{
    if (fresh.failure)
        fresh.readAt = previous.readAt;
    const bool mayLackGroups = !fresh.whole();
    auto& groups = fresh.reading.groups;
    const auto readNow = std::ssize(groups);
    const auto unreadable = [](const GroupRows& group) {
        return group.topics.size() == 1 && group.topics[0].name.empty();
    };
    for (const auto& old : previous.reading.groups) {
        const auto last = groups.begin() + readNow;
        const auto found = std::ranges::lower_bound(groups.begin(), last, old.name, {}, &GroupRows::name);
        if (found == last || found->name != old.name) {
            if (mayLackGroups)
                groups.emplace_back(old).stale = true;
        } else if (unreadable(*found) && !unreadable(old)) {
            const Error why{Error::Kind::Unreachable, found->topics[0].partitions[0].error()};
            if (std::ranges::count(fresh.reading.problems, why) == 0)
                fresh.reading.problems.push_back(why);
            *found = old;
            found->stale = true;
        }
    }
    std::ranges::inplace_merge(groups, groups.begin() + readNow, {}, &GroupRows::name);
}

static void trackMovement(Snapshot& fresh, const Snapshot* previous)
{
    const auto sameTopic = [](const TopicRows& left, const TopicRows& right) {
        return left.name == right.name && std::ranges::equal(left.partitions, right.partitions, {},
                                                             &PartitionRow::stored, &PartitionRow::stored);
    };
    for (auto& group : fresh.reading.groups) {
        const auto* old = previous ? findGroup(previous->reading, group.name) : nullptr;
        const bool still = old && std::ranges::equal(old->topics, group.topics, sameTopic);
        group.quietSince = still ? old->quietSince : fresh.readAt;
        group.moved = old && (old->moved || !still);
    }
}

/// While a coordinator moves, its groups can be missing from every broker's list, with no error. The new
/// one then answers from before the latest commits, until its replicas catch up, unless it is asked for
/// settled offsets.
static void confirmMovedGroups(Snapshot& fresh, const Snapshot& previous, const Selector& selector,
                               ClusterView& view)
{
    Selector moved{.topics = selector.topics};
    for (const auto& old : previous.reading.groups) {
        const auto* now = findGroup(fresh.reading, old.name);
        if (now ? now->membership->coordinator != old.membership->coordinator : fresh.whole())
            moved.groups.insert(old.name);
    }
    if (moved.groups.empty())
        return;
    auto again = takeSnapshot(*openStore({.settledOnly = true}), moved, view);
    if (again.failure)
        fresh.reading.problems.push_back(*again.failure);
    std::erase_if(fresh.reading.groups,
                  [&](const GroupRows& group) { return moved.groups.contains(group.name); });
    std::ranges::move(again.reading.groups, std::back_inserter(fresh.reading.groups));
    std::ranges::sort(fresh.reading.groups, {}, &GroupRows::name);
}

Snapshot refreshSnapshot(OffsetStore& store, const Selector& selector, const Snapshot* previous,
                         ClusterView& view)
{
    auto fresh = takeSnapshot(store, selector, view);
    if (previous && store.spec().kind == StoreKind::Kafka)
        confirmMovedGroups(fresh, *previous, selector, view);
    if (previous)
        keepStaleGroups(fresh, *previous);
    trackMovement(fresh, previous);
    return fresh;
}

std::vector<Error> troublesOf(std::span<const SharedSnapshot> snapshots)
{
    std::vector<Error> troubles;
    const auto addOnce = [&](const Error& error) {
        if (std::ranges::count(troubles, error) == 0)
            troubles.push_back(error);
    };
    for (const auto& snapshot : snapshots) {
        if (snapshot->failure)
            addOnce(*snapshot->failure);
        std::ranges::for_each(snapshot->reading.problems, addOnce);
    }
    return troubles;
}

} // namespace tidemark
