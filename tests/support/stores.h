#pragma once

#include "tests/support/cli.h"

namespace tidemark::test {

/// A store under test, with access through a client that is not ours.
struct TestStore {
    enum class Kind {
        Kafka,
        RedisString,
        RedisHash,
        RedisLast,
        RedisCluster,
        ZooKeeper,
        ZooKeeperJson,
        Sqlite,
        PostgreSql,
        MariaDb
    };
    Kind kind = Kind::Kafka;

    QString server() const;
    bool isSql() const { return kind >= Kind::Sqlite; }
    /// With `relayed`, through a relay that can cut the connection.
    QString text(bool relayed = false) const;
    /// `offsets` is indexed by partition; null skips one.
    void put(const QString& group, const QString& topic, const QJsonArray& offsets) const;
    /// "[10,null]"
    QByteArray get(const QString& group, const QString& topic, int partitions) const;
    QJsonObject putRequest(const QString& group, const QString& topic, int offset) const;
};

/// Through a client that is not ours: rows with " | " between them.
QString sql(const QString& server, const QString& statement);
QString sqlStore(const QString& server, const QString& options);

/// Adds the global test column "store", with a row for each kind.
void addStoreRows();
/// A name that no earlier test has used.
QString uniqueGroup();

} // namespace tidemark::test

Q_DECLARE_METATYPE(tidemark::test::TestStore)
