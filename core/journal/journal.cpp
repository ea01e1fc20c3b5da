#include "core/journal/journal.h"

#include "core/platform/platform.h"
#include "core/settings/folders.h"
#include "core/sql/database.h"
#include "core/text/words.h"

#include <QDateTime>
#include <QFileInfo>
#include <QSysInfo>

namespace tidemark {
namespace {

constexpr std::array statusNames{"running", "applied", "partial", "failed", "unknown", "interrupted"};

// Released journals must open for ever: add a step, and never change one.
const std::vector<std::vector<const char*>> journalSchema{{
                                                              R"(CREATE TABLE edits (
        id INTEGER PRIMARY KEY AUTOINCREMENT, at_ms INTEGER NOT NULL, who TEXT, profile TEXT, cluster_id TEXT,
        bootstrap TEXT, store TEXT, action TEXT, reason TEXT, undoes INTEGER, status TEXT NOT NULL,
        groups TEXT, partitions INTEGER NOT NULL))",
                                                              R"(CREATE TABLE changes (
        edit INTEGER NOT NULL REFERENCES edits, position INTEGER NOT NULL, group_name BLOB, topic TEXT,
        partition INTEGER, topic_id TEXT, before INTEGER, before_bytes BLOB, before_version INTEGER,
        before_error TEXT, after INTEGER, after_bytes BLOB, outcome TEXT NOT NULL, note TEXT,
        PRIMARY KEY (edit, position)) WITHOUT ROWID)",
                                                          },
                                                          {
                                                              R"(CREATE TABLE replay_ranges (
        identity TEXT NOT NULL, edit INTEGER NOT NULL REFERENCES edits, topic TEXT, partition INTEGER,
        next INTEGER, until INTEGER, not_before_ms INTEGER, before_ms INTEGER))",
                                                          }};

std::string lockPath(std::int64_t id)
{
    return fmt::format("{}/edit-{}.lock", dataFolder(), id);
}

QVariant sqlNumber(std::optional<std::int64_t> number)
{
    return number ? QVariant(qint64(*number)) : QVariant();
}

std::optional<std::int64_t> numberFrom(const QVariant& value)
{
    return value.isNull() ? std::nullopt : std::optional<std::int64_t>(value.toLongLong());
}

std::string textFrom(const QVariant& value)
{
    return value.toByteArray().toStdString();
}

} // namespace

std::string_view nameOf(EditStatus status)
{
    return statusNames.at(static_cast<std::size_t>(status));
}

std::string_view nameOf(Outcome outcome)
{
    constexpr std::array names{"applied", "conflict", "refused", "unknown"};
    return names.at(static_cast<std::size_t>(outcome));
}

EditStatus statusOf(std::span<const WriteResult> results)
{
    const auto applied = std::ranges::count(results, Outcome::Applied, &WriteResult::outcome);
    if (applied > 0)
        return applied == std::ssize(results) ? EditStatus::Applied : EditStatus::Partial;
    return std::ranges::count(results, Outcome::Unknown, &WriteResult::outcome) > 0 ? EditStatus::Unknown
                                                                                    : EditStatus::Failed;
}

std::string Journal::path()
{
    return dataFolder() + "/journal.sqlite";
}

bool Journal::changedSince(Timestamp time)
{
    const QFileInfo file(qt(path()));
    return file.exists() && file.lastModified().toMSecsSinceEpoch() >= sqlTime(time);
}

Result<std::shared_ptr<Journal>> Journal::open()
{
    TRY(makePrivateFolder(dataFolder()));
    auto database = Database::open(path(), journalSchema);
    if (!database)
        return within("Cannot open the journal", database.error());
    return std::make_shared<Journal>(std::move(*database));
}

Journal::Journal(std::unique_ptr<Database> database) : m_database(std::move(database)) {}

Journal::~Journal() = default;

