#pragma once

#include "core/stores/cells/cell.h"
#include "core/stores/offset_store.h"

namespace tidemark {

/// A store that keeps offsets in named cells. Layouts and values are handled here, once; a subclass
/// only finds, loads and swaps cells.
class CellStore : public OffsetStore {
public:
    using OffsetStore::OffsetStore;

    Result<Reading> read(const Selector& selector, ClusterView& view) final;
    Result<std::vector<Stored>> fetch(std::span<const OffsetKey> keys, ClusterView& view) final;
    std::vector<WriteResult> write(std::span<const Change> changes, ClusterView& view) final;
    Result<std::string> locate(const OffsetKey& key) const final;

protected:
    /// Every cell whose name fits the layout and one of `wanted`, with its value.
    virtual Result<ClosedPlaces> scan(std::span<const Names> wanted, const CellSink& sink,
                                      const Wait& wait) = 0;
    /// Fills in the value of each cell, from its name.
    virtual Result<> load(std::span<Cell> cells, const Wait& wait) = 0;
    virtual std::vector<WriteResult> swap(std::span<const CellSwap> swaps, const Wait& wait) = 0;

    Result<std::vector<CellSwap>> swapsFor(std::span<const Change> changes) const;

private:
    Result<Cell> cellOf(const OffsetKey& key) const;
};

} // namespace tidemark
