#pragma once

#include "core/model/offsets.h"

#include <span>

namespace tidemark {

/// A conditional write of one offset.
struct Change {
    OffsetKey key;
    Stored expected;
    std::optional<Offset> offset; ///< Nothing deletes.
    /// For an undo: the value to put back, with its metadata and epoch, or its unreadable bytes.
    std::optional<Stored> restore;

    bool deletes() const { return restore ? restore->absent() : !offset; }
};

inline std::vector<OffsetKey> keysOf(std::span<const Change> changes)
{
    std::vector<OffsetKey> keys;
    keys.reserve(changes.size());
    for (const auto& change : changes)
        keys.push_back(change.key);
    return keys;
}

enum class Outcome : std::uint8_t { Applied, Conflict, Refused, Unknown };

struct WriteResult {
    Outcome outcome = Outcome::Unknown;
    std::string reason;
    bool lasting = false; ///< Trying again would meet the same refusal.
};

/// The results of `count` changes that were all held back because one offset had moved.
inline std::vector<WriteResult> conflictAt(std::size_t index, std::size_t count)
{
    std::vector<WriteResult> results(
        count, {Outcome::Refused, "not written, because another partition's offset moved"});
    results[index] = {Outcome::Conflict, "the stored offset changed after it was read"};
    return results;
}

} // namespace tidemark
