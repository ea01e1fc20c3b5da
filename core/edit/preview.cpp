#include "core/edit/preview.h"

#include "core/edit/guard.h"
#include "core/edit/plan_file.h"
#include "core/edit/planning.h"
#include "core/edit/skipped_records.h"
#include "core/kafka/log_offsets.h"
#include "core/text/words.h"

#include <future>

namespace tidemark {
namespace {

/// Each costs a fetch, and nobody reads more than these one by one.
constexpr std::size_t mostRecordTimes = 1000;
constexpr Millis recordTimeBudget = 2s;

Result<Plan> makePlan(const EditRequest& request, const Connection& source, const Connection& target,
                      ClusterView& view)
{
    if (const auto* reset = std::get_if<ResetRequest>(&request.action))
        return planReset(request, *reset, *openStore(request.store), view);
    if (const auto* copy = std::get_if<CopyRequest>(&request.action))
        return planCopy(request, *copy, source,
                        *openStore(target.reach(copy->toStore.value_or(request.store))), view);
    if (const auto* undo = std::get_if<UndoRequest>(&request.action))
        return planUndo(*undo, target, view);
    if (const auto* saved = std::get_if<SavedPlanRequest>(&request.action)) {
        auto plan = TRY(loadPlan(saved->path));
        plan.store = target.reach(plan.store);
        TRY(checkIdentity(plan, view));
        const auto current = TRY(openStore(plan.store)->fetch(plan.keys(), view));
        for (std::size_t index = 0; index < current.size(); ++index) {
            if (!sameValue(current[index], plan.rows[index].change.expected))
                return fail(Error::Kind::Moved, "{} has moved since the plan was saved. Make a new plan",
                            describe(plan.rows[index].key()));
        }
        return plan;
    }
    return planDelete(request, *openStore(request.store), view);
}

Result<> checkUnreadable(Plan& plan, bool mayReplace)
{
    for (auto& row : plan.rows) {
        const auto& stored = row.change.expected;
        if (stored.error.empty())
            continue;
        if (!stored.replaceable || !mayReplace) {
            return fail(Error::Kind::Refused, "{} is unreadable: {}{}", describe(row.key()), stored.error,
                        stored.replaceable ? ". Check the layout, or add --replace-unreadable" : "");
        }
        if (!row.note.contains(stored.error))
            row.addNote("replaces what is there: " + stored.error);
    }
    const auto count = std::ranges::count_if(
        plan.rows, [](const PlanRow& row) { return !row.change.expected.error.empty(); });
    if (count > 0)
        plan.warnings.push_back(fmt::format(
            "This replaces {} that Tidemark cannot read. If the layout is wrong, that breaks the job.",
            counted(count, "value")));
    return {};
}

Result<> warnOfNewGroups(Plan& plan, OffsetStore& store, ClusterView& view)
{
    auto groups = plan.groups();
    groups.erase("");
    for (const auto& row : plan.rows) {
        if (!row.change.expected.absent())
            groups.erase(row.key().group);
    }
    if (groups.empty())
        return {};
    for (const auto& group : TRY(store.read({{groups.begin(), groups.end()}}, view)).groups)
        groups.erase(group.name);
    for (const auto& group : groups)
        plan.warnings.push_back(fmt::format("This creates the group {}: {} has no offsets under that name.",
                                            inQuotes(group), plan.store.place()));
    return {};
}

void warnOfSharedKeys(Plan& plan, const ClusterFacts& facts)
{
    const auto& layout = plan.store.layout;
    std::set<std::string> rivals;
    for (const auto& row : layout.field.empty() ? std::span(plan.rows) : std::span<PlanRow>()) {
        layout.key.match(row.place, layout.constants(), [&](const Names& names) {
            if (!names.group.empty() && names.topic != row.key().topic && facts.topic(names.topic))
                rivals.insert(fmt::format("a group {} on {}", printable(names.group), names.topic));
        });
    }
    if (!rivals.empty())
        plan.warnings.push_back(
            fmt::format("The same keys would serve {}.", someOf({rivals.begin(), rivals.end()})));
}

void addGeneralWarnings(Plan& plan, const OffsetStore& store, const Policy& policy, const Wait& wait)
{
    for (const auto& group : plan.groups()) {
        if (policy.mirrors.contains(group))
            plan.warnings.push_back(fmt::format("{} is marked as a mirror: its job resumes from its own "
                                                "checkpoint, so this edit will not move it.",
                                                printable(group)));
    }
    const auto changes = plan.changes();
    if (std::ranges::any_of(changes, &Change::deletes)) {
        plan.warnings.emplace_back(
            plan.store.kind == StoreKind::Kafka
                ? "With no offset, a consumer follows auto.offset.reset, which skips to the end by default; "
                  "many jobs read a deleted offset as 0 and start over."
                : "Many jobs read a deleted offset as 0, and start again from the beginning.");
    }
    if (auto caveat = store.whyNotAtomic(changes, wait); !caveat.empty())
        plan.warnings.push_back(std::move(caveat));
}

void addRecordTimes(Plan& plan, kafka::Reader& reader, const Wait& wait)
{
    std::vector<PlanRow*> rows;
    std::vector<Range> ranges;
    std::int64_t missing = 0;
    for (auto& row : plan.rows) {
        if (!row.after() || !row.start || row.after() < row.start || row.after() >= row.end)
            continue;
        if (rows.size() == mostRecordTimes) {
            ++missing;
            continue;
        }
        rows.push_back(&row);
        ranges.push_back({{row.key().topic, row.key().partition}, *row.after(), row.end});
    }
    const auto marks = kafka::firstRecords(reader, ranges, std::min(recordTimeBudget, wait.timeout), wait);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        missing += marks[index] ? 0 : 1;
        if (marks[index] && *marks[index])
            rows[index]->recordTime = (*marks[index])->time;
    }
    if (missing > 0)
        plan.warnings.push_back(
            fmt::format("The record's time is not shown for {}.", counted(missing, "partition")));
}

} // namespace

