#pragma once

#include "core/kafka/cluster.h"
#include "core/model/change.h"
#include "core/stores/store_spec.h"

#include <span>

namespace tidemark {

/// Somewhere that offsets are kept. Calls block for as long as the view's Wait allows, and come from
/// one thread at a time. A store connects when it is used, and again after a failure.
class OffsetStore {
public:
    explicit OffsetStore(StoreSpec spec) : m_spec(std::move(spec)) {}
    virtual ~OffsetStore() = default;

    const StoreSpec& spec() const { return m_spec; }

    /// From now on only this thread uses and destroys it, with one Wait, so calls may share a connection.
    virtual void dedicate() {}

    /// Finds the selected offsets. It never writes.
    virtual Result<Reading> read(const Selector& selector, ClusterView& view) = 0;
    /// What is stored under exactly these keys, in their order.
    virtual Result<std::vector<Stored>> fetch(std::span<const OffsetKey> keys, ClusterView& view) = 0;
    /// Writes only where the store still holds what each change expects. One result a change.
    virtual std::vector<WriteResult> write(std::span<const Change> changes, ClusterView& view) = 0;

    /// Fails if write() would refuse these changes whatever the server says. It never writes.
    virtual Result<> rehearse(std::span<const Change>, const Wait&) { return {}; }

    /// The key, field or node of an offset, or why this store cannot hold it.
    virtual Result<std::string> locate(const OffsetKey& key) const = 0;
    /// Why write() could apply these changes only in part; empty when it is all or nothing.
    virtual std::string whyNotAtomic(std::span<const Change> changes, const Wait& wait) const = 0;

private:
    StoreSpec m_spec;
};

std::unique_ptr<OffsetStore> openStore(const StoreSpec& spec);

/// The least that covers these keys.
Selector selectorOf(std::span<const OffsetKey> keys);
/// For a store that has its offsets by key: what read() and fetch() give.
Reading readingOf(const std::map<OffsetKey, Stored>& offsets, const Selector& selector);
std::vector<Stored> storedAt(const std::map<OffsetKey, Stored>& offsets, std::span<const OffsetKey> keys);

} // namespace tidemark