Result<Journal::Running> Journal::begin(const JournalEntry& entry, std::span<const Change> changes,
                                        const ByName<std::string>& topicIds)
{
    std::set<std::string> names;
    for (const auto& change : changes)
        names.insert(printable(change.key.group.empty() ? change.key.topic : change.key.group));
    Running running;
    const auto record = [&]() -> Result<> {
        TRY(m_database->run("INSERT INTO edits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'running', ?, ?)",
                            {sqlTime(wallClock()),
                             qt(platform::userName()) + '@' + QSysInfo::machineHostName(), qt(entry.profile),
                             qt(entry.clusterId), qt(entry.bootstrap), qt(entry.store), qt(entry.action),
                             qt(entry.reason), sqlNumber(entry.undoes),
                             qt(names.empty() ? entry.groups : someOf({names.begin(), names.end()})),
                             sqlNumber(std::ssize(changes))}));
        running.id = TRY(m_database->run("SELECT last_insert_rowid()")).at(0).at(0).toLongLong();
        // Locked before anyone can see the entry.
        running.lock = platform::tryLock(lockPath(running.id));
        if (!running.lock)
            return fail(Error::Kind::Failed, "cannot lock {}", lockPath(running.id));
        return m_database->runMany(
            "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'pending', NULL)",
            changes.size(), [&](std::size_t index) {
                const auto& [key, before, after, restore] = changes[index];
                const auto id = topicIds.find(key.topic);
                return Database::Row{sqlNumber(running.id),
                                     sqlNumber(index),
                                     QByteArray::fromStdString(key.group),
                                     qt(key.topic),
                                     key.partition,
                                     id == topicIds.end() ? QVariant() : qt(id->second),
                                     sqlNumber(before.offset),
                                     QByteArray::fromStdString(before.bytes),
                                     before.version,
                                     qt(before.error),
                                     sqlNumber(after),
                                     restore && !restore->error.empty()
                                         ? QByteArray("=" + QByteArray::fromStdString(restore->bytes))
                                         : QVariant()};
            });
    };
    if (const auto recorded = m_database->transaction(record); !recorded)
        return within("Nothing was written, because the journal could not be", recorded.error());
    return running;
}

Result<> Journal::finish(std::int64_t id, EditStatus status, std::span<const WriteResult> results)
{
    return m_database->transaction([&]() -> Result<> {
        TRY(m_database->run("UPDATE edits SET status = ?, at_ms = ? WHERE id = ?",
                            {qt(nameOf(status)), sqlTime(wallClock()), sqlNumber(id)}));
        return m_database->runMany("UPDATE changes SET outcome = ?, note = ? WHERE edit = ? AND position = ?",
                                   results.size(), [&](std::size_t index) {
                                       return Database::Row{qt(nameOf(results[index].outcome)),
                                                            qt(results[index].reason), sqlNumber(id),
                                                            sqlNumber(index)};
                                   });
    });
}

Result<> Journal::label(std::int64_t id, std::span<const std::string_view> labels)
{
    const auto note = "found on reading again after the interruption";
    return m_database->transaction([&] {
        return m_database->runMany("UPDATE changes SET outcome = ?, note = ? WHERE edit = ? AND position = ? "
                                   "AND outcome = 'pending'",
                                   labels.size(), [&](std::size_t index) {
                                       return Database::Row{qt(labels[index]), note, sqlNumber(id),
                                                            sqlNumber(index)};
                                   });
    });
}

Result<> Journal::saveReplay(const std::string& identity, const ReplayProgress& progress)
{
    const auto time = [](std::optional<Timestamp> bound) {
        return bound ? QVariant(sqlTime(*bound)) : QVariant();
    };
    return m_database->transaction([&]() -> Result<> {
        TRY(m_database->run("DELETE FROM replay_ranges WHERE identity = ?", {qt(identity)}));
        return m_database->runMany(
            "INSERT INTO replay_ranges VALUES (?, ?, ?, ?, ?, ?, ?, ?)", progress.left.size(),
            [&](std::size_t index) {
                const auto& [partition, from, until] = progress.left[index];
                return Database::Row{
                    qt(identity),    sqlNumber(progress.id), qt(partition.topic),      partition.partition,
                    sqlNumber(from), sqlNumber(until),       time(progress.notBefore), time(progress.before)};
            });
    });
}

