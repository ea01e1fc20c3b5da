#include "ui/edit/edit_wording.h"

#include "core/edit/edit_report.h"
#include "ui/common/widgets.h"

#include <ranges>

namespace tidemark::ui {

QString titleOf(const EditRequest& request)
{
    const std::array titles{QObject::tr("Reset offsets"), QObject::tr("Copy offsets"),
                            QObject::tr("Delete offsets"), QObject::tr("Undo an edit"),
                            QObject::tr("Apply a saved plan")};
    return request.skipsThrough() ? QObject::tr("Skip records") : titles.at(request.action.index());
}

static std::vector<Scope> scopesOf(const Plan& plan)
{
    std::vector<Scope> scopes;
    for (const auto& row : plan.rows) {
        const auto& key = row.key();
        if (scopes.empty() || scopes.back().group != key.group)
            scopes.push_back({key.group});
        if (auto& topics = scopes.back().topics; topics.empty() || topics.back().topic != key.topic)
            topics.push_back({key.topic});
    }
    return scopes;
}

QString scopeOf(EditRequest request, const Profile& profile, const Plan* plan)
{
    if (plan && request.scopes.empty()) {
        request.scopes = scopesOf(*plan);
        request.store = plan->store;
    }
    std::vector<std::string> scopes;
    for (const auto& scope : request.scopes) {
        std::vector<std::string> topics;
        topics.reserve(scope.topics.size());
        for (const auto& choice : scope.topics)
            topics.push_back(choice.partitions.size() > 8
                                 ? fmt::format("{} ({})", choice.topic,
                                               counted(std::ssize(choice.partitions), "partition"))
                                 : choice.text());
        const auto group = printable(scope.group.value_or("every group"));
        scopes.push_back(group.empty()    ? someOf(topics)
                         : topics.empty() ? group
                                          : fmt::format("{} on {}", group, someOf(topics)));
    }
    QStringList parts{qt(someOf(scopes)), scopes.empty() ? QString() : qt(request.store.place()),
                      qt(profile.title())};
    if (const auto* undo = std::get_if<UndoRequest>(&request.action); undo && undo->id)
        parts.prepend(QObject::tr("Edit %1").arg(*undo->id));
    parts.removeAll({});
    return parts.join("  ·  ");
}

QString historyOf(const Session::Activity& activity)
{
    if (activity.moved)
        return QObject::tr("The offsets last moved about %1 ago.")
            .arg(qt(spoken(std::max<Millis>(activity.quiet, 1s))));
    return activity.quiet >= 1s
               ? QObject::tr("The offsets have not moved in the %1 that this window has watched.")
                     .arg(qt(spoken(activity.quiet)))
               : QString();
}

std::vector<Notice> noticesOf(const Preview& preview, bool sourceIsMoving)
{
    std::vector<Notice> notices;
    if (preview.policy.safety == Safety::ReadOnly)
        notices.push_back({Tone::Bad, sentence(preview.policy.permit({}, {}).error().message)});
    if (!preview.members.empty())
        notices.push_back({Tone::Bad, sentence(preview.members)});
    if (sourceIsMoving)
        notices.push_back(
            {Tone::Warning,
             QObject::tr("The source's offsets have just moved. Stop its job first, or the copy will be "
                         "behind it. Applying watches only the group that is written.")});
    constexpr std::size_t mostWarnings = 4;
    if (!preview.plan.warnings.empty()) {
        const auto& warnings = preview.plan.warnings;
        auto text = qt(fmt::to_string(fmt::join(warnings | std::views::take(mostWarnings), "\n")));
        if (warnings.size() > mostWarnings)
            text += QObject::tr("\nAnd %1 more; the copied command prints them all.")
                        .arg(warnings.size() - mostWarnings);
        notices.push_back({Tone::Warning, text});
    }
    return notices;
}

std::vector<Notice> noticesOf(const Applied& applied)
{
    const bool whole = applied.status == EditStatus::Applied;
    std::vector<Notice> notices{{whole ? Tone::Good : Tone::Bad, qt(summaryOf(applied))}};
    if (whole)
        notices.front().text +=
            QObject::tr(" Now restart the job, and check on the Offsets page that it moves on from there.");
    if (!applied.warning.empty())
        notices.push_back({Tone::Warning, qt(applied.warning)});
    return notices;
}

} // namespace tidemark::ui
