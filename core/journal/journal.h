#pragma once

#include "core/model/change.h"
#include "core/model/record.h"

#include <memory>
#include <span>

namespace tidemark {

class Database;

enum class EditStatus { Running, Applied, Partial, Failed, Unknown, Interrupted };

std::string_view nameOf(EditStatus status);
std::string_view nameOf(Outcome outcome);
EditStatus statusOf(std::span<const WriteResult> results);

struct JournalEntry {
    std::int64_t id = 0;
    Timestamp at;    ///< When it finished, or else when it began.
    std::string who; ///< user@host
    std::string profile;
    std::string clusterId;
    std::string bootstrap;
    std::string store;
    std::string action;
    std::string reason;
    std::optional<std::int64_t> undoes;
    EditStatus status = EditStatus::Running;
    std::string groups; ///< Their names, or the topics' where there are none, for a list.
    std::int64_t partitions = 0;

    bool undoable() const
    {
        return partitions > 0 && status != EditStatus::Running && status != EditStatus::Failed;
    }
};

struct JournalRow {
    Change change;
    std::string topicId;
    std::string outcome; ///< An Outcome's name; after an interruption old, new or unknown; else pending.
    std::string note;

    bool pending() const { return outcome == "pending"; }
    bool mayBeWritten() const { return outcome != "refused" && outcome != "conflict" && outcome != "old"; }
};

/// What is left of a replay.
struct ReplayProgress {
    std::int64_t id = 0;
    std::vector<Range> left;
    std::optional<Timestamp> notBefore, before; ///< As they were frozen.
};

struct JournalFilter {
    std::optional<std::int64_t> id;
    std::string clusterId;
    std::optional<std::string> group;     ///< Only edits that touched it.
    std::optional<std::string> topic;     ///< With `group`: in this topic,
    std::optional<PartitionId> partition; ///< and this partition.
    Timestamp after;
    std::int64_t limit = -1;
};

/// Every edit made by this user on this machine, in SQLite. For the thread that opened it.
class Journal {
public:
    /// While one of these lives, its entry is running. Without it, an unfinished entry was interrupted.
    struct Running {
        std::int64_t id = 0;
        std::shared_ptr<void> lock;
    };

    static std::string path();
    static bool changedSince(Timestamp time);
    static Result<std::shared_ptr<Journal>> open();
    explicit Journal(std::unique_ptr<Database> database);
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    ~Journal();

    /// The intent is on disk when this returns.
    Result<Running> begin(const JournalEntry& entry, std::span<const Change> changes,
                          const ByName<std::string>& topicIds);
    Result<> finish(std::int64_t id, EditStatus status, std::span<const WriteResult> results);
    /// Records what an interrupted entry's partitions were found to hold.
    Result<> label(std::int64_t id, std::span<const std::string_view> labels);

    Result<> saveReplay(const std::string& identity, const ReplayProgress& progress);
    /// Fails if such a replay is running now.
    Result<std::optional<ReplayProgress>> unfinishedReplay(const std::string& identity);

    /// Newest first.
    Result<std::vector<JournalEntry>> entries(const JournalFilter& filter);
    Result<JournalEntry> entry(std::int64_t id);
    Result<std::vector<JournalRow>> rows(std::int64_t id);

private:
    Result<> markInterrupted();

    std::unique_ptr<Database> m_database;
};

} // namespace tidemark
