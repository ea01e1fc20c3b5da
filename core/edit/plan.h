#pragma once

#include "core/kafka/peek.h"
#include "core/model/change.h"
#include "core/stores/store_spec.h"

namespace tidemark {

struct PlanRow {
    Change change;
    std::optional<Offset> start; ///< The log, when the plan was made.
    std::optional<Offset> end;
    std::string note; ///< Each clamp or fallback, with its reason.

    // For the preview only.
    std::string place;
    std::optional<Timestamp> recordTime;     ///< Of the first record at or after the new offset.
    std::optional<kafka::RecordMark> source; ///< The record in another cluster that it stands for.

    const OffsetKey& key() const { return change.key; }
    std::optional<Offset> before() const { return change.expected.offset; }
    std::optional<Offset> after() const { return change.offset; }
    /// Offsets in the log that will be skipped or, when negative, read again.
    std::optional<std::int64_t> shift() const;
    void addNote(std::string_view text);
};

/// An edit with its numbers frozen. Applying it writes exactly these, or nothing.
struct Plan {
    std::string action; ///< "reset to earliest", "undo of edit 7"
    StoreSpec store;
    std::string clusterId;
    ByName<std::string> topicIds;
    std::vector<PlanRow> rows; ///< Sorted by key.
    std::vector<std::string> warnings;
    std::optional<std::int64_t> undoes;
    std::string saved; ///< Says where the skipped records were saved.

    std::vector<OffsetKey> keys() const;
    std::vector<Change> changes() const;
    std::set<std::string> groups() const;
    std::set<std::string, std::less<>> topics() const;
    /// What production needs typed: the groups, or the topics where there are none.
    std::set<std::string> namesToConfirm() const;
    /// "3 partitions: 120 offsets skipped, 40 read again"
    std::string effect() const;
};

/// Whether `stored` is what the change leaves behind.
bool isResultOf(const Stored& stored, const Change& change);

} // namespace tidemark
