#pragma once

#include "core/history/history.h"
#include "core/journal/journal.h"
#include "core/lag/offsets_report.h"

namespace tidemark {

/// What the history and the journal know of a group, one of its topics, or one partition.
struct GroupStory {
    Chart chart;
    bool ofWholeTopic = false;       ///< A large store keeps no history for single partitions.
    std::vector<JournalEntry> edits; ///< Newest first.

    static Result<GroupStory> load(const RowPath& path, const std::string& clusterId);
};

} // namespace tidemark
