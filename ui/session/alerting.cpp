#include "ui/session/alerting.h"

#include "ui/common/desktop.h"
#include "ui/common/widgets.h"
#include "ui/offsets/state_look.h"
#include "ui/session/session.h"

#include <QApplication>

#include <ranges>

namespace tidemark::ui {

Alerting::Alerting(Session& session, QWidget* window) : QObject(window), m_session(session)
{
    if (const auto saved = windowSettings().value(settingsKey()).toMap(); !saved.isEmpty()) {
        std::erase_if(m_rules.statuses, [&](Status status) {
            return !saved["statuses"].toStringList().contains(qt(nameOf(status)));
        });
        m_rules.mostLag = saved.contains("lag") ? std::optional(saved["lag"].toLongLong()) : std::nullopt;
        m_rules.mostAge =
            saved.contains("age") ? std::optional(Millis(saved["age"].toLongLong())) : std::nullopt;
    }
    connect(&session, &Session::snapshotsChanged, this, &Alerting::review);
    connect(this, &Alerting::alerted, window, [window](const QString& title, const QString& text) {
        notifyDesktop(title, text);
        QApplication::alert(window);
    });
}

QString Alerting::settingsKey() const
{
    return "alerts/" + qt(m_session.profile().title()).toUtf8().toPercentEncoding();
}

void Alerting::setRules(const AlertRules& rules)
{
    m_rules = rules;
    QStringList statuses;
    for (const auto status : rules.statuses)
        statuses << qt(nameOf(status));
    QVariantMap saved{{"statuses", statuses}};
    if (rules.mostLag)
        saved["lag"] = qint64(*rules.mostLag);
    if (rules.mostAge)
        saved["age"] = qint64(rules.mostAge->count());
    windowSettings().setValue(settingsKey(), saved);
}

/// One snapshot at a time, since each review builds on the last.
void Alerting::review()
{
    for (const auto& snapshot : m_session.snapshots()) {
        if (m_reviewing.running() ||
            std::exchange(m_reviewed[snapshot->store.text], snapshot).lock() == snapshot)
            continue;
        m_reviewing.start([incidents = m_incidents, snapshot, rules = m_rules](
                              const std::stop_token&) { return incidents->update(*snapshot, rules); },
                          [this](const std::vector<Alert>& alerts) {
                              announce(alerts);
                              review();
                          });
    }
}

void Alerting::announce(const std::vector<Alert>& alerts)
{
    const auto cluster = qt(m_session.profile().title());
    constexpr std::size_t mostNotifications = 3;
    if (alerts.size() > mostNotifications) {
        const auto names =
            alerts | std::views::transform([](const Alert& alert) { return printable(alert.group); });
        emit alerted(tr("%1 need a look on %2").arg(qt(counted(std::ssize(alerts), "group")), cluster),
                     qt(someOf({names.begin(), names.end()}, 8)));
        return;
    }
    for (const auto& [group, status, why] : alerts)
        emit alerted(tr("%1 on %2: %3")
                         .arg(qt(printable(group)), cluster,
                              isUnhealthy(status) ? wordFor(status) : tr("Over a limit")),
                     qt(why));
}

} // namespace tidemark::ui
