#include "core/stores/sql/sql_store.h"

#include "core/stores/sql/offsets_table.h"
#include "core/text/words.h"

namespace tidemark {

Result<Reading> SqlStore::read(const Selector& selector, ClusterView& view)
{
    const auto work = [spec = spec(), selector](SqlConnection& sql) -> Result<Reading> {
        std::int64_t strays = 0;
        auto reading = readingOf(
            TRY(TRY(OffsetsTable::open(sql, spec)).read(selector, OffsetsTable::Depth::Offsets, &strays)),
            selector);
        if (strays > 0)
            reading.problems.push_back(
                {Error::Kind::Failed,
                 fmt::format("{}: {} has {} whose group, topic or partition cannot be read", spec.place(),
                             spec.table.name, counted(strays, "row"))});
        return reading;
    };
    return SqlConnection::ask<Reading>(spec(), SqlConnection::Access::Read, view.wait(), work);
}

Result<std::vector<Stored>> SqlStore::fetch(std::span<const OffsetKey> keys, ClusterView& view)
{
    for (const auto& key : keys)
        TRY(spec().admit(key));
    const auto work = [spec = spec(),
                       selector = selectorOf(keys)](SqlConnection& sql) -> Result<OffsetsTable::Rows> {
        return TRY(OffsetsTable::open(sql, spec)).read(selector, OffsetsTable::Depth::WholeRows);
    };
    if (keys.empty())
        return {};
    return storedAt(
        TRY(SqlConnection::ask<OffsetsTable::Rows>(spec(), SqlConnection::Access::Read, view.wait(), work)),
        keys);
}

std::vector<WriteResult> SqlStore::write(std::span<const Change> changes, ClusterView& view)
{
    return writeWith({}, changes, view.wait());
}

std::vector<WriteResult> SqlStore::writeWith(const Staged& staged, std::span<const Change> changes,
                                             const Wait& wait) const
{
    const auto moved = std::make_shared<std::optional<std::size_t>>();
    const auto work = [spec = spec(), staged, moved,
                       own = std::vector(changes.begin(), changes.end())](SqlConnection& sql) -> Result<> {
        TRY(sql.requireRollback(spec.table.name));
        TRY(sql.begin());
        if (!own.empty())
            *moved = TRY(TRY(OffsetsTable::open(sql, spec)).write(own));
        if (*moved)
            return {};
        if (staged)
            TRY(staged(sql));
        return sql.commit();
    };
    const auto count = std::max<std::size_t>(changes.size(), 1);
    if (const auto failure = SqlConnection::use(spec(), SqlConnection::Access::Write, wait, work))
        return {count,
                {failure->mayHaveCommitted ? Outcome::Unknown : Outcome::Refused, failure->error.message,
                 failure->error.kind != Error::Kind::Unreachable}};
    return *moved ? conflictAt(**moved, count) : std::vector<WriteResult>(count, {Outcome::Applied});
}

Result<std::string> SqlStore::locate(const OffsetKey& key) const
{
    TRY(spec().admit(key));
    return fmt::format("{} row ({}{}{}, {})", spec().table.name, printable(key.group),
                       key.group.empty() ? "" : ", ", key.topic, key.partition);
}

} // namespace tidemark
