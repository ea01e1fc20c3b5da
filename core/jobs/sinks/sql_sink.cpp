#include "core/expr/json_text.h"
#include "core/jobs/sink.h"
#include "core/stores/sql/sql_connection.h"
#include "core/stores/sql/sql_store.h"
#include "core/text/escape.h"
#include "core/text/words.h"

#include <QRegularExpression>

#include <cmath>
#include <ranges>

namespace tidemark {
namespace {

/// A value by its column's name in lower case. Null is left out.
struct SqlField {
    std::string column;
    std::string text;
    bool quoted = true;
};
using SqlRow = std::vector<SqlField>;

std::string lowered(std::string_view name)
{
    return qt(name).toLower().toStdString();
}

Result<> insertRows(SqlConnection& sql, const std::string& table, const std::vector<std::string>& columns,
                    const std::vector<SqlRow>& rows)
{
    constexpr std::size_t bytesPerStatement = 512 << 10;
    std::set<std::string_view> filled;
    for (const auto& field : rows | std::views::join)
        filled.insert(field.column);
    std::vector<std::string> names, keys;
    for (const auto& column : columns) {
        if (filled.contains(lowered(column))) {
            names.push_back(sql.name(column));
            keys.push_back(lowered(column));
        }
    }
    std::string statement;
    for (const auto& row : rows) {
        statement += statement.empty() ? fmt::format("INSERT INTO {} ({}) VALUES (", sql.name(table),
                                                     fmt::join(names, ", "))
                                       : ",(";
        for (const auto& key : keys) {
            const auto field = std::ranges::find(row, key, &SqlField::column);
            statement += field == row.end() ? "NULL" : field->quoted ? sql.literal(field->text) : field->text;
            statement += &key == &keys.back() ? ')' : ',';
        }
        if (statement.size() > bytesPerStatement || &row == &rows.back())
            TRY(sql.run(std::exchange(statement, {})));
    }
    return {};
}

struct Table {
    std::vector<std::string> columns;
    std::set<std::string> rounding; ///< Those that would drop a fraction in silence.
};

class SqlSink final : public Sink {
public:
    SqlSink(const StoreSpec& server, Ledger& ledger) : m_ledger(ledger), m_own(server)
    {
        if (ledger.store().spec().place() == server.place() && !ledger.dryRun())
            m_shared = static_cast<SqlStore*>(&ledger.store());
    }

    bool exactlyOnce() const override { return m_shared != nullptr; }
    std::string condition() const override
    {
        return m_shared ? "records and offsets share a transaction"
                        : "the offsets are not in this database, so " + Sink::condition();
    }

    Result<> open() override
    {
        const auto work = [table = m_own.spec().table.name](SqlConnection& sql) -> Result<Table> {
            if (const auto known = sql.columnsOf(table);
                !known && known.error().kind == Error::Kind::Failed) {
                const bool mySql = sql.dialect() == SqlDialect::MySql;
                const auto created = sql.run(
                    fmt::format("CREATE TABLE IF NOT EXISTS {0} (topic VARCHAR(249), {1} INTEGER, {2} "
                                "BIGINT, timestamp BIGINT, {3} {4}, "
                                "value {4}, headers {4}, key_base64 {4}, value_base64 {4}){5}",
                                sql.name(table), sql.name("partition"), sql.name("offset"), sql.name("key"),
                                mySql ? "LONGTEXT" : "TEXT", mySql ? " CHARACTER SET utf8mb4" : ""));
                if (!created && !sql.columnsOf(table)) // another runner may have been first
                    return std::unexpected(created.error());
            }
            TRY(sql.requireRollback(table));
            Table found{TRY(sql.columnsOf(table))};
            static const QRegularExpression whole(R"(^(tiny|small|medium|big)?int(eger)?\b)");
            for (const auto& [name, traits] : TRY(sql.traitsOf(table))) {
                if (sql.dialect() != SqlDialect::Sqlite && qt(traits.type).contains(whole))
                    found.rounding.insert(lowered(name));
            }
            return found;
        };
        m_table = TRY(SqlConnection::ask<Table>(m_own.spec(), SqlConnection::Access::Create,
                                                m_ledger.connection().wait, work));
        const auto names = m_table.columns | std::views::transform(lowered);
        m_known = {names.begin(), names.end()};
        return {};
    }

