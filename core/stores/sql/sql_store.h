#pragma once

#include "core/stores/offset_store.h"

namespace tidemark {

class SqlConnection;

/// Offsets in the user's own table, one row each. Each call has its own connection.
class SqlStore final : public OffsetStore {
public:
    using OffsetStore::OffsetStore;
    /// A sink's statements. It runs on another thread, and must own all it uses.
    using Staged = std::function<Result<>(SqlConnection&)>;

    Result<Reading> read(const Selector& selector, ClusterView& view) override;
    Result<std::vector<Stored>> fetch(std::span<const OffsetKey> keys, ClusterView& view) override;
    std::vector<WriteResult> write(std::span<const Change> changes, ClusterView& view) override;
    Result<std::string> locate(const OffsetKey& key) const override;
    std::string whyNotAtomic(std::span<const Change>, const Wait&) const override { return {}; }

    /// One transaction. Gives at least one result, even with no changes.
    std::vector<WriteResult> writeWith(const Staged& staged, std::span<const Change> changes,
                                       const Wait& wait) const;
};

} // namespace tidemark
