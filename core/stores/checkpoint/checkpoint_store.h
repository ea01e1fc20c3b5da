#pragma once

#include "core/stores/offset_store.h"

namespace tidemark {

/// Where a Spark Structured Streaming query would resume: the end of its last committed batch. Read-only.
class CheckpointStore final : public OffsetStore {
public:
    using OffsetStore::OffsetStore;

    Result<Reading> read(const Selector& selector, ClusterView& view) override;
    Result<std::vector<Stored>> fetch(std::span<const OffsetKey> keys, ClusterView& view) override;
    std::vector<WriteResult> write(std::span<const Change> changes, ClusterView& view) override;
    Result<std::string> locate(const OffsetKey&) const override { return spec().path; }
    std::string whyNotAtomic(std::span<const Change>, const Wait&) const override { return {}; }
};

} // namespace tidemark
