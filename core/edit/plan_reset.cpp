#include "core/edit/aim.h"
#include "core/edit/offsets_file.h"
#include "core/edit/planning.h"
#include "core/kafka/log_offsets.h"
#include "core/text/output.h"
#include "core/text/times.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark {
namespace {

/// The offset that a file or a time gives each key.
using FoundOffsets = std::map<OffsetKey, std::optional<Offset>>;

Result<std::set<OffsetKey>> keysToReset(OffsetStore& store, std::span<const Scope> scopes, bool onlyMissing,
                                        ClusterView& view, std::vector<std::string>& warnings)
{
    const auto facts = TRY(view.facts());
    std::set<OffsetKey> keys;
    const auto addChoice = [&](const std::string& group, const TopicChoice& choice) -> Result<> {
        for (const auto partition : TRY(choice.resolve(*facts))) {
            if (!choice.partitions.empty() || store.spec().layout.partition.value_or(partition) == partition)
                keys.insert({group, choice.topic, partition});
        }
        return {};
    };
    std::vector<Scope> open;
    for (const auto& scope : scopes) {
        if (!scope.group || scope.topics.empty())
            open.push_back(scope);
        for (const auto& choice : scope.topics) {
            TRY(choice.resolve(*facts));
            if (scope.group)
                TRY(addChoice(*scope.group, choice));
        }
    }
    auto stored = TRY(storedKeys(store, open, view));
    dropVanished(stored, *facts, warnings);
    std::set<std::pair<std::string, std::string>> read;
    for (const auto& key : stored)
        read.emplace(key.group, key.topic);
    for (const auto& [group, topic] : read) {
        for (const auto& scope : open) {
            for (const auto& choice :
                 scope.topics.empty() && onlyMissing ? std::vector<TopicChoice>{{topic}} : scope.topics) {
                if (choice.topic == topic && scope.group.value_or(group) == group)
                    TRY(addChoice(group, choice));
            }
        }
    }
    keys.merge(stored);
    return keys;
}

Result<FoundOffsets> offsetsInFile(const std::string& path, const StoreSpec& store, std::vector<Scope> scopes,
                                   const ClusterFacts& facts, std::vector<std::string>& warnings)
{
    const auto file = parseOffsetsFile(TRY(loadText(path, largestOffsetsFile)), store.text);
    if (!file)
        return within(path, file.error());
    warnings.insert(warnings.end(), file->notes.begin(), file->notes.end());
    const bool namesGroups = file->lines.front().group.has_value();
    for (auto& scope : scopes)
        scope.group = namesGroups && scope.group == "" ? std::nullopt : scope.group;
    scopes = TRY(scopesIn(store, scopes, warnings));
    if (!namesGroups && (scopes.size() != 1 || !scopes.front().group))
        return fail(Error::Kind::Usage, "{}: its rows name no group, so give exactly one --group", path);

    FoundOffsets offsets;
    for (const auto& line : file->lines) {
        const auto& partition = line.partition;
        const OffsetKey key{store.hasGroups() ? line.group.value_or(scopes.front().group.value_or("")) : "",
                            partition.topic, partition.partition};
        const auto covers = [&](const Scope& scope) {
            const auto chosen = [&](const TopicChoice& choice) {
                return choice.includes(key.topic, key.partition);
            };
            return scope.group.value_or(key.group) == key.group &&
                   (scope.topics.empty() || std::ranges::any_of(scope.topics, chosen));
        };
        if (std::ranges::none_of(scopes, covers))
            continue;
        const auto at = fmt::format("{}: line {}", path, line.number);
        if (const auto known = TopicChoice{key.topic, {key.partition}}.resolve(facts); !known)
            return within(at, known.error());
        if (key.group.empty() == store.hasGroups())
            return fail(Error::Kind::Usage, "{}: the group is empty", at);
        if (!offsets.emplace(key, line.offset).second)
            return fail(Error::Kind::Usage,
                        "{}: a second group has this partition, and the store has no groups", at);
    }
    if (const auto& line = file->lines.front(); offsets.empty()) {
        return fail(Error::Kind::Usage, "{}: no row is for the chosen groups and topics; line {} reads as {}",
                    path, line.number,
                    describe({line.group.value_or(""), line.partition.topic, line.partition.partition}));
    }
    if (offsets.size() < file->lines.size())
        warnings.push_back(fmt::format("Left out {} of the file, for other groups or topics.",
                                       counted(std::ssize(file->lines) - std::ssize(offsets), "row")));
    return offsets;
}

Result<FoundOffsets> offsetsAt(Timestamp time, std::span<const PlanRow> rows, ClusterView& view)
{
    std::map<TopicPartition, std::size_t> asked;
    std::vector<kafka::TimeQuery> queries;
    for (const auto& row : rows) {
        if (const TopicPartition partition{row.key().topic, row.key().partition};
            asked.try_emplace(partition, queries.size()).second)
            queries.push_back({partition, time});
    }
    const auto answers = kafka::offsetsAtTimes(view, queries);
    FoundOffsets offsets;
    for (const auto& row : rows) {
        const auto& answer = answers[asked.at({row.key().topic, row.key().partition})];
        if (!answer)
            return within("Cannot look up the time for " + describe(row.key()), answer.error());
        offsets[row.key()] = *answer;
    }
    return offsets;
}

std::string actionOf(const Strategy& strategy, Timestamp time)
{
    switch (strategy.kind) {
    case Strategy::Kind::Earliest: return "reset to earliest";
    case Strategy::Kind::Latest: return "reset to latest";
    case Strategy::Kind::Offset: return fmt::format("reset to offset {}", strategy.number);
    case Strategy::Kind::Shift: return fmt::format("shift by {}", strategy.number);
    case Strategy::Kind::SkipThrough: return fmt::format("skip through {}", strategy.number);
    case Strategy::Kind::Time:
    case Strategy::Kind::Duration: return "reset to " + bothTimes(time);
    case Strategy::Kind::Current: return "reset to current";
    case Strategy::Kind::File: return "reset from " + strategy.argument;
    }
    return {};
}

} // namespace

