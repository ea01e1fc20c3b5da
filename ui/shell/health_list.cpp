#include "ui/shell/health_list.h"

#include "core/lag/offsets_report.h"
#include "ui/common/widgets.h"
#include "ui/session/session.h"

namespace tidemark::ui {

HealthList::HealthList(Session& session) : m_session(session)
{
    auto* layout = column({}, 1, 0.7);
    setLayout(layout);
    const auto addLine = [&](const QString& name, const std::string& address) {
        auto* title = label(fontMetrics().elidedText(name, Qt::ElideRight, space(12)), Tone::Muted);
        title->setToolTip(plainTip(qt(address)));
        auto* status = label(tr("Connecting"), Tone::Muted);
        layout->addLayout(row({title, stretch, status}, 0, 0.2));
        return status;
    };
    const auto& profile = session.profile();
    m_cluster = addLine(tr("Cluster"), profile.kafka.bootstrap);
    const auto names = numberedStoreNames(profile.stores);
    for (const auto& store : profile.stores)
        m_stores[store.text] = addLine(qt(names.at(store.text)), store.text);
    connect(&session, &Session::factsChanged, this, &HealthList::showHealth);
    connect(&session, &Session::snapshotsChanged, this, &HealthList::showHealth);
}

void HealthList::showHealth()
{
    const auto showFailure = [](QLabel* status, const Error& error) {
        setText(status,
                error.kind == Error::Kind::Unreachable ? tr("No answer")
                : error.kind == Error::Kind::Denied    ? tr("Denied")
                                                       : tr("Failed"),
                Tone::Bad);
    };
    const auto& failure = m_session.clusterFailure();
    if (failure)
        showFailure(m_cluster, *failure);
    else if (const auto& facts = m_session.facts())
        setText(m_cluster, qt(counted(std::ssize(facts->brokers), "broker")), Tone::Good);
    m_cluster->setToolTip(failure ? plainTip(qt(failure->message)) : QString());

    for (const auto& snapshot : m_session.snapshots()) {
        auto* status = m_stores.at(snapshot->store.text);
        const auto troubles = troublesOf({&snapshot, 1});
        if (snapshot->failure && snapshot->failure->message.starts_with("Kafka") &&
            snapshot->store.kind != StoreKind::Kafka)
            setText(status, tr("Needs Kafka"), Tone::Warning);
        else if (snapshot->failure)
            showFailure(status, *snapshot->failure);
        else if (!troubles.empty())
            setText(status, tr("In part"), Tone::Warning);
        else
            setText(status, qt(counted(std::ssize(snapshot->reading.groups), "group")), Tone::Good);
        status->setToolTip(troubles.empty() ? QString() : plainTip(qt(troubles.front().message)));
    }
}

} // namespace tidemark::ui