Result<> checkIdentity(const Plan& plan, ClusterView& view)
{
    if (const auto facts = TRY(view.facts()); plan.clusterId != facts->id)
        return fail(Error::Kind::Refused, "The plan is for the cluster {}, and this is {}",
                    printable(plan.clusterId), facts->id);
    const auto topics = plan.topics();
    auto current = TRY(kafka::topicIds(view, topics));
    for (const auto& [topic, id] : plan.topicIds) {
        if (topics.contains(topic) && current[topic] != id)
            return fail(
                Error::Kind::Refused,
                "The topic {} has been deleted or re-created since, so these offsets mean nothing now",
                topic);
    }
    return {};
}

Result<Preview> previewEdit(const EditRequest& request, const Connection& connection, bool withRecordTimes)
{
    const auto* copy = std::get_if<CopyRequest>(&request.action);
    Preview preview{.connection = copy && copy->toProfile
                                      ? TRY(Connection::open(*copy->toProfile, connection.wait))
                                      : connection};
    const auto& target = preview.connection;
    auto view = target.view();
    // Both connect while the plan is made.
    const std::jthread connecting([&] { std::ignore = view.facts(); });
    std::unique_ptr<kafka::Reader> reader;
    if (withRecordTimes)
        reader = TRY(kafka::Reader::open(target.cluster->settings(),
                                         {.pace = kafka::ReaderOptions::Pace::Peek, .headers = false}));

    auto& plan = preview.plan = TRY(makePlan(request, connection, target, view));
    TRY(plan.store.requireWritable());
    const auto facts = TRY(view.facts());
    TRY(checkUnreadable(plan, request.replaceUnreadable ||
                                  std::holds_alternative<SavedPlanRequest>(request.action)));
    const auto store = openStore(plan.store);
    for (auto& row : plan.rows)
        row.place = TRY(store->locate(row.key()));

    auto members = std::async(std::launch::async,
                              [&view, unchanging = plan] { return runningMembers(unchanging, view); });
    if (plan.undoes)
        TRY(checkIdentity(plan, view));
    auto topicIds = std::async(std::launch::async,
                               [&view, topics = plan.topics()] { return kafka::topicIds(view, topics); });
    preview.policy = TRY(policyFor(target.profile, *facts));
    TRY(store->rehearse(plan.changes(), target.wait));
    TRY(warnOfNewGroups(plan, *store, view));
    warnOfSharedKeys(plan, *facts);
    addGeneralWarnings(plan, *store, preview.policy, target.wait);
    if (reader)
        addRecordTimes(plan, *reader, target.wait);
    plan.clusterId = facts->id;
    plan.topicIds = TRY(topicIds.get());
    preview.members = TRY(members.get());
    if (const auto& path = request.saveSkippedTo; !path.empty())
        plan.saved = TRY(saveSkippedRecords(plan, target, path));
    if (target.wait.stopped())
        return cancelled();
    return preview;
}

std::string_view cannotTellAdvice(const StoreSpec& store)
{
    return store.kind == StoreKind::Kafka
               ? "Tidemark cannot tell for sure that this job has stopped: one that uses assign() shows no "
                 "members, and a stuck one commits nothing. Stop the job, apply the edit, restart it, and "
                 "check that it moves on from the new offset."
               : "Tidemark cannot tell whether this job is running: a stuck or slow one looks stopped, and "
                 "would overwrite the edit. Stop the job, apply the edit, restart it, and check that it "
                 "moves on from the new offset.";
}

} // namespace tidemark
