#pragma once

#include "core/stores/cells/cell_store.h"

namespace tidemark {

/// Offsets in Redis strings or hashes. Each call has its own connection.
class RedisStore final : public CellStore {
public:
    using CellStore::CellStore;

    std::string whyNotAtomic(std::span<const Change>) const override { return {}; }

private:
    Result<ClosedPlaces> scan(std::span<const Names> wanted, const CellSink& sink, const Wait& wait) override;
    Result<> load(std::span<Cell> cells, const Wait& wait) override;
    std::vector<WriteResult> swap(std::span<const CellSwap> swaps, const Wait& wait) override;
};

} // namespace tidemark
