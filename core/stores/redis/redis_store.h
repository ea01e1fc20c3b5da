#pragma once

#include "core/stores/cells/cell_store.h"
#include "core/stores/redis/redis_nodes.h"

namespace tidemark {

/// A sink's data, to be written in the same script as the offsets.
struct RedisStaged {
    std::string key;
    bool counts = false; ///< A hash of counters, and not a stream.
    /// A stream entry's names and values, or a counter's field and increment.
    std::vector<std::vector<std::string>> entries;
};

/// Offsets in Redis strings or hashes.
class RedisStore final : public CellStore {
public:
    using CellStore::CellStore;

    void dedicate() override { m_dedicated = true; }
    std::string whyNotAtomic(std::span<const Change> changes, const Wait& wait) const override;
    /// Whether one script can write `key` and these offsets.
    Result<bool> sharesSlot(std::string_view key, std::span<const OffsetKey> offsets, const Wait& wait) const;

    /// All of it, or none. Gives at least one result, even with no changes.
    std::vector<WriteResult> writeWith(const RedisStaged& staged, std::span<const Change> changes,
                                       const Wait& wait);

private:
    Result<RedisNodes> takeNodes(const Wait& wait);
    /// Only with no reply outstanding.
    void giveBack(RedisNodes nodes);
    std::vector<WriteResult> runScripts(std::span<const CellSwap> swaps, const RedisStaged& staged,
                                        const Wait& wait);
    Result<ClosedPlaces> scan(std::span<const Names> wanted, const CellSink& sink, const Wait& wait) override;
    Result<> load(std::span<Cell> cells, const Wait& wait) override;
    std::vector<WriteResult> swap(std::span<const CellSwap> swaps, const Wait& wait) override;

    bool m_standalone = false; ///< Known not to be a cluster, so that a job's batches need not ask.
    bool m_dedicated = false;
    std::optional<RedisNodes> m_idleNodes;
};

} // namespace tidemark
