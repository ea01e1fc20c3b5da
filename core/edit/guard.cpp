#include "core/edit/guard.h"

#include "core/kafka/groups.h"
#include "core/text/words.h"

namespace tidemark {

constexpr Millis watchInterval = 250ms;

Result<std::string> runningMembers(const Plan& plan, ClusterView& view)
{
    if (!plan.store.hasGroups())
        return "";
    const bool inKafka = plan.store.kind == StoreKind::Kafka;
    const auto groups = plan.groups();
    const auto topics = plan.topics();
    std::vector<std::string> sentences;
    for (const auto& group : TRY(kafka::readGroups(view, {{groups.begin(), groups.end()}})).groups) {
        const auto& membership = *group.membership;
        const auto onOurTopics = [&](const TopicRows& topic) { return topics.contains(topic.name); };
        if (inKafka ? !membership.active()
                    : membership.members.empty() || std::ranges::none_of(group.topics, onOurTopics))
            continue;
        std::vector<std::string> names;
        names.reserve(membership.members.size());
        for (const auto& member : membership.members)
            names.push_back(
                fmt::format("{} on {} ({})", printable(member.clientId), member.host, printable(member.id)));
        if (names.empty())
            sentences.push_back(fmt::format("The group {} may be running: {}", printable(group.name),
                                            membership.error.empty() ? "its state is " + membership.state
                                                                     : membership.error));
        else
            sentences.push_back(fmt::format("The group {} has {}: {}", printable(group.name),
                                            counted(std::ssize(names), "running member"), someOf(names, 5)));
    }
    return someOf(sentences);
}

static Result<std::vector<OffsetKey>> keysToWatch(const Plan& plan, OffsetStore& store, ClusterView& view)
{
    const auto groups = plan.groups();
    const auto planned = plan.keys();
    std::set keys(planned.begin(), planned.end());
    // With no groups, other topics may be other jobs'.
    const auto selector =
        plan.store.hasGroups() ? Selector{{groups.begin(), groups.end()}} : Selector{.topics = plan.topics()};
    for (const auto& group : TRY(store.read(selector, view)).groups) {
        for (const auto& topic : group.topics) {
            for (const auto& row : topic.partitions) {
                if (row.stored.offset)
                    keys.insert({group.name, topic.name, *row.partition});
            }
        }
    }
    return std::vector(keys.begin(), keys.end());
}

Result<std::string> watchForWrites(const Plan& plan, OffsetStore& store, const Connection& connection,
                                   Millis duration)
{
    if (duration <= 0s)
        return "";
    auto view = connection.view();
    const auto keys = TRY(keysToWatch(plan, store, view));
    const auto first = TRY(store.fetch(keys, view));
    for (const auto began = Clock::now(); since(began) < duration;) {
        if (!connection.wait.pause(std::min(watchInterval, duration - since(began))))
            return cancelled();
        const auto now = TRY(store.fetch(keys, view));
        const auto [before, after] = std::ranges::mismatch(first, now);
        if (before == first.end())
            continue;
        const auto text = [](const Stored& stored) {
            return stored.offset ? fmt::to_string(*stored.offset) : "nothing";
        };
        const auto key = describe(keys[before - first.begin()]);
        return before->offset == after->offset
                   ? fmt::format("{} was written again", key)
                   : fmt::format("{} moved from {} to {}", key, text(*before), text(*after));
    }
    return "";
}

Result<> refuseMembers(const Plan& plan, ClusterView& view)
{
    if (const auto members = TRY(runningMembers(plan, view)); !members.empty())
        return fail(Error::Kind::Busy, "{}. Stop it first", members);
    return {};
}

Result<> refuseWrites(const Plan& plan, OffsetStore& store, const Connection& connection, Millis duration)
{
    if (const auto write = TRY(watchForWrites(plan, store, connection, duration)); !write.empty())
        return fail(Error::Kind::Busy, "A job is running: {} while Tidemark watched. Stop it first", write);
    return {};
}

Result<> waitUntilStopped(const Plan& plan, const Connection& connection, Millis quiet)
{
    const auto store = openStore(plan.store);
    do {
        auto view = connection.view();
        if (TRY(runningMembers(plan, view)).empty() &&
            TRY(watchForWrites(plan, *store, connection, quiet)).empty() &&
            TRY(runningMembers(plan, view)).empty())
            return {};
    } while (connection.wait.pause(2 * watchInterval));
    return cancelled();
}

} // namespace tidemark
