#pragma once

#include "core/lag/snapshot.h"

namespace tidemark {

/// The last hour's edits, for noticing when a running job writes over one.
class RecentEdits {
public:
    /// Creates no journal, and is empty if there is none or it cannot be read. Load them after
    /// reading the offsets, or an edit made in between would pass for a job's write.
    static RecentEdits load(const std::string& clusterId, std::span<const StoreSpec> stores);

    /// A sentence for each edit that `now` shows to have been overwritten. A rewind that is back where
    /// it began may just have been read again, so it counts only if it jumped there since `previous`.
    std::vector<std::string> overwritten(const Snapshot& now, const Snapshot* previous = nullptr) const;

private:
    struct Edit {
        std::int64_t id = 0;
        Timestamp at;
        std::optional<Offset> before, after;
    };
    ByName<std::map<OffsetKey, Edit>> m_byStore;
};

} // namespace tidemark
