#include "core/edit/apply.h"

#include "core/edit/guard.h"
#include "core/edit/planning.h"
#include "core/text/words.h"

namespace tidemark {
namespace {

/// The plan's changes, expecting what is stored this moment, which must be what the plan saw.
Result<std::vector<Change>> freshChanges(const Plan& plan, OffsetStore& store, ClusterView& view)
{
    const auto keys = plan.keys();
    const auto current = TRY(rowsFor(store, {keys.begin(), keys.end()}, view));
    auto changes = plan.changes();
    for (std::size_t index = 0; index < changes.size(); ++index) {
        const auto& [planned, now] = std::tie(plan.rows[index], current[index]);
        if (!sameValue(now.change.expected, planned.change.expected))
            return fail(Error::Kind::Moved, "{} has moved since the preview, so a job may be running",
                        describe(now.key()));
        // A consumer that starts outside the log jumps by itself, by default to the end.
        const auto inLog = [&](const PlanRow& log) {
            return !log.end || (planned.after() >= log.start && planned.after() <= log.end);
        };
        if (planned.after() && !inLog(now) && planned.after() != planned.before() &&
            !(planned.change.restore && planned.after() > now.end))
            return fail(Error::Kind::Moved,
                        "Offset {} of {} is no longer in the log, which runs from {} to {}", *planned.after(),
                        describe(now.key()), *now.start, *now.end);
        changes[index].expected = now.change.expected;
    }
    return changes;
}

void readBack(OffsetStore& store, std::span<const Change> changes, std::span<WriteResult> results,
              const Plan& plan, const Connection& connection)
{
    const auto reached = [](const WriteResult& result) {
        return result.outcome == Outcome::Applied || result.outcome == Outcome::Unknown;
    };
    if (std::ranges::none_of(results, reached))
        return;
    auto view = connection.view();
    const auto stored = store.fetch(plan.keys(), view);
    for (std::size_t index = 0; index < results.size(); ++index) {
        auto& result = results[index];
        const bool acknowledged = result.outcome == Outcome::Applied;
        if (!reached(result))
            continue;
        if (!stored)
            result.reason += fmt::format("{}could not be read back: {}", result.reason.empty() ? "" : "; ",
                                         stored.error().message);
        else if (isResultOf((*stored)[index], changes[index]))
            result = {Outcome::Applied,
                      acknowledged ? "" : "the reply was lost, but reading again found the new offset"};
        else if (acknowledged)
            result = {Outcome::Conflict, "written, but overwritten at once: a job is running"};
        else if (sameValue((*stored)[index], changes[index].expected))
            result = {Outcome::Refused, result.reason + "; reading again found the old offset"};
        else
            result.reason += "; reading again found neither the old offset nor the new";
    }
}

} // namespace

Result<Applied> applyPlan(const Plan& plan, const Connection& connection, const ApplyOptions& options)
{
    options.onStep(ApplyStep::Guarding);
    auto early = connection.view();
    const auto policy = TRY(policyFor(connection.profile, *TRY(early.facts())));
    TRY(policy.permit(plan.namesToConfirm(), options.confirmed));
    const auto journal = TRY(Journal::open());
    const auto store = openStore(plan.store);
    if (options.observe > 0s)
        TRY(refuseMembers(plan, early));
    TRY(refuseWrites(plan, *store, connection, options.observe));

    // From here on, stopping halfway would only make the outcome unknown.
    const auto steady = connection.until({});
    auto view = steady.view();
    TRY(checkIdentity(plan, view));
    const auto changes = TRY(freshChanges(plan, *store, view));
    TRY(refuseMembers(plan, view));
    if (connection.wait.stopped())
        return cancelled();

    options.onStep(ApplyStep::Journalling);
    const JournalEntry intent{
        .profile = connection.profile.name,
        .clusterId = plan.clusterId,
        .bootstrap = connection.profile.kafka.bootstrap,
        .store = plan.store.text,
        .action = plan.action,
        .reason = options.reason + (options.reason.empty() || plan.saved.empty() ? "" : ". ") + plan.saved,
        .undoes = plan.undoes};
    const auto running = TRY(journal->begin(intent, changes, plan.topicIds));
    options.onStep(ApplyStep::Writing);
    Applied applied{.journalId = running.id, .results = store->write(changes, view)};
    options.onStep(ApplyStep::ReadingBack);
    readBack(*store, changes, applied.results, plan, steady);
    options.onStep(ApplyStep::Recording);
    applied.status = statusOf(applied.results);
    if (const auto recorded = journal->finish(running.id, applied.status, applied.results); !recorded)
        applied.warning = "The outcome could not be journalled: " + recorded.error().message;
    options.onStep(ApplyStep::Done);
    return applied;
}

std::string watchForOverwrite(const Plan& plan, const Applied& applied, const Connection& connection,
                              Millis duration)
{
    if (duration <= 0s || !connection.wait.pause(duration))
        return {};
    auto view = connection.view();
    const auto stored = openStore(plan.store)->fetch(plan.keys(), view).value_or(std::vector<Stored>());
    for (std::size_t index = 0; index < stored.size(); ++index) {
        if (applied.results[index].outcome == Outcome::Applied &&
            !isResultOf(stored[index], plan.rows[index].change)) {
            return fmt::format("{} changed again within {} of the edit. A running job has probably "
                               "overwritten it; stop the job and edit again.",
                               describe(plan.rows[index].key()), spoken(duration));
        }
    }
    return {};
}

} // namespace tidemark
