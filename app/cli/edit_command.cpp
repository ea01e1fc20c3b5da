#include "app/cli/edit_command.h"

#include "core/edit/edit_report.h"
#include "core/edit/guard.h"
#include "core/edit/offsets_file.h"
#include "core/edit/plan_file.h"
#include "core/settings/profile_file.h"
#include "core/text/times.h"
#include "core/text/words.h"

#include <QFile>

namespace tidemark::cli {

void EditCommand::declare(Arguments& arguments)
{
    declareOwn(arguments);
    arguments.flag("--dry-run", m_dryRun, "Only preview (the default)");
    arguments.flag("--execute", m_execute, "Write the offsets");
    arguments.option("--save-plan", "FILE", m_savePlan, "Save the previewed numbers, for `apply`");
    arguments.option("--save-skipped", "FILE", m_saveSkipped,
                     "With --execute, first save the records that the edit skips to a new file");
    arguments.option("--observe", "DURATION", m_observe, "Refuse if the offsets move within this time (6s)");
    arguments.flag("--when-stopped", m_whenStopped, "With --execute, wait for the group to stop first");
    arguments.option("--reason", "TEXT", m_reason, "Why, for the journal");
    arguments.option("--confirm", "GROUP", m_confirmed, "The group's name again, as production needs");
    arguments.flag("--replace-unreadable", m_replaceUnreadable, "Overwrite values that are not offsets");
    arguments.choice("--format", {"table", "json"}, m_format, "json is JSON Lines");
    m_connection.addTo(arguments);
}

void EditCommand::declareScope(Arguments& arguments)
{
    arguments.option("--group", "GROUP", m_groups, "The group");
    arguments.option("--topic", "TOPIC[:0,1]", m_topics, "A topic, or some of its partitions");
}

Result<EditRequest> EditCommand::scopedRequest(const Profile& profile) const
{
    EditRequest request{.store = TRY(profile.onlyStore())};
    const auto topics = TRY(TopicChoice::parseAll(m_topics));
    if (m_allGroups && !m_groups.empty())
        return fail(Error::Kind::Usage, "Give --group or --all-groups, not both");
    for (const auto& group : std::set(m_groups.begin(), m_groups.end()))
        request.scopes.push_back({group, topics});
    if (m_groups.empty())
        request.scopes.push_back({m_allGroups ? std::nullopt : std::optional<std::string>(""), topics});
    return request;
}

static void noteIfSourceMoved(EditRequest copy, const Plan& written, const Connection& connection)
{
    copy.saveSkippedTo.clear();
    const auto again = previewEdit(copy, connection, false);
    if (again && !std::ranges::equal(written.rows, again->plan.rows, {}, &PlanRow::after, &PlanRow::after))
        note("The source has moved since it was read, so the copy is behind it. Stop its job, and copy "
             "again.");
}

Result<Exit> EditCommand::run()
{
    if (m_dryRun + m_execute + m_savePlan.has_value() > 1)
        return fail(Error::Kind::Usage, "Give only one of --dry-run, --execute and --save-plan");
    if (m_whenStopped && !m_execute)
        return fail(Error::Kind::Usage, "--when-stopped needs --execute");
    const auto observe = TRY(parseDuration(m_observe.value_or("6s")));
    const auto connection = TRY(connect());
    auto edit = TRY(request(connection.profile));
    edit.replaceUnreadable = m_replaceUnreadable;
    if (m_saveSkipped && QFile::exists(qt(*m_saveSkipped)))
        return fail(Error::Kind::Usage,
                    "{} exists, and may hold records from an earlier skip; name a new file", *m_saveSkipped);
    edit.saveSkippedTo = m_execute && !m_whenStopped ? m_saveSkipped.value_or("") : "";
    auto planned = previewEdit(edit, connection, !m_export && !m_whenStopped);
    if (!planned && planned.error().kind == Error::Kind::Moved &&
        std::holds_alternative<UndoRequest>(edit.action))
        planned.error().message += ": add --rewind";
    auto preview = TRY(std::move(planned));
    std::ignore = rememberClusterId(preview.connection.profile, preview.plan.clusterId);
    if (m_whenStopped) {
        TRY(preview.policy.permit(preview.plan.namesToConfirm(), m_confirmed));
        note("Waiting for the group to stop. Nothing has been written; Ctrl-C gives up.");
        TRY(waitUntilStopped(preview.plan, preview.connection, observe));
        edit.saveSkippedTo = m_saveSkipped.value_or("");
        preview = TRY(previewEdit(edit, connection, !m_export));
    }

    const auto& plan = preview.plan;
    note(fmt::format("Plan: {}, writing to {}; {}.", plan.action, plan.store.place(), plan.effect()));
    for (const auto& warning : plan.warnings)
        note("Note: " + warning);
    note(plan.saved);
    if (m_execute) {
        const auto exit = TRY(execute(preview, observe));
        // In another cluster the numbers also change as its own log grows.
        if (const auto* copy = std::get_if<CopyRequest>(&edit.action);
            exit != Exit::Failed && copy && !copy->toProfile)
            noteIfSourceMoved(edit, plan, connection);
        return exit;
    }

    if (m_savePlan)
        TRY(savePlan(plan, *m_savePlan));
    TRY(print(plan, nullptr, m_format == "json" ? "planned" : ""));
    note(preview.members.empty() ? std::string(cannotTellAdvice(plan.store))
                                 : preview.members + ". Stop it first, or add --when-stopped.");
    if (const auto permitted = preview.policy.permit(plan.namesToConfirm(), m_confirmed); !permitted)
        note(permitted.error().message + ".");
    note(m_savePlan
             ? fmt::format("Nothing was written. Saved the plan for `tidemark-cli apply {} --execute`.",
                           *m_savePlan)
             : "This was a dry run. Add --execute to write.");
    return Exit::Done;
}

Result<Exit> EditCommand::execute(const Preview& preview, Millis observe)
{
    const auto& plan = preview.plan;
    const auto quiet = m_whenStopped ? 0s : observe;
    if (quiet > 0s && preview.members.empty() && preview.policy.permit(plan.namesToConfirm(), m_confirmed))
        note(fmt::format("Watching the offsets for {}. {}", spoken(quiet), cannotTellAdvice(plan.store)));
    const auto applied = applyPlan(plan, preview.connection, {quiet, m_reason.value_or(""), m_confirmed});
    if (!applied) {
        if (!m_export) // a closed pipe must not hide the refusal
            std::ignore =
                print(plan, nullptr, applied.error().kind == Error::Kind::Moved ? "conflict" : "refused");
        return fail(Error::Kind::Refused, "{}. Nothing was written.", applied.error().message);
    }

    // The offsets are written, so a closed pipe must not hide the outcome.
    const auto printed = print(plan, &*applied, "");
    note(summaryOf(*applied));
    if (!printed && printed.error().kind != Error::Kind::Cancelled)
        note(printed.error().message);
    note(applied->warning);
    if (applied->status == EditStatus::Failed)
        return Exit::Failed;
    note("To undo it: " + commandFor({UndoRequest{applied->journalId}}, preview.connection.profile) +
         " --execute");
    const auto overwrite =
        watchForOverwrite(plan, *applied, preview.connection, std::min<Millis>(observe, 2s));
    note(overwrite);
    return applied->status == EditStatus::Applied && overwrite.empty() ? Exit::Done : Exit::Partial;
}

Result<> EditCommand::print(const Plan& plan, const Applied* applied, std::string_view unwritten) const
{
    if (m_export)
        return toStandardOutput()(formatOffsetsFile(
            plan, m_allGroups || m_groups.size() > 1 || (m_groups.empty() && plan.groups().size() > 1)));
    return writePlan(plan, applied, unwritten, rowFormat(m_format), toStandardOutput());
}

} // namespace tidemark::cli
