#pragma once

#include "core/stores/cells/cell_store.h"
#include "core/stores/zookeeper/zookeeper_session.h"

namespace tidemark {

/// Offsets in ZooKeeper nodes. The session is kept between calls that follow each other closely.
class ZooKeeperStore final : public CellStore {
public:
    using CellStore::CellStore;

    std::string whyNotAtomic(std::span<const Change> changes, const Wait& wait) const override;

    /// Visits every node under `root` that `wanted` lets through, until the sink returns false.
    Result<ClosedPlaces> walk(const std::string& root, const std::function<bool(std::string_view)>& wanted,
                              const std::function<bool(std::span<Cell>)>& sink, const Wait& wait);

private:
    Result<ClosedPlaces> scan(std::span<const Names> wanted, const CellSink& sink, const Wait& wait) override;
    Result<> load(std::span<Cell> cells, const Wait& wait) override;
    std::vector<WriteResult> swap(std::span<const CellSwap> swaps, const Wait& wait) override;
    Result<> connect(const Wait& wait);
    Result<std::vector<Cell>> childrenOf(std::span<const Cell> cells,
                                         const std::function<bool(std::string_view)>& wanted,
                                         ClosedPlaces& closed, const Wait& wait);
    Result<> getMany(std::span<Cell> cells, const Wait& wait);

    std::unique_ptr<ZooKeeperSession> m_session;
};

} // namespace tidemark
