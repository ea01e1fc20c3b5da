#include "core/sql/database.h"

#include "core/text/words.h"

#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>
#include <QUuid>

#include <ranges>

namespace tidemark {

static std::unexpected<Error> sqlFailure(const std::string& path, const QSqlError& error)
{
    return fail(Error::Kind::Failed, "{}: {}", path,
                (error.databaseText().isEmpty() ? error.text() : error.databaseText()).toStdString());
}

Database::Database(std::string path) : m_path(std::move(path)), m_connection(QUuid::createUuid().toString())
{
}

Database::~Database()
{
    QSqlDatabase::removeDatabase(m_connection);
}

Result<std::unique_ptr<Database>> Database::open(const std::string& path,
                                                 std::span<const std::vector<const char*>> schema,
                                                 Durability durability)
{
    auto database = std::make_unique<Database>(path);
    auto sql = QSqlDatabase::addDatabase("QSQLITE", database->m_connection);
    sql.setDatabaseName(qt(path));
    sql.setConnectOptions("QSQLITE_BUSY_TIMEOUT=10000");
    if (!sql.open())
        return sqlFailure(path, sql.lastError());
    // With the rollback journal, only EXTRA makes a commit outlast a power cut.
    TRY(database->run(durability == Durability::Full ? "PRAGMA synchronous = EXTRA"
                                                     : "PRAGMA synchronous = NORMAL"));
    if (durability == Durability::Relaxed)
        TRY(database->run("PRAGMA journal_mode = WAL"));
    const auto version = [&]() -> Result<std::size_t> {
        return TRY(database->run("PRAGMA user_version")).at(0).at(0).toUInt();
    };
    if (TRY(version()) > schema.size())
        return fail(Error::Kind::Failed, "{} was written by a newer Tidemark", path);
    if (TRY(version()) < schema.size()) {
        TRY(database->transaction([&]() -> Result<> {
            for (const auto* statement :
                 schema.subspan(std::min(TRY(version()), schema.size())) | std::views::join)
                TRY(database->run(statement));
            TRY(database->run(QString("PRAGMA user_version = %1").arg(schema.size())));
            return {};
        }));
    }
    return database;
}

Result<std::vector<Database::Row>> Database::run(const QString& statement, const Row& values)
{
    QSqlQuery query(QSqlDatabase::database(m_connection));
    query.setForwardOnly(true);
    const bool prepared = query.prepare(statement);
    for (const auto& value : values)
        query.addBindValue(value);
    if (!prepared || !query.exec())
        return sqlFailure(m_path, query.lastError());
    std::vector<Row> rows;
    for (const int columns = query.record().count(); query.next();) {
        auto& row = rows.emplace_back();
        for (int column = 0; column < columns; ++column)
            row << query.value(column);
    }
    if (query.lastError().isValid())
        return sqlFailure(m_path, query.lastError());
    return rows;
}

Result<> Database::runMany(const QString& statement, std::size_t count,
                           const std::function<Row(std::size_t)>& values)
{
    QSqlQuery query(QSqlDatabase::database(m_connection));
    bool worked = query.prepare(statement);
    for (std::size_t index = 0; worked && index < count; ++index) {
        for (int position = 0; const auto& value : values(index))
            query.bindValue(position++, value);
        worked = query.exec();
    }
    if (!worked)
        return sqlFailure(m_path, query.lastError());
    return {};
}

Result<> Database::transaction(const std::function<Result<>()>& work)
{
    TRY(run("BEGIN IMMEDIATE"));
    auto result = work();
    const auto ended = run(result ? "COMMIT" : "ROLLBACK");
    if (result && !ended) {
        std::ignore = run("ROLLBACK");
        return std::unexpected(ended.error());
    }
    return result;
}

} // namespace tidemark
