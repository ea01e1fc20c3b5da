#pragma once

#include "core/stores/store_spec.h"

#include <QSqlDatabase>
#include <QSqlQuery>

#include <atomic>

namespace tidemark {

/// A connection to the user's database, for the length of one piece of work.
class SqlConnection {
public:
    enum class Access { Read, Write, Create };
    using Work = std::function<Result<>(SqlConnection&)>;
    struct Failure {
        Error error;
        bool mayHaveCommitted = false;
    };

    /// Qt's drivers cannot be interrupted, so `work` runs on a thread that is abandoned if the server falls
    /// silent. It must own all it uses. An abandoned thread sends nothing more.
    static std::optional<Failure> use(const StoreSpec& spec, Access access, const Wait& wait, Work work);

    /// The same, for work that gives a value.
    template <class T>
    static Result<T> ask(const StoreSpec& spec, Access access, const Wait& wait,
                         const std::function<Result<T>(SqlConnection&)>& work)
    {
        const auto answer = std::make_shared<T>();
        const auto failure = use(spec, access, wait, [answer, work](SqlConnection& sql) -> Result<> {
            *answer = TRY(work(sql));
            return {};
        });
        return failure ? Result<T>(std::unexpected(failure->error)) : std::move(*answer);
    }

    SqlDialect dialect() const { return m_dialect; }
    /// Gives the number of rows that the statement matched.
    Result<int> run(const std::string& statement, const std::function<void(const QSqlQuery&)>& onRow = {});
    Result<std::vector<std::string>> columnsOf(const std::string& table);
    struct Traits {
        std::string type; ///< As the database spells it, in lower case.
        bool computed = false;
    };
    Result<ByName<Traits>> traitsOf(const std::string& table);
    std::vector<std::string> tables() const;
    /// Fails for a MySQL table that would keep half a transaction.
    Result<> requireRollback(const std::string& table);
    Result<> begin();
    Result<> commit();

    /// A table, with its schema or without, or a column.
    std::string name(std::string_view identifier) const;
    std::string literal(std::string_view text) const;

private:
    enum class Stage { Working, Committing, Abandoned };
    struct Shared {
        std::atomic<Stage> stage = Stage::Working;
        std::atomic<Clock::time_point> lastHeard = Clock::now();
    };

    Result<> open(const StoreSpec& spec, const std::string& dialled, Access access, Millis timeout);
    Result<QSqlQuery> execute(const std::string& statement);

    SqlDialect m_dialect = SqlDialect::Sqlite;
    QSqlDatabase m_database;
    std::shared_ptr<Shared> m_shared;
};

} // namespace tidemark
