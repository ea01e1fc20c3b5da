#include "core/stores/sql/sql_connection.h"

#include "core/text/words.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSqlDriver>
#include <QSqlError>
#include <QSqlField>
#include <QSqlRecord>
#include <QUuid>

#include "core/access/jump_host.h"
#include <future>

namespace tidemark {

static std::unexpected<Error> sqlError(SqlDialect dialect, const QSqlError& error)
{
    // Lost connections, shutdowns, deadlocks and busy locks, by dialect.
    static const std::array passing{QRegularExpression("^(5|6|261|517)$"),
                                    QRegularExpression("^(|08.*|40.*|55P03|57.*)$"),
                                    QRegularExpression("^(20\\d\\d|1040|1053|1205|1213|1927)$")};
    static const QRegularExpression denied("password|authentication|denied|pg_hba|certificate"),
        absent("does not exist|Unknown database");
    const auto text =
        (error.databaseText().isEmpty() ? error.text() : error.databaseText()).section('\n', 0, 0);
    const bool mayPass =
        passing.at(static_cast<std::size_t>(dialect)).match(error.nativeErrorCode()).hasMatch();
    const auto kind = text.contains(denied)               ? Error::Kind::Denied
                      : mayPass && !text.contains(absent) ? Error::Kind::Unreachable
                                                          : Error::Kind::Failed;
    return fail(kind, "{}", printable(text.simplified().toStdString()));
}

static QString postgreSqlOptions(const StoreSpec& spec, qint64 seconds)
{
    const auto quoted = [](const std::string& text) {
        return "'" + qt(text).replace('\\', "\\\\").replace('\'', "\\'") + "'";
    };
    auto options = QString("application_name=tidemark connect_timeout=%1").arg(seconds);
    if (!spec.caFile.empty())
        options += " sslrootcert=" + quoted(spec.caFile);
    if (!spec.caFile.empty() || !spec.table.sslMode.empty())
        options += " sslmode=" + quoted(spec.table.sslMode.empty() ? "verify-full" : spec.table.sslMode);
    return options;
}

Result<> SqlConnection::open(const StoreSpec& spec, const std::string& dialled, Access access, Millis timeout)
{
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(timeout).count() + 1;
    if (m_dialect == SqlDialect::Sqlite) {
        if (access != Access::Create && !QFileInfo(qt(spec.path)).isFile())
            return fail(Error::Kind::Failed, "there is no such file");
        m_database.setDatabaseName(qt(spec.path));
        m_database.setConnectOptions(QString("QSQLITE_BUSY_TIMEOUT=%1").arg(timeout.count() * 3 / 4));
    } else {
        const auto [host, port] = splitAddress(dialled);
        // libpq dials hostaddr, and checks the certificate against the name.
        m_database.setHostName(
            qt(m_dialect == SqlDialect::PostgreSql ? splitAddress(spec.servers).first : host));
        m_database.setPort(port);
        m_database.setDatabaseName(qt(spec.path).mid(1));
        m_database.setConnectOptions(m_dialect == SqlDialect::PostgreSql
                                         ? postgreSqlOptions(spec, seconds) +
                                               (spec.jump ? " hostaddr=" + qt(host) : "")
                                         : QString("CLIENT_FOUND_ROWS=1;MYSQL_OPT_"
                                                   "CONNECT_TIMEOUT=%1;MYSQL_OPT_READ_TIMEOUT=%1")
                                               .arg(seconds));
        // To MySQL's client, localhost means a socket file, whatever the port.
        if (m_dialect == SqlDialect::MySql && host == "localhost")
            m_database.setHostName("127.0.0.1");
    }
    if (!m_database.open(qt(spec.user), qt(TRY(spec.secret()))))
        return sqlError(m_dialect, m_database.lastError());
    // A read-only handle could not roll back the journal of a job that has crashed, and so could not read.
    if (m_dialect == SqlDialect::Sqlite && access == Access::Read)
        TRY(run("PRAGMA query_only = ON"));
    return {};
}

std::optional<SqlConnection::Failure> SqlConnection::use(const StoreSpec& spec, Access access,
                                                         const Wait& wait, Work work)
{
    const auto dialled = addressToDial(spec.servers.empty() ? nullptr : spec.jump, spec.servers, wait);
    if (!dialled)
        return Failure{within(spec.place(), dialled.error()).error()};
    const auto shared = std::make_shared<Shared>();
    std::packaged_task<Result<>()> task([=, work = std::move(work), timeout = wait.timeout]() -> Result<> {
        const auto* driver =
            std::array{"QSQLITE", "QPSQL", "QMYSQL"}.at(static_cast<std::size_t>(spec.table.dialect));
        if (!QSqlDatabase::isDriverAvailable(driver))
            return fail(Error::Kind::Failed, "Qt's {} driver is not installed", driver);
        const auto name = QUuid::createUuid().toString();
        const auto remove = qScopeGuard([&] { QSqlDatabase::removeDatabase(name); });
        SqlConnection connection;
        connection.m_dialect = spec.table.dialect;
        connection.m_shared = shared;
        connection.m_database = QSqlDatabase::addDatabase(driver, name);
        TRY(connection.open(spec, *dialled, access, timeout));
        return work(connection);
    });
    auto outcome = task.get_future();
    std::thread worker(std::move(task));
    const auto finish = [&]() -> Result<> {
        while (outcome.wait_for(20ms) != std::future_status::ready) {
            if (wait.stopped())
                return cancelled();
            if (since(shared->lastHeard) > wait.timeout)
                return fail(Error::Kind::Unreachable, "no answer within {}", spoken(wait.timeout));
        }
        return outcome.get();
    };
    const auto result = finish();
    // A driver's call cannot be interrupted, so one that has not returned is left behind.
    outcome.valid() ? worker.detach() : worker.join();
    if (result)
        return std::nullopt;
    return Failure{within(spec.place(), result.error()).error(),
                   shared->stage.exchange(Stage::Abandoned) == Stage::Committing};
}

Result<QSqlQuery> SqlConnection::execute(const std::string& statement)
{
    if (m_shared->stage == Stage::Abandoned)
        return cancelled();
    m_shared->lastHeard = Clock::now();
    QSqlQuery query(m_database);
    query.setForwardOnly(true);
    if (!query.exec(qt(statement)))
        return sqlError(m_dialect, query.lastError());
    return query;
}

Result<int> SqlConnection::run(const std::string& statement,
                               const std::function<void(const QSqlQuery&)>& onRow)
{
    auto query = TRY(execute(statement));
    while (onRow && query.next()) {
        m_shared->lastHeard = Clock::now();
        onRow(query);
    }
    if (query.lastError().isValid())
        return sqlError(m_dialect, query.lastError());
    return query.numRowsAffected();
}

Result<std::vector<std::string>> SqlConnection::columnsOf(const std::string& table)
{
    const auto record = TRY(execute(fmt::format("SELECT * FROM {} WHERE 1 = 0", name(table)))).record();
    std::vector<std::string> columns(record.count());
    for (int index = 0; index < record.count(); ++index)
        columns[index] = record.fieldName(index).toStdString();
    return columns;
}

Result<ByName<SqlConnection::Traits>> SqlConnection::traitsOf(const std::string& table)
{
    const std::array statements{fmt::format("SELECT name, type, hidden > 1 FROM pragma_table_xinfo({})",
                                            literal(split(table, '.').back())),
                                fmt::format("SELECT attname, format_type(atttypid, NULL), attgenerated <> '' "
                                            "FROM pg_attribute WHERE attrelid = {}::regclass",
                                            literal(name(table))),
                                "SHOW COLUMNS FROM " + name(table)};
    ByName<Traits> traits;
    TRY(run(statements.at(static_cast<std::size_t>(m_dialect)), [&](const QSqlQuery& row) {
        traits[row.value(0).toString().toStdString()] = {row.value(1).toString().toLower().toStdString(),
                                                         m_dialect == SqlDialect::MySql
                                                             ? row.value(5).toString().contains(" GENERATED")
                                                             : row.value(2).toBool()};
    }));
    return traits;
}

std::vector<std::string> SqlConnection::tables() const
{
    std::vector<std::string> names;
    for (const auto& table : m_database.tables())
        names.push_back(table.toStdString());
    return names;
}

Result<> SqlConnection::requireRollback(const std::string& table)
{
    if (m_dialect != SqlDialect::MySql)
        return {};
    const auto parts = split(table, '.');
    std::string engine;
    TRY(run(fmt::format(
                "SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine) "
                "WHERE table_schema = {} AND table_name = {} AND transactions <> 'YES'",
                parts.size() > 1 ? literal(parts.front()) : "DATABASE()", literal(parts.back())),
            [&](const QSqlQuery& row) { engine = row.value(0).toString().toStdString(); }));
    if (!engine.empty())
        return fail(Error::Kind::Refused, "{} uses {}, which has no transactions; convert it to InnoDB",
                    table, engine);
    return {};
}

Result<> SqlConnection::begin()
{
    // Strict, so that nothing is cut short in silence; repeatable, so that a missing row is locked too.
    if (m_dialect == SqlDialect::MySql) {
        TRY(run("SET SESSION sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_ALL_TABLES')"));
        TRY(run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"));
    }
    TRY(run(m_dialect == SqlDialect::Sqlite ? "BEGIN IMMEDIATE" : "BEGIN"));
    return {};
}

Result<> SqlConnection::commit()
{
    if (auto working = Stage::Working; !m_shared->stage.compare_exchange_strong(working, Stage::Committing))
        return cancelled();
    TRY(run("COMMIT"));
    return {};
}

std::string SqlConnection::name(std::string_view identifier) const
{
    const QString quote = m_dialect == SqlDialect::MySql ? "`" : "\"";
    return (quote + qt(identifier).replace(quote, quote + quote).replace('.', quote + '.' + quote) + quote)
        .toStdString();
}

std::string SqlConnection::literal(std::string_view text) const
{
    QSqlField field({}, QMetaType::fromType<QString>());
    field.setValue(text.empty() ? QString("") : qt(text));
    return m_database.driver()->formatValue(field).toStdString();
}

} // namespace tidemark
