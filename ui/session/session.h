#pragma once

#include "core/lag/snapshot.h"
#include "core/settings/profile.h"
#include "ui/common/job.h"

#include <QTimer>

#include <deque>

namespace tidemark::ui {

/// One open connection: keeps the cluster's facts and each store's snapshot fresh, in the
/// background and each at its own pace.
class Session : public QObject {
    Q_OBJECT
public:
    Session(Profile profile, KafkaSettings kafka, Millis timeout, QObject* parent = nullptr);
    ~Session() override;

    const Profile& profile() const { return m_profile; }
    const std::shared_ptr<Cluster>& cluster() const { return m_cluster; }
    Millis timeout() const { return m_timeout; }

    /// The last that loaded, or null.
    const std::shared_ptr<const ClusterFacts>& facts() const { return m_facts; }
    const std::optional<Error>& clusterFailure() const { return m_clusterFailure; }
    /// Of the stores that have answered or failed so far, in the profile's order.
    std::vector<SharedSnapshot> snapshots() const;
    bool loading() const;

    void refresh();
    /// Zero pauses.
    void setInterval(Millis interval);

signals:
    void factsChanged();
    void snapshotsChanged();

private:
    struct Source {
        std::shared_ptr<OffsetStore> store;
        SharedSnapshot snapshot;
        Job job;
        Clock::time_point restUntil;
        bool readAgain = false;
    };

    void poll();
    void read(Source& source, const std::shared_ptr<ClusterView>& view);
    std::shared_ptr<ClusterView> newView();

    Profile m_profile;
    std::shared_ptr<Cluster> m_cluster;
    Millis m_timeout;
    std::stop_source m_closing;
    std::deque<Source> m_sources;
    std::shared_ptr<const ClusterFacts> m_facts;
    std::optional<Error> m_clusterFailure;
    Job m_factsJob;
    QTimer m_timer;
};

} // namespace tidemark::ui
