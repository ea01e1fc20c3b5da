#include "ui/session/refresh_control.h"

#include "ui/common/widgets.h"
#include "ui/session/session.h"

namespace tidemark::ui {

RefreshControl::RefreshControl(Session& session) : m_session(session), m_age(label({}, Tone::Muted))
{
    auto* interval = comboBox("refreshInterval", {});
    interval->setAccessibleName(tr("Refresh interval"));
    for (const int seconds : {1, 2, 5, 15, 60})
        interval->addItem(tr("Every %1 s").arg(seconds), seconds);
    interval->addItem(tr("Paused"), 0);
    interval->setCurrentIndex(
        std::max(0, interval->findData(windowSettings().value("refreshSeconds", 5).toInt())));
    const auto apply = [this, interval] {
        m_session.setInterval(std::chrono::seconds(interval->currentData().toInt()));
    };
    apply();
    connect(interval, &QComboBox::currentIndexChanged, this, [=] {
        apply();
        // A pause is for the moment: the next start must not show frozen figures.
        if (interval->currentData().toInt() > 0)
            windowSettings().setValue("refreshSeconds", interval->currentData());
    });

    auto* refresh = addCommand(this, "refresh", tr("Refresh now"), QKeySequence(Qt::Key_F5),
                               [this] { m_session.refresh(); });
    refresh->setIcon(icon("refresh"));
    setLayout(row({m_age, interval, iconButton(refresh)}));

    auto* clock = new QTimer(this);
    connect(clock, &QTimer::timeout, this, &RefreshControl::showAge);
    connect(&session, &Session::snapshotsChanged, this, &RefreshControl::showAge);
    clock->start(1s);
}

void RefreshControl::showAge()
{
    std::optional<Timestamp> oldest;
    for (const auto& snapshot : m_session.snapshots()) {
        if (snapshot->readAt != Timestamp())
            oldest = std::min(oldest.value_or(snapshot->readAt), snapshot->readAt);
    }
    if (!oldest)
        return m_age->clear();
    const auto age = std::chrono::floor<std::chrono::seconds>(wallClock() - *oldest);
    setText(m_age, age < 1s ? tr("Updated just now") : tr("Updated %1 ago").arg(qt(spoken(age))),
            age > 70s ? Tone::Warning : Tone::Muted);
}

} // namespace tidemark::ui