Result<std::optional<ReplayProgress>> Journal::unfinishedReplay(const std::string& identity)
{
    const auto rows = TRY(m_database->run("SELECT * FROM replay_ranges WHERE identity = ?", {qt(identity)}));
    const auto status = rows.empty() ? EditStatus::Applied : TRY(entry(rows[0][1].toLongLong())).status;
    if (status == EditStatus::Applied)
        return std::nullopt;
    const auto time = [](const QVariant& value) {
        return value.isNull() ? std::nullopt : std::optional(Timestamp(Millis(value.toLongLong())));
    };
    ReplayProgress progress{rows[0][1].toLongLong(), {}, time(rows[0][6]), time(rows[0][7])};
    if (status == EditStatus::Running)
        return fail(Error::Kind::Busy, "The same replay is running now, as entry {} of the journal",
                    progress.id);
    for (const auto& row : rows)
        progress.left.push_back(
            {{textFrom(row[2]), row[3].toInt()}, row[4].toLongLong(), row[5].toLongLong()});
    return progress;
}

Result<> Journal::markInterrupted()
{
    for (const auto& row : TRY(m_database->run("SELECT id FROM edits WHERE status = 'running'"))) {
        // An edit that finishes meanwhile is no longer 'running' by the time its lock is free.
        if (const auto lock = platform::tryLock(lockPath(row[0].toLongLong())))
            TRY(m_database->run("UPDATE edits SET status = 'interrupted' WHERE id = ? AND status = 'running'",
                                {row[0]}));
    }
    return {};
}

Result<std::vector<JournalEntry>> Journal::entries(const JournalFilter& filter)
{
    TRY(markInterrupted());
    const auto cluster = filter.clusterId.empty() ? QVariant() : qt(filter.clusterId);
    std::vector<JournalEntry> entries;
    for (const auto& row : TRY(m_database->run(
             "SELECT * FROM edits WHERE id = coalesce(?, id) AND cluster_id IS coalesce(?, cluster_id) AND "
             "at_ms >= ? AND (? OR EXISTS (SELECT 1 FROM changes WHERE edit = id AND group_name IS ? AND "
             "topic = coalesce(?, topic) AND partition = coalesce(?, partition))) "
             "ORDER BY id DESC LIMIT ?",
             {sqlNumber(filter.id), cluster, sqlTime(filter.after), !filter.group,
              QByteArray::fromStdString(filter.group.value_or("")),
              filter.topic ? qt(*filter.topic) : QVariant(), sqlNumber(filter.partition),
              sqlNumber(filter.limit)}))) {
        const auto status = std::ranges::find(statusNames, textFrom(row[10]));
        entries.push_back({row[0].toLongLong(), Timestamp(Millis(row[1].toLongLong())), textFrom(row[2]),
                           textFrom(row[3]), textFrom(row[4]), textFrom(row[5]), textFrom(row[6]),
                           textFrom(row[7]), textFrom(row[8]), numberFrom(row[9]),
                           status == statusNames.end()
                               ? EditStatus::Unknown
                               : static_cast<EditStatus>(status - statusNames.begin()),
                           textFrom(row[11]), row[12].toLongLong()});
    }
    return entries;
}

Result<JournalEntry> Journal::entry(std::int64_t id)
{
    const auto found = TRY(entries({.id = id}));
    if (found.empty())
        return fail(Error::Kind::Failed, "The journal has no edit {}", id);
    return found.front();
}

Result<std::vector<JournalRow>> Journal::rows(std::int64_t id)
{
    std::vector<JournalRow> rows;
    for (const auto& row :
         TRY(m_database->run("SELECT * FROM changes WHERE edit = ? ORDER BY position", {sqlNumber(id)}))) {
        Change change{{textFrom(row[2]), textFrom(row[3]), row[4].toInt()},
                      {numberFrom(row[6]), textFrom(row[7]), row[8].toInt(), textFrom(row[9]), true},
                      numberFrom(row[10])};
        if (!row[11].isNull())
            change.restore = {.bytes = textFrom(row[11]).substr(1),
                              .error = "the value is not an offset",
                              .replaceable = true};
        rows.push_back({std::move(change), textFrom(row[5]), textFrom(row[12]), textFrom(row[13])});
    }
    return rows;
}

} // namespace tidemark
