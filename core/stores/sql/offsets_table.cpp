#include "core/stores/sql/offsets_table.h"

#include "core/stores/cells/codec.h"
#include "core/stores/offset_store.h"
#include "core/text/words.h"

#include <QJsonDocument>
#include <QJsonObject>

#include "core/stores/sql/kept_rows.h"
#include <ranges>

namespace tidemark {

constexpr std::size_t rowsPerStatement = 500;

Result<std::string> OffsetsTable::findColumn(std::string_view role, const std::string& named,
                                             bool required) const
{
    const auto wanted = qt(named.empty() ? role : named);
    for (const auto sensitivity : {Qt::CaseSensitive, Qt::CaseInsensitive}) {
        for (const auto& column : m_columns) {
            if (qt(column).compare(wanted, sensitivity) == 0)
                return column;
        }
    }
    if (!required && named.empty())
        return "";
    return fail(Error::Kind::Usage, "{} has no column {}; set {}_column= to one of {}", m_spec->table.name,
                wanted.toStdString(), role, someOf(m_columns, 12));
}

Result<OffsetsTable> OffsetsTable::open(SqlConnection& sql, const StoreSpec& spec)
{
    OffsetsTable table(sql, spec);
    const auto& names = spec.table;
    table.m_columns = TRY(sql.columnsOf(names.name));
    table.m_topic = TRY(table.findColumn("topic", names.topicColumn, spec.layout.topic.empty()));
    table.m_partition = TRY(table.findColumn("partition", names.partitionColumn, !spec.layout.partition));
    table.m_offset = TRY(table.findColumn("offset", names.offsetColumn, true));
    if (spec.hasGroups())
        table.m_group = TRY(table.findColumn("group", names.groupColumn, false));
    // Read as one group's, the rows of several would be mixed up.
    for (const auto& column : table.m_columns) {
        if (table.m_group.empty() && qt(column).contains("group", Qt::CaseInsensitive))
            return fail(Error::Kind::Usage, "{} has a column for groups; add group_column={}", names.name,
                        printable(column));
    }
    return table;
}

std::string OffsetsTable::where(const Selector& selector) const
{
    std::string clause = "1 = 1";
    for (const auto& [column, names] :
         {std::tie(m_group, selector.groups), std::tie(m_topic, selector.topics)}) {
        const auto literals =
            names | std::views::transform([&](const auto& name) { return m_sql->literal(name); });
        if (!column.empty() && !names.empty())
            clause += fmt::format(" AND {} IN ({})", m_sql->name(column), fmt::join(literals, ", "));
    }
    return clause;
}

Result<OffsetsTable::Rows> OffsetsTable::read(const Selector& selector, Depth depth, std::int64_t* strays)
{
    const auto& layout = m_spec->layout;
    const auto columnOr = [&](const std::string& column, const std::string& constant) {
        return column.empty() ? m_sql->literal(constant) : m_sql->name(column);
    };
    std::vector selected{columnOr(m_group, layout.group), columnOr(m_topic, layout.topic),
                         columnOr(m_partition, fmt::to_string(layout.partition.value_or(0))),
                         m_sql->name(m_offset)};
    if (depth != Depth::Offsets)
        std::ranges::move(TRY(exactColumns(*m_sql, m_spec->table.name, m_columns)),
                          std::back_inserter(selected));

    Rows rows;
    const auto take = [&](const QSqlQuery& row) {
        const auto text = [&](int column) { return row.value(column).toByteArray().toStdString(); };
        const OffsetKey key{text(0), text(1), parseNumber<PartitionId>(text(2)).value_or(-1)};
        m_partitionIsText |= row.value(2).typeId() == QMetaType::QString;
        if (key.partition < 0 || !isTopicName(key.topic) || (key.group.empty() && !m_group.empty())) {
            if (strays)
                ++*strays;
            return;
        }
        Stored stored{.bytes = text(3), .replaceable = true};
        if (row.isNull(3))
            stored.error = "the value is NULL";
        else
            decodeOffset(layout, stored.bytes, stored);
        QJsonObject whole;
        for (int column = 4; column < std::ssize(selected); ++column)
            whole[qt(m_columns[column - 4])] = keptForm(row.value(column));
        if (!whole.isEmpty())
            stored.bytes = QJsonDocument(whole).toJson(QJsonDocument::Compact).toStdString();
        if (m_spec->admit(key) && !rows.try_emplace(key, std::move(stored)).second)
            rows[key] = {.error = "the table has several rows for this partition"};
    };
    const bool locks = depth == Depth::Locked && m_sql->dialect() != SqlDialect::Sqlite;
    TRY(m_sql->run(fmt::format("SELECT {} FROM {} WHERE {}{}", fmt::join(selected, ", "),
                               m_sql->name(m_spec->table.name), where(selector), locks ? " FOR UPDATE" : ""),
                   take));
    return rows;
}

std::string OffsetsTable::newValue(const Change& change, const std::string& column) const
{
    if (column == m_offset && change.offset)
        return encodeOffset(m_spec->layout, *change.offset);
    if (column == m_partition)
        return fmt::to_string(change.key.partition);
    if (column == m_group || column == m_topic)
        return m_sql->literal(column == m_group ? change.key.group : change.key.topic);
    return literalOf(*m_sql,
                     QJsonDocument::fromJson(QByteArray::fromStdString(change.restore->bytes))[qt(column)]);
}

/// The changes are of one group and topic, and all delete or all set.
Result<> OffsetsTable::update(std::span<const Change* const> changes)
{
    const auto& first = *changes.front();
    std::vector<std::string> partitions;
    std::string cases;
    for (const auto* change : changes) {
        const auto number = fmt::to_string(change->key.partition);
        partitions.push_back(m_partitionIsText ? m_sql->literal(number) : number);
        if (!first.deletes())
            cases += fmt::format(" WHEN {} THEN {}", partitions.back(), newValue(*change, m_offset));
    }
    const auto table = m_sql->name(m_spec->table.name), partition = m_sql->name(m_partition);
    auto statement = first.deletes()
                         ? "DELETE FROM " + table
                         : fmt::format("UPDATE {} SET {} = {}", table, m_sql->name(m_offset),
                                       changes.size() == 1 ? newValue(first, m_offset)
                                                           : fmt::format("CASE {}{} END", partition, cases));
    statement += " WHERE " + where({{first.key.group}, {first.key.topic}});
    if (!m_partition.empty())
        statement += fmt::format(" AND {} IN ({})", partition, fmt::join(partitions, ", "));
    // A column that ignores letter case would match another group's rows too.
    if (const auto matched = TRY(m_sql->run(statement)); matched != std::ssize(changes))
        return fail(Error::Kind::Refused,
                    "the statement for {} matched {} and not {}, so nothing was written", describe(first.key),
                    counted(matched, "row"), changes.size());
    return {};
}

/// The changes all put back whole rows, or none does.
Result<> OffsetsTable::insert(std::span<const Change* const> changes)
{
    auto columns =
        changes.front()->restore ? m_columns : std::vector{m_group, m_topic, m_partition, m_offset};
    auto traits =
        changes.front()->restore ? TRY(m_sql->traitsOf(m_spec->table.name)) : ByName<SqlConnection::Traits>();
    std::erase_if(columns,
                  [&](const std::string& column) { return column.empty() || traits[column].computed; });
    std::vector<std::string> rows;
    for (const auto* change : changes) {
        const auto value = [&](const std::string& column) { return newValue(*change, column); };
        rows.push_back(fmt::format("({})", fmt::join(columns | std::views::transform(value), ", ")));
    }
    const auto name = [&](const std::string& column) { return m_sql->name(column); };
    TRY(m_sql->run(fmt::format("INSERT INTO {} ({}) {} VALUES {}", name(m_spec->table.name),
                               fmt::join(columns | std::views::transform(name), ", "),
                               m_sql->dialect() == SqlDialect::PostgreSql ? "OVERRIDING SYSTEM VALUE" : "",
                               fmt::join(rows, ", "))));
    return {};
}

Result<std::optional<std::size_t>> OffsetsTable::write(std::span<const Change> changes)
{
    const auto keys = keysOf(changes);
    // PostgreSQL cannot lock a row that is not there yet, and the table may have no key.
    if (m_sql->dialect() == SqlDialect::PostgreSql &&
        std::ranges::any_of(changes, &Stored::absent, &Change::expected))
        TRY(m_sql->run(fmt::format("SELECT pg_advisory_xact_lock(hashtext({}))",
                                   m_sql->literal("tidemark " + m_spec->table.name))));
    const auto current = storedAt(TRY(read(selectorOf(keys), Depth::Locked)), keys);
    using Batch = std::tuple<bool, bool, std::string_view, std::string_view, std::size_t>;
    std::map<Batch, std::vector<const Change*>> batches;
    for (std::size_t index = 0; index < changes.size(); ++index) {
        const auto& change = changes[index];
        if (!sameValue(current[index], change.expected))
            return index;
        const bool inserts = current[index].absent();
        // Text that is put back cannot share a CASE with numbers.
        if (!inserts || !change.deletes())
            batches[{inserts, inserts ? change.restore.has_value() : change.deletes(), change.key.group,
                     change.key.topic,
                     change.offset || change.deletes() ? index / rowsPerStatement : changes.size() + index}]
                .push_back(&change);
    }
    for (const auto& [batch, members] : batches)
        TRY(std::get<0>(batch) ? insert(members) : update(members));
    return std::nullopt;
}

} // namespace tidemark
