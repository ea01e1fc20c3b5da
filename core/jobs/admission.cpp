#include "core/jobs/admission.h"

#include "core/edit/guard.h"
#include "core/journal/journal.h"
#include "core/kafka/groups.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark {
namespace {

constexpr std::string_view runAction = "run into ";

Result<bool> hasOnlyRunners(const std::string& group, ClusterView& view)
{
    const auto reading = TRY(kafka::readGroups(view, {{group}}));
    const auto* found = findGroup(reading, group);
    const auto isRunner = [](const Member& member) { return member.clientId == kafka::runnerClientId; };
    return found && !found->membership->members.empty() &&
           std::ranges::all_of(found->membership->members, isRunner);
}

Result<bool> hasRunBefore(Journal& journal, const Plan& plan)
{
    for (const auto& entry : TRY(journal.entries({.clusterId = plan.clusterId}))) {
        const auto store = StoreSpec::parse(entry.store);
        if (!entry.action.starts_with(runAction) || !store || store->identity() != plan.store.identity())
            continue;
        const auto topics = plan.topics();
        const auto ours = [&](const JournalRow& row) {
            return row.change.key.group == plan.rows.front().key().group &&
                   topics.contains(row.change.key.topic);
        };
        if (std::ranges::any_of(TRY(journal.rows(entry.id)), ours))
            return true;
    }
    return false;
}

Result<> guardGroup(const JobSpec& job, const Plan& plan, Journal& journal, const Connection& connection,
                    const RunOptions& options)
{
    const auto& group = plan.rows.front().key().group;
    const auto objection = [&]() -> Result<> {
        auto view = connection.view();
        TRY(refuseMembers(plan, view));
        if (std::ranges::none_of(plan.rows, [](const PlanRow& row) { return row.before().has_value(); }))
            return {};
        if (!options.takeOver && !TRY(hasRunBefore(journal, plan)))
            return fail(Error::Kind::Moved,
                        "{} has offsets that another program stored. Stop that program, then take them over "
                        "(--take-over)",
                        describe(plan.rows.front().key()));
        if (options.observe > 0s)
            options.onNote({fmt::format("Watching the offsets for {}, in case a job is still running.",
                                        spoken(options.observe))});
        return refuseWrites(plan, *openStore(plan.store), connection, options.observe);
    };
    // Runners that share a group are no obstacle to one more, whenever they joined.
    const auto joinsRunners = [&] {
        auto view = connection.view();
        return job.subscribe && hasOnlyRunners(job.group.empty() ? group : job.group, view).value_or(false);
    };
    if (joinsRunners())
        return {};
    auto verdict = objection();
    return verdict || joinsRunners() ? Result<>() : verdict;
}

Result<JobBounds> boundsOf(const JobSpec& job, const Connection& connection, ClusterView& view)
{
    JobBounds bounds;
    const auto offsetsAt = [&](const Position& position,
                               std::map<TopicPartition, Offset>& offsets) -> Result<> {
        const auto plan = TRY(planRead({.topics = job.topics, .from = position}, connection, view));
        if (!plan.unreachable.empty())
            return fail(Error::Kind::Unreachable, "{}", plan.notes.front().text);
        for (const auto& range : plan.ranges)
            offsets[range.partition] = range.from;
        return {};
    };
    TRY(offsetsAt(job.start, bounds.start));
    if (job.until)
        TRY(offsetsAt(*job.until, bounds.until));
    for (const auto& partition : bounds.start | std::views::keys)
        bounds.partitions.push_back(partition);
    return bounds;
}

} // namespace

Result<JobBounds> admitJob(const JobSpec& job, Ledger& ledger, const RunOptions& options, const Wait& wait)
{
    const auto connection = ledger.connection().until(wait.stop);
    auto view = connection.view();
    const auto facts = TRY(view.facts());
    for (const auto& topic :
         {job.deadLetter, job.sink->kind == SinkSpec::Kind::Kafka ? job.sink->target : ""}) {
        if (!topic.empty())
            TRY(TopicChoice{topic}.resolve(*facts));
    }
    auto bounds = TRY(boundsOf(job, connection, view));
    Plan plan{fmt::format("{}{}", runAction, job.sink->text), ledger.store().spec(), facts->id};
    plan.store.settledOnly = false;
    for (const auto& partition : bounds.partitions)
        plan.rows.push_back({{ledger.keyOf(partition)}});
    const bool onlyLooks =
        options.noCommit && job.deadLetter.empty() &&
        (job.sink->kind == SinkSpec::Kind::Stdout || job.sink->kind == SinkSpec::Kind::Files);
    if (!onlyLooks)
        TRY(TRY(policyFor(connection.profile, *facts)).permit(plan.namesToConfirm(), options.confirmed));
    if (options.noCommit)
        return bounds;

    const auto stored = TRY(openStore(plan.store)->fetch(plan.keys(), view));
    for (std::size_t index = 0; index < stored.size(); ++index) {
        plan.rows[index].change.expected = stored[index];
        plan.rows[index].change.offset =
            stored[index].offset.value_or(bounds.start.at(bounds.partitions[index]));
    }
    const auto journal = TRY(Journal::open());
    TRY(guardGroup(job, plan, *journal, connection, options));
    const auto entry = TRY(journal->begin({.profile = connection.profile.name,
                                           .clusterId = facts->id,
                                           .bootstrap = connection.profile.kafka.bootstrap,
                                           .store = plan.store.text,
                                           .action = plan.action},
                                          plan.changes(), TRY(kafka::topicIds(view, plan.topics()))));
    TRY(journal->finish(entry.id, EditStatus::Applied,
                        std::vector<WriteResult>(stored.size(), {Outcome::Applied, "where the job began"})));
    return bounds;
}

} // namespace tidemark
