#pragma once

#include "core/stores/offset_store.h"

namespace tidemark {

/// Consumer groups' commits, in the cluster itself.
class KafkaStore final : public OffsetStore {
public:
    using OffsetStore::OffsetStore;

    Result<Reading> read(const Selector& selector, ClusterView& view) override;
    Result<std::vector<Stored>> fetch(std::span<const OffsetKey> keys, ClusterView& view) override;
    std::vector<WriteResult> write(std::span<const Change> changes, ClusterView& view) override;
    Result<std::string> locate(const OffsetKey& key) const override;
    std::string whyNotAtomic(std::span<const Change> changes, const Wait& wait) const override;
};

} // namespace tidemark
