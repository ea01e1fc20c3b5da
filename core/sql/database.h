#pragma once

#include "core/model/wait.h"

#include <QVariant>

#include <functional>
#include <memory>
#include <span>

namespace tidemark {

inline qint64 sqlTime(Timestamp time)
{
    return millisOf(time);
}

/// A local SQLite file that several processes can use at once. For the thread that opened it.
class Database {
public:
    using Row = QVariantList;
    /// A power cut can take the last commits of a relaxed file, but does not damage it.
    enum class Durability { Full, Relaxed };

    /// `schema[n]` holds the statements that take version n to n + 1. A newer file is refused.
    static Result<std::unique_ptr<Database>> open(const std::string& path,
                                                  std::span<const std::vector<const char*>> schema,
                                                  Durability durability = Durability::Full);
    explicit Database(std::string path);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    ~Database();

    Result<std::vector<Row>> run(const QString& statement, const Row& values = {});
    /// Runs one statement for each of `count` rows.
    Result<> runMany(const QString& statement, std::size_t count,
                     const std::function<Row(std::size_t)>& values);
    /// With full durability, it is on disk when this returns.
    Result<> transaction(const std::function<Result<>()>& work);

private:
    std::string m_path;
    QString m_connection;
};

} // namespace tidemark
