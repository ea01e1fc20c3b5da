#pragma once

#include "core/kafka/cluster.h"
#include "core/stores/store_spec.h"

namespace tidemark {

enum class Confidence { Doubtful, Possible, Likely, Sure };
std::string_view nameOf(Confidence confidence);

struct Proposal {
    StoreSpec store;
    Confidence confidence = Confidence::Possible;
    std::set<std::string> groups, topics;
    std::int64_t offsets = 0;
    std::vector<std::string> remarks; ///< Sentences.

    /// "12 offsets of billing and alarms, on orders"
    std::string summary() const;
};

struct Discovery {
    std::vector<Proposal> proposals; ///< The surest first.
    std::vector<Proposal> doubtful;  ///< Shaped like offsets, but probably counters.
    std::vector<std::string> notes;
    bool whole = true; ///< False if a note names a place that could not be looked into.
    std::int64_t visited = 0;
};

/// Called on the caller's thread, with the names visited and, where the server knows, how many it has.
using DiscoveryProgress = std::function<void(std::int64_t visited, std::optional<std::int64_t> total)>;

/// Finds the layouts of offsets on a Redis, ZooKeeper or SQL server. It never writes.
Result<Discovery> discover(const StoreSpec& address, ClusterView& view,
                           const DiscoveryProgress& progress = {});

/// A job that writes `{partition}_{partition}` reads the key without the second, and never finds it.
struct DoubledKey {
    StoreSpec readByJob;
    std::string explanation;
};
std::optional<DoubledKey> doubledKeyIn(const StoreSpec& store);

} // namespace tidemark
