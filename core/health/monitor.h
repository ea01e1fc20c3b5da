#pragma once

#include "core/health/trend_book.h"
#include "core/history/recorder.h"
#include "core/lag/snapshot.h"

namespace tidemark {

struct MonitorOptions {
    Selector selector; ///< With one, only standings are saved, and no frames.
    Patience patience;
    AgeBudget ages;
    bool keepHistory = true;
    std::function<Timestamp()> clock = wallClock;
    /// For short runs on a timer. Any other monitor was not running before, which its history shows as a gap.
    bool continuesLastRun = false;
};

/// Watches one store over time, for the window, `check` and `serve` alike. Its snapshots have health.
/// Calls block, and come from one thread at a time.
class Monitor {
public:
    Monitor(const StoreSpec& store, MonitorOptions options)
        : m_store(openStore(store)), m_options(std::move(options))
    {
    }

    const StoreSpec& spec() const { return m_store->spec(); }
    /// `onScreen` is as AgeBook::fill() takes it.
    SharedSnapshot refresh(ClusterView& view, std::span<const OffsetKey> onScreen = {}, bool withAges = true);
    /// The latest snapshot again with more ages; null if there were none to add.
    SharedSnapshot addAges(ClusterView& view, std::span<const OffsetKey> onScreen);
    /// Standings are otherwise saved twice a minute.
    void saveSoon() { m_lastSaved = {}; }

private:
    Result<> restore(const std::string& clusterId);
    Result<> remember(Snapshot& snapshot);

    std::unique_ptr<OffsetStore> m_store;
    MonitorOptions m_options;
    SharedSnapshot m_latest;
    std::string m_clusterId;
    bool m_restored = false; ///< Until then, saving would overwrite what was known.
    TrendBook m_trends;
    AgeBook m_ages;
    Recorder m_recorder;
    Timestamp m_lastSaved;
};

/// All at once, sharing one look at the cluster.
std::vector<SharedSnapshot> refreshAll(std::span<Monitor> monitors, ClusterView& view);

} // namespace tidemark
