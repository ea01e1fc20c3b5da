#pragma once

#include "core/stores/cells/cell.h"
#include "core/stores/offset_store.h"

namespace tidemark {

struct ValueModel;

/// A store that keeps offsets in named cells. Layouts and values are handled here, once; a subclass
/// only finds, loads and swaps cells.
class CellStore : public OffsetStore {
public:
    using OffsetStore::OffsetStore;

    Result<Reading> read(const Selector& selector, ClusterView& view) final;
    Result<std::vector<Stored>> fetch(std::span<const OffsetKey> keys, ClusterView& view) final;
    std::vector<WriteResult> write(std::span<const Change> changes, ClusterView& view) final;
    Result<> rehearse(std::span<const Change> changes, const Wait& wait) final;
    Result<std::string> locate(const OffsetKey& key) const final;

protected:
    /// Every cell whose name fits the layout and one of `wanted`, with its value.
    virtual Result<ClosedPlaces> scan(std::span<const Names> wanted, const CellSink& sink,
                                      const Wait& wait) = 0;
    /// Fills in the value of each cell, from its name.
    virtual Result<> load(std::span<Cell> cells, const Wait& wait) = 0;
    virtual std::vector<WriteResult> swap(std::span<const CellSwap> swaps, const Wait& wait) = 0;

    using Swapper = std::function<std::vector<WriteResult>(std::span<const CellSwap>)>;
    /// As write(), with another way to swap. Gives at least one result, if the swapper does.
    std::vector<WriteResult> writeBy(const Swapper& swapper, std::span<const Change> changes,
                                     const Wait& wait);
    /// The cells that the changes would swap, with values of about the right size. It does no I/O.
    std::vector<CellSwap> roughSwaps(std::span<const Change> changes) const;

private:
    /// Distinct cells, and for each the indices of its keys or changes.
    struct CellGroups {
        std::vector<Cell> cells;
        std::vector<std::vector<std::size_t>> members;
    };

    Result<CellGroups> cellsOf(std::span<const OffsetKey> keys) const;
    Result<CellGroups> cellsOf(std::span<const Change> changes) const;
    std::vector<Stored> storedIn(const CellGroups& groups, std::span<const OffsetKey> keys) const;
    Result<std::optional<std::size_t>> reloadLists(CellGroups& groups, std::span<const Change> changes,
                                                   const Wait& wait);
    Result<std::vector<CellSwap>> swapsFor(const CellGroups& groups, std::span<const Change> changes,
                                           const Wait& wait);
    Result<ValueModel> findModel(const OffsetKey& key, const Wait& wait);
    Result<Cell> cellOf(const OffsetKey& key) const;
};

} // namespace tidemark
