#include "core/edit/planning.h"

#include "core/kafka/log_offsets.h"
#include "core/text/words.h"

namespace tidemark {

Result<std::vector<Scope>> scopesIn(const StoreSpec& store, std::vector<Scope> scopes,
                                    std::vector<std::string>& warnings)
{
    bool groupIgnored = false;
    for (auto& scope : scopes) {
        if (!store.hasGroups())
            groupIgnored |= !std::exchange(scope.group, "").value_or("").empty();
        else if (scope.group)
            scope.group = TRY(store.groupFor(*scope.group));
    }
    if (groupIgnored)
        warnings.emplace_back("This store's layout has no groups, so the group's name chooses nothing.");
    return scopes;
}

static Selector selectorFor(std::span<const Scope> scopes)
{
    Selector selector;
    for (const auto& scope : scopes) {
        selector.groups.insert(scope.group.value_or(""));
        for (const auto& choice : scope.topics)
            selector.topics.insert(choice.topic);
    }
    if (selector.groups.contains(""))
        selector.groups.clear();
    if (std::ranges::any_of(scopes, [](const Scope& scope) { return scope.topics.empty(); }))
        selector.topics.clear();
    return selector;
}

Result<std::set<OffsetKey>> storedKeys(OffsetStore& store, std::span<const Scope> scopes, ClusterView& view)
{
    std::set<OffsetKey> keys;
    if (scopes.empty())
        return keys;
    const auto reading = TRY(store.read(selectorFor(scopes), view));
    if (!reading.problems.empty())
        return std::unexpected(reading.problems.front());
    for (const auto& group : reading.groups) {
        for (const auto& scope : scopes) {
            if (scope.group.value_or(group.name) != group.name)
                continue;
            for (const auto& topic : group.topics) {
                for (const auto& row : topic.partitions) {
                    const auto chosen = [&](const TopicChoice& choice) {
                        return choice.includes(topic.name, row.partition.value_or(0));
                    };
                    if (!scope.topics.empty() && !topic.name.empty() &&
                        std::ranges::none_of(scope.topics, chosen))
                        continue;
                    if (!row.partition || (!row.stored.offset && !row.stored.replaceable))
                        return fail(Error::Kind::Refused, "Cannot tell what {} has stored: {}",
                                    inQuotes(group.name), row.error());
                    keys.insert({group.name, topic.name, *row.partition});
                }
            }
        }
    }
    return keys;
}

Result<std::vector<PlanRow>> rowsFor(OffsetStore& store, const std::set<OffsetKey>& keys, ClusterView& view)
{
    auto stored = TRY(store.fetch(std::vector(keys.begin(), keys.end()), view));
    TopicNames topics;
    for (const auto& key : keys)
        topics.insert(key.topic);
    TRY(view.facts());
    const auto watermarks = kafka::watermarks(view, topics);
    std::vector<PlanRow> rows;
    rows.reserve(keys.size());
    for (const auto& key : keys) {
        PlanRow row{{key, std::move(stored[rows.size()])}};
        if (const auto* log = findMarks(watermarks, key.topic, key.partition)) {
            row.start = log->start;
            row.end = log->end;
            row.note = log->error;
        } else {
            row.note = "the cluster has no such partition";
        }
        rows.push_back(std::move(row));
    }
    return rows;
}

Result<> requireWatermarks(std::span<const PlanRow> rows)
{
    std::vector<std::string> partitions;
    std::string_view why;
    for (const auto& row : rows) {
        if (!row.end) {
            partitions.push_back(fmt::format("{}:{}", row.key().topic, row.key().partition));
            why = row.note;
        }
    }
    if (partitions.empty())
        return {};
    return fail(Error::Kind::Unreachable, "Cannot read the log of {}: {}. Nothing was written",
                someOf(partitions, 8), why);
}

void dropVanished(std::set<OffsetKey>& keys, const ClusterFacts& facts, std::vector<std::string>& warnings)
{
    std::vector<std::string> vanished;
    std::erase_if(keys, [&](const OffsetKey& key) {
        const auto* topic = facts.topic(key.topic);
        if (topic && key.partition < std::ssize(topic->partitions))
            return false;
        vanished.push_back(describe(key));
        return true;
    });
    if (!vanished.empty())
        warnings.push_back(
            fmt::format("Left out, because the cluster has no such partition: {}.", someOf(vanished)));
}

Result<Plan> planDelete(const EditRequest& request, OffsetStore& store, ClusterView& view)
{
    Plan plan{"delete", store.spec()};
    const auto scopes = TRY(scopesIn(store.spec(), request.scopes, plan.warnings));
    plan.rows = TRY(rowsFor(store, TRY(storedKeys(store, scopes, view)), view));
    std::erase_if(plan.rows, [](const PlanRow& row) { return row.change.expected.absent(); });
    if (plan.rows.empty())
        return fail(Error::Kind::Refused, "Nothing is stored there, so there is nothing to delete");
    return plan;
}

} // namespace tidemark