Result<Plan> planReset(const EditRequest& request, const ResetRequest& reset, OffsetStore& store,
                       ClusterView& view)
{
    const auto& strategy = reset.strategy;
    const auto time = strategy.kind == Strategy::Kind::Duration
                          ? std::max(Timestamp(), wallClock() - Millis(strategy.number))
                          : Timestamp(Millis(strategy.number));
    Plan plan{actionOf(strategy, time), store.spec()};
    FoundOffsets found;
    std::set<OffsetKey> keys;
    if (strategy.kind == Strategy::Kind::File) {
        found = TRY(offsetsInFile(strategy.argument, store.spec(), request.scopes, *TRY(view.facts()),
                                  plan.warnings));
        for (const auto& key : found | std::views::keys)
            keys.insert(key);
    } else {
        keys = TRY(keysToReset(store, TRY(scopesIn(store.spec(), request.scopes, plan.warnings)),
                               reset.onlyMissing, view, plan.warnings));
    }
    if (keys.empty())
        return fail(Error::Kind::Refused,
                    "Found no offsets to reset; check the store's, the group's and the topic's names");
    if (strategy.kind == Strategy::Kind::SkipThrough && keys.size() > 1)
        return fail(Error::Kind::Usage,
                    "An offset to skip through belongs to one partition; choose one, as in {}:0",
                    keys.begin()->topic);

    plan.rows = TRY(rowsFor(store, keys, view));
    std::erase_if(plan.rows,
                  [&](const PlanRow& row) { return reset.onlyMissing && !row.change.expected.absent(); });
    if (plan.rows.empty())
        return fail(Error::Kind::Refused, "Every partition already has an offset");
    TRY(requireWatermarks(plan.rows));
    if (strategy.kind == Strategy::Kind::Time || strategy.kind == Strategy::Kind::Duration)
        found = TRY(offsetsAt(time, plan.rows, view));
    for (auto& row : plan.rows)
        TRY(aim(row, strategy, found[row.key()]));
    return plan;
}

} // namespace tidemark
