#pragma once

#include "core/stores/cells/cell_store.h"

namespace tidemark {

/// A sink's data, to be written in the same script as the offsets.
struct RedisStaged {
    std::string key;
    bool counts = false; ///< A hash of counters, and not a stream.
    /// A stream entry's names and values, or a counter's field and increment.
    std::vector<std::vector<std::string>> entries;
};

/// Offsets in Redis strings or hashes. Each call has its own connection.
class RedisStore final : public CellStore {
public:
    using CellStore::CellStore;

    std::string whyNotAtomic(std::span<const Change>) const override { return {}; }

    /// All of it, or none. Gives at least one result, even with no changes.
    std::vector<WriteResult> writeWith(const RedisStaged& staged, std::span<const Change> changes,
                                       const Wait& wait);

private:
    std::vector<WriteResult> runScript(std::span<const CellSwap> swaps, const RedisStaged& staged,
                                       const Wait& wait) const;
    Result<ClosedPlaces> scan(std::span<const Names> wanted, const CellSink& sink, const Wait& wait) override;
    Result<> load(std::span<Cell> cells, const Wait& wait) override;
    std::vector<WriteResult> swap(std::span<const CellSwap> swaps, const Wait& wait) override;
};

} // namespace tidemark