    void add(const Match& match) override
    {
        const auto record = match.decoded();
        auto& row = m_rows.emplace_back();
        std::set<std::string> selected;
        // A selected field comes before the record's own of that name.
        const auto put = [&](const std::string& column, std::string text, bool quoted, bool needed) {
            if (m_known.contains(column) && !selected.contains(column))
                row.push_back({column, std::move(text), quoted});
            else if (needed && !m_problem)
                m_problem = fmt::format("has no column {}, which {}:{} at offset {} needs", printable(column),
                                        record.topic, record.partition, record.offset);
        };
        const auto putBytes = [&](const std::string& column, std::string_view bytes, bool needed) {
            if (isUtf8(bytes) && !bytes.contains('\0'))
                put(column, std::string(bytes), true, needed);
            else
                put(column + "_base64", toBase64(bytes), true, needed || m_known.contains(column));
        };
        const bool keepsValue = m_known.contains("value");
        for (const auto& field :
             match.selected ? jsonChildren(*record.value, SIZE_MAX) : std::vector<JsonChild>()) {
            const auto column = lowered(field.name);
            if (field.container || field.json.starts_with('"'))
                putBytes(column, field.container ? field.json : jsonText(field.json), !keepsValue);
            else if (field.json != "null")
                put(column, field.json, false, !keepsValue);
            if (const auto number = qt(field.json).remove('"').toDouble();
                m_table.rounding.contains(column) && number != std::trunc(number) && !m_problem)
                m_problem = fmt::format("would round {} in its column {}, at offset {} of {}:{}", field.json,
                                        column, record.offset, record.topic, record.partition);
            selected.insert(column);
        }
        put("topic", std::string(record.topic), true, false);
        put("partition", fmt::to_string(record.partition), false, false);
        put("offset", fmt::to_string(record.offset), false, false);
        if (record.timestamp)
            put("timestamp", fmt::to_string(millisOf(*record.timestamp)), false, false);
        if (record.key)
            putBytes("key", *record.key, false);
        if (record.value)
            putBytes("value", *record.value, !match.selected);
        if (std::string headers; !record.headers.empty()) {
            appendJsonHeaders(headers, record.headers);
            put("headers", headers, true, false);
        }
        m_bytes += record.size();
    }

    bool full() const override { return m_rows.size() >= 10'000 || m_bytes >= fullBatchBytes; }
    void clear() override
    {
        m_rows.clear();
        m_bytes = 0;
        m_problem.reset();
    }

    Result<> commit(std::span<Change> changes) override
    {
        const auto& table = m_own.spec().table.name;
        if (m_problem)
            return fail(Error::Kind::Refused, "The table {} {}. Nothing of this batch was written", table,
                        *m_problem);
        const bool empty = m_rows.empty();
        const auto staged = [table, columns = m_table.columns,
                             rows = std::make_shared<std::vector<SqlRow>>(std::move(m_rows))](
                                SqlConnection& sql) { return insertRows(sql, table, columns, *rows); };
        const auto& wait = m_ledger.connection().wait;
        if (m_shared)
            return commitResult(m_shared->writeWith(staged, changes, wait));
        if (!empty)
            TRY(commitResult(m_own.writeWith(staged, {}, wait)));
        return m_ledger.commit(changes);
    }

private:
    Ledger& m_ledger;
    SqlStore m_own;
    SqlStore* m_shared = nullptr;
    Table m_table;
    std::set<std::string> m_known;
    std::vector<SqlRow> m_rows;
    std::size_t m_bytes = 0;
    std::optional<std::string> m_problem;
};

} // namespace

Result<std::unique_ptr<Sink>> sqlSink(const SinkSpec& spec, Ledger& ledger)
{
    const auto& store = ledger.store().spec();
    if (store.place() == spec.server.place() && lowered(store.table.name) == lowered(spec.target))
        return fail(Error::Kind::Usage, "The records need another table than the offsets");
    return std::make_unique<SqlSink>(spec.server, ledger);
}

} // namespace tidemark
