#pragma once

#include "core/stores/offset_store.h"

namespace tidemark {

/// One store's offsets, joined to the log. Never changed once made, so threads can share it.
struct Snapshot : std::enable_shared_from_this<Snapshot> {
    StoreSpec store;
    Reading reading;
    std::optional<Error> failure; ///< The store could not be read at all.
    ByName<std::string> topicIds; ///< Filled in by a Monitor.
    int quietReads = 0; ///< How many reads in a row, up to this one, a Monitor has learned nothing from.
    Timestamp beganAt;
    Timestamp readAt; ///< When the newest of its rows were read.

    /// No group or row is missing.
    bool whole() const { return !failure && reading.problems.empty(); }
};
using SharedSnapshot = std::shared_ptr<const Snapshot>;

std::set<std::string, std::less<>> topicsOf(const Reading& reading);

/// Reads offsets first and watermarks second, so that a lag is never negative.
Snapshot takeSnapshot(OffsetStore& store, const Selector& selector, ClusterView& view);
/// All stores at once, sorted by store string. A slow one does not hold the others up.
std::vector<SharedSnapshot> takeSnapshots(std::span<const StoreSpec> stores, const Selector& selector,
                                          ClusterView& view);

/// The same rows again. Groups that it fails to read now are kept from `previous`, marked stale, and
/// each group learns since when its offsets have stood still.
Snapshot refreshSnapshot(OffsetStore& store, const Selector& selector, const Snapshot* previous,
                         ClusterView& view);

/// Each failure and problem, once: a cluster that is down fails every store with the same words.
std::vector<Error> troublesOf(std::span<const SharedSnapshot> snapshots);

} // namespace tidemark
