#pragma once

#include "core/edit/plan.h"
#include "core/health/monitor.h"
#include "core/records/match.h"
#include "core/settings/connection.h"
#include "ui/common/job.h"

#include <QTimer>

#include <deque>

namespace tidemark::ui {

/// One open connection: keeps the cluster's facts and each store's snapshot fresh, in the
/// background and each at its own pace.
class Session : public QObject {
    Q_OBJECT
public:
    /// What refreshing has shown of some groups' offsets.
    struct Activity {
        Millis quiet{}; ///< For how long they have been seen to stand still, up to now.
        bool moved = false;
    };

    explicit Session(Connection connection);
    ~Session() override;

    const Connection& connection() const { return m_connection; }
    const Profile& profile() const { return m_connection.profile; }
    void setMirror(const std::string& group, bool mirror) { m_connection.profile.setMirror(group, mirror); }

    /// The last that loaded, or null.
    const std::shared_ptr<const ClusterFacts>& facts() const { return m_facts; }
    const std::optional<Error>& clusterFailure() const { return m_clusterFailure; }
    /// Of the stores that have answered or failed so far, in the profile's order.
    std::vector<SharedSnapshot> snapshots() const;
    bool loading() const;

    Activity activityOf(const StoreSpec& store, const std::set<std::string>& groups) const;
    Activity activityOf(const Plan& plan) const;
    bool justMoved(const Activity& activity) const { return activity.moved && activity.quiet < m_guardTime; }
    /// How long offsets must stand still before an edit is written.
    Millis guardTime() const { return m_guardTime; }
    void setGuardTime(Millis time) { m_guardTime = time; }

    /// The rows of a store whose ages are read first.
    using OnScreen = std::function<std::vector<OffsetKey>(const StoreSpec&)>;
    void setOnScreen(OnScreen onScreen) { m_onScreen = std::move(onScreen); }
    /// The records that were chosen for an incident report.
    std::vector<std::shared_ptr<const KeptMatch>>& reportRecords() { return m_reportRecords; }

    void refresh();
    /// Zero pauses.
    void setInterval(Millis interval);

signals:
    void factsChanged();
    void snapshotsChanged();
    /// Sent once for each sign that a job wrote over a recent edit.
    void editOverwritten(const QString& sentence);
    /// Something about the connection that the user should know.
    void noticed(const QString& sentence);

private:
    struct Source {
        std::shared_ptr<Monitor> monitor;
        SharedSnapshot snapshot;
        Job job;
        Clock::time_point restUntil;
        bool readAgain = false;
    };

    void poll();
    void read(Source& source, const std::shared_ptr<ClusterView>& view);
    void addAges(Source& source, const std::shared_ptr<ClusterView>& view);
    void show(Source& source, SharedSnapshot snapshot);
    std::shared_ptr<ClusterView> newView();

    Connection m_connection;
    Millis m_guardTime = 6s;
    OnScreen m_onScreen = [](const StoreSpec&) { return std::vector<OffsetKey>(); };
    std::vector<std::shared_ptr<const KeptMatch>> m_reportRecords;
    std::set<std::string> m_reportedOverwrites;
    Clock::time_point m_lastAskedFor;
    std::stop_source m_closing;
    std::deque<Source> m_sources;
    std::shared_ptr<const ClusterFacts> m_facts;
    std::optional<Error> m_clusterFailure;
    Job m_factsJob;
    QTimer m_timer;
};

} // namespace tidemark::ui
