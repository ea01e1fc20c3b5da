#include "ui/session/alerting.h"

#include "core/text/numbers.h"
#include "core/text/times.h"
#include "ui/common/desktop.h"
#include "ui/common/widgets.h"
#include "ui/offsets/state_look.h"
#include "ui/session/session.h"

#include <QApplication>
#include <QCheckBox>
#include <QMenu>
#include <QWidgetAction>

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

void Alerting::review()
{
    for (const auto& snapshot : m_session.snapshots()) {
        if (std::exchange(m_reviewed[snapshot->store.text], snapshot).lock() == snapshot)
            continue;
        const auto alerts = m_incidents.update(*snapshot, m_rules);
        const auto cluster = qt(m_session.profile().title());
        constexpr std::size_t mostNotifications = 3;
        if (alerts.size() > mostNotifications) {
            const auto names =
                alerts | std::views::transform([](const Alert& alert) { return printable(alert.group); });
            emit alerted(tr("%1 need a look on %2").arg(qt(counted(std::ssize(alerts), "group")), cluster),
                         qt(someOf({names.begin(), names.end()}, 8)));
            continue;
        }
        for (const auto& [group, status, why] : alerts)
            emit alerted(tr("%1 on %2: %3")
                             .arg(qt(printable(group)), cluster,
                                  isUnhealthy(status) ? wordFor(status) : tr("Over a limit")),
                         qt(why));
    }
}

QWidget* alertsButton(Alerting& alerting)
{
    auto* fields = form();
    fields->addRow(label(QObject::tr("Notify me when a group is"), Tone::Muted));
    const auto change = [&alerting](const auto& edit) {
        auto rules = alerting.rules();
        edit(rules);
        alerting.setRules(rules);
    };
    for (const auto defaults = AlertRules().statuses; const auto status : defaults | std::views::reverse) {
        auto* box = new QCheckBox(wordFor(status));
        box->setChecked(alerting.rules().statuses.contains(status));
        QObject::connect(box, &QCheckBox::toggled, &alerting, [=](bool on) {
            change([&](AlertRules& rules) {
                on ? void(rules.statuses.insert(status)) : void(rules.statuses.erase(status));
            });
        });
        fields->addRow(box);
    }
    const auto addLimit = [&](const QString& title, QLineEdit* edit, const std::string& text, auto member,
                              auto parse) {
        edit->setText(qt(text));
        QObject::connect(edit, &QLineEdit::textChanged, &alerting, [=](const QString& typed) {
            restyle(edit, "invalid", !typed.isEmpty() && !parse(typed.toStdString()));
        });
        QObject::connect(edit, &QLineEdit::editingFinished, &alerting, [=] {
            if (const auto limit = parse(edit->text().toStdString()); limit || edit->text().isEmpty())
                change(
                    [&](AlertRules& rules) { rules.*member = limit ? std::optional(*limit) : std::nullopt; });
        });
        fields->addRow(title, edit);
    };
    const auto& rules = alerting.rules();
    addLimit(QObject::tr("Lag over"), lineEdit("alertLag", QObject::tr("e.g. 100000")),
             rules.mostLag ? fmt::to_string(*rules.mostLag) : "", &AlertRules::mostLag,
             [](const std::string& text) { return parseCount(text, "lag"); });
    addLimit(QObject::tr("Age over"), lineEdit("alertAge", QObject::tr("e.g. 15m")),
             rules.mostAge ? fmt::format("{}s", *rules.mostAge / 1s) : "", &AlertRules::mostAge,
             [](const std::string& text) { return parseDuration(text); });

    auto* opener = button(QObject::tr("Alerts"), "alerts", "menu");
    auto* menu = new QMenu(opener);
    auto* holder = new QWidgetAction(menu);
    holder->setDefaultWidget(frame("plain", column({fields}, 1.2)));
    menu->addAction(holder);
    opener->setMenu(menu);
    return opener;
}

} // namespace tidemark::ui
