#include "core/edit/aim.h"
#include "core/edit/guard.h"
#include "core/edit/planning.h"
#include "core/kafka/log_offsets.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark {
namespace {

/// Sets each row's `source` to its next record or, if it has read them all, to one that it has read.
Result<> findSourceRecords(std::span<PlanRow> rows, const Connection& source)
{
    const auto reader = TRY(kafka::Reader::open(
        source.cluster->settings(),
        {.pace = kafka::ReaderOptions::Pace::Peek, .headers = false, .timeout = source.wait.timeout}));
    for (std::int64_t back = 0;; back = back * 8 + 1) {
        std::vector<PlanRow*> open;
        std::vector<Range> ranges;
        for (auto& row : rows) {
            const auto position = std::clamp(*row.before(), *row.start, *row.end);
            if (!row.source && (back == 0 || position - (back - 1) / 8 > row.start)) {
                open.push_back(&row);
                ranges.push_back(
                    {{row.key().topic, row.key().partition}, std::max(*row.start, position - back), row.end});
            }
        }
        if (open.empty())
            return {};
        const auto marks = kafka::firstRecords(*reader, ranges, 1h, source.wait);
        for (std::size_t index = 0; index < open.size(); ++index) {
            if (!marks[index])
                return within("Cannot read the next record of " + describe(open[index]->key()),
                              marks[index].error());
            open[index]->source = *marks[index];
        }
    }
}

std::optional<Timestamp> sourceTime(const PlanRow* row)
{
    return row->source ? row->source->time : std::nullopt;
}

/// For each target key, the source row whose record sets its position.
Result<std::map<OffsetKey, const PlanRow*>> matchPartitions(std::span<const PlanRow> sources,
                                                            const std::string& group,
                                                            const ClusterFacts& from, const ClusterFacts& to,
                                                            std::vector<std::string>& warnings)
{
    ByName<std::vector<const PlanRow*>> byTopic;
    for (const auto& row : sources)
        byTopic[row.key().topic].push_back(&row);
    std::map<OffsetKey, const PlanRow*> matches;
    for (const auto& [topic, rows] : byTopic) {
        const auto partitions = TopicChoice{topic}.resolve(to);
        if (!partitions)
            return within("In the other cluster", partitions.error());
        if (partitions->size() == from.topic(topic)->partitions.size()) {
            for (const auto* row : rows)
                matches[{group, topic, row->key().partition}] = row;
            continue;
        }
        if (rows.size() < from.topic(topic)->partitions.size())
            return fail(Error::Kind::Refused,
                        "The clusters split {} differently, so all of its partitions need an offset to copy",
                        topic);
        warnings.push_back(fmt::format(
            "The clusters split {} differently, so every partition goes to the oldest of the next records.",
            topic));
        // An empty partition has nothing unread, and must not drag the others to the start.
        const auto* oldest = std::ranges::min(
            rows, {}, [](const PlanRow* row) { return row->source ? sourceTime(row) : Timestamp::max(); });
        for (const auto partition : *partitions)
            matches[{group, topic, partition}] = oldest;
    }
    return matches;
}

Result<> translateByTime(std::span<PlanRow> rows, const std::map<OffsetKey, const PlanRow*>& sources,
                         ClusterView& view)
{
    std::vector<kafka::TimeQuery> queries;
    for (const auto& row : rows)
        queries.push_back({{row.key().topic, row.key().partition},
                           sourceTime(sources.at(row.key())).value_or(Timestamp())});
    const auto answers = kafka::offsetsAtTimes(view, queries);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        auto& row = rows[index];
        const auto& source = *sources.at(row.key());
        if (!answers[index])
            return within("Cannot look up the time for " + describe(row.key()), answers[index].error());
        row.source = source.source;
        if (!sourceTime(&source)) {
            row.change.offset = row.start;
            row.addNote("goes to the start: the source has no record with a time");
            continue;
        }
        TRY(aim(row, {Strategy::Kind::Time}, *answers[index]));
        if (source.source->offset < source.before())
            row.addNote("the source has no next record, so its last is read again");
    }
    return {};
}

} // namespace

Result<Plan> planCopy(const EditRequest& request, const CopyRequest& copy, const Connection& source,
                      OffsetStore& target, ClusterView& targetView)
{
    Plan plan{.store = target.spec()};
    const auto scopes = TRY(scopesIn(request.store, request.scopes, plan.warnings));
    if (scopes.size() != 1 || !scopes.front().group)
        return fail(Error::Kind::Usage, "Copy one group at a time");
    const auto& fromGroup = *scopes.front().group;
    const auto& layoutGroup = target.spec().layout.group;
    const auto group =
        target.spec().hasGroups() ? copy.toGroup.value_or(layoutGroup.empty() ? fromGroup : layoutGroup) : "";
    if (group.empty() && target.spec().hasGroups())
        return fail(Error::Kind::Usage, "Name the group to copy to with --to-group");

    auto sourceView = source.view();
    const auto from = TRY(sourceView.facts()), to = TRY(targetView.facts());
    const bool sameCluster = from->id == to->id;
    // Outside Kafka, one store is the same cells whichever cluster is named.
    if ((sameCluster || request.store.kind != StoreKind::Kafka) && group == fromGroup &&
        target.spec().identity() == request.store.identity())
        return fail(Error::Kind::Usage,
                    "That would copy the offsets onto themselves; choose another group or store");
    plan.action = fmt::format("copy from {}{}{}{}", printable(fromGroup), fromGroup.empty() ? "" : " in ",
                              request.store.place(), sameCluster ? "" : " of another cluster, by timestamp");

    const auto sourceStore = openStore(request.store);
    auto keys = TRY(storedKeys(*sourceStore, scopes, sourceView));
    dropVanished(keys, *from, plan.warnings);
    if (keys.empty())
        return fail(Error::Kind::Refused,
                    "Found no offsets to copy; check the store's and the group's names");
    auto sources = TRY(rowsFor(*sourceStore, keys, sourceView));
    for (const auto& row : sources) {
        if (!row.before())
            return fail(Error::Kind::Refused, "Cannot copy {}: {}", describe(row.key()),
                        row.change.expected.absent() ? "it has just been deleted"
                                                     : row.change.expected.error);
    }
    if (const auto members = runningMembers({.store = request.store, .rows = sources}, sourceView);
        members && !members->empty())
        plan.warnings.emplace_back("The source group is running, so the copy will soon be behind it.");

    std::map<OffsetKey, const PlanRow*> matches;
    if (sameCluster) {
        for (const auto& row : sources)
            matches[{group, row.key().topic, row.key().partition}] = &row;
    } else {
        TRY(requireWatermarks(sources));
        TRY(findSourceRecords(sources, source));
        matches = TRY(matchPartitions(sources, group, *from, *to, plan.warnings));
    }
    const auto targetKeys = matches | std::views::keys;
    plan.rows = TRY(rowsFor(target, {targetKeys.begin(), targetKeys.end()}, targetView));
    TRY(requireWatermarks(plan.rows));
    if (!sameCluster) {
        TRY(translateByTime(plan.rows, matches, targetView));
        return plan;
    }
    for (auto& row : plan.rows)
        aimAt(row, *matches.at(row.key())->before());
    return plan;
}

} // namespace tidemark
