#include "tests/support/stores.h"
#include <QJsonDocument>

namespace tidemark::test {

QString TestStore::server() const
{
    return std::array{"kafka",     "redis",     "redis",  "redis",      "redis_cluster",
                      "zookeeper", "zookeeper", "sqlite", "postgresql", "mariadb"}
        .at(static_cast<std::size_t>(kind));
}

QString sql(const QString& server, const QString& statement)
{
    QStringList rows;
    for (const auto found = ask(server, "query", {statement}).toArray(); const auto& row : found)
        rows << row.toVariant().toStringList().join(' ');
    return rows.join(" | ");
}

QString sqlStore(const QString& server, const QString& options)
{
    qputenv("SQL_PASSWORD", "sql-s3cret");
    return ask(server, "url").toString() + '?' + options +
           (server == "sqlite" ? "" : "&password_env=SQL_PASSWORD");
}

static void createTableOnce(const TestStore& store)
{
    static std::set<QString> created;
    if (store.isSql() && created.insert(store.server()).second)
        sql(store.server(),
            R"(CREATE TABLE progress (job VARCHAR(99), topic VARCHAR(99), "partition" INT, until_offset BIGINT, )"
            R"(PRIMARY KEY (job, topic, "partition")))");
}

QString TestStore::text(bool relayed) const
{
    createTableOnce(*this);
    const bool local = kind == Kind::Sqlite;
    const auto where = local     ? ""
                       : relayed ? peer("relay", {{"server", server()}}).toString()
                                 : address(server());
    switch (kind) {
    case Kind::Kafka: return "kafka";
    case Kind::RedisString:
    case Kind::RedisCluster: return "redis://" + where;
    case Kind::RedisHash: return "redis://" + where + "?key=offsets:{group}&field={topic}-{partition}";
    case Kind::RedisLast: return "redis://" + where + "?key=last:{group}:{topic}:{partition}&meaning=last";
    case Kind::ZooKeeper: return "zk://" + where;
    case Kind::ZooKeeperJson:
        return "zk://" + where + R"(/json/{group}?value={"{topic}":{"{partition}":{offset},...},...})";
    default: break;
    }
    const auto store = sqlStore(server(), "table=progress&group_column=job&offset_column=until_offset");
    return local ? store
                 : QString(store).replace(address(server()), where) +
                       (kind == Kind::PostgreSql ? "&sslmode=disable" : "");
}

static QString rowOf(const QString& group, const QString& topic, int partition)
{
    return QString(R"(job = '%1' AND topic = '%2' AND "partition" = %3)").arg(group, topic).arg(partition);
}

static QStringList cellName(TestStore::Kind kind, const QString& group, const QString& topic, int partition)
{
    const auto name = [&](const char* pattern) { return QString(pattern).arg(group, topic).arg(partition); };
    switch (kind) {
    case TestStore::Kind::RedisCluster:
    case TestStore::Kind::RedisString: return {name("%1_%2_%3")};
    case TestStore::Kind::RedisHash: return name("offsets:%1 %2-%3").split(' ');
    case TestStore::Kind::RedisLast: return {name("last:%1:%2:%3")};
    default: return {name("/consumers/%1/offsets/%2/%3")};
    }
}

static QJsonObject requestToPut(TestStore::Kind kind, const QString& group, const QString& topic,
                                int partition, qint64 offset)
{
    const auto name = cellName(kind, group, topic, partition);
    const auto value = QString::number(offset - (kind == TestStore::Kind::RedisLast ? 1 : 0));
    const TestStore store{kind};
    if (store.isSql()) {
        const auto statement =
            QString("INSERT INTO progress VALUES ('%1', '%2', %3, %4) ON %5 until_offset = %4")
                .arg(group, topic)
                .arg(partition)
                .arg(offset)
                .arg(kind == TestStore::Kind::MariaDb
                         ? "DUPLICATE KEY UPDATE"
                         : R"(CONFLICT (job, topic, "partition") DO UPDATE SET)");
        return {{"call", "ask"},
                {"server", store.server()},
                {"name", "query"},
                {"arguments", QJsonArray{statement}}};
    }
    if (kind == TestStore::Kind::ZooKeeperJson)
        return {{"call", "zk_set_member"},
                {"path", "/json/" + group},
                {"topic", topic},
                {"partition", partition},
                {"offset", offset}};
    if (kind == TestStore::Kind::ZooKeeper)
        return {{"call", "zk_set"}, {"nodes", QJsonObject{{name[0], value}}}};
    return {{"call", "redis_cli"},
            {"server", store.server()},
            {"arguments",
             QJsonArray::fromStringList(QStringList{name.size() > 1 ? "HSET" : "SET"} << name << value)}};
}

QJsonObject TestStore::putRequest(const QString& group, const QString& topic, int offset) const
{
    if (kind == Kind::Kafka)
        return {{"call", "commit"}, {"group", group}, {"topic", topic}, {"offsets", QJsonArray{offset}}};
    return requestToPut(kind, group, topic, 0, offset);
}

void TestStore::put(const QString& group, const QString& topic, const QJsonArray& offsets) const
{
    if (kind == Kind::Kafka)
        return commit(group, topic, offsets);
    createTableOnce(*this);
    for (int partition = 0; partition < offsets.size(); ++partition) {
        if (const auto request = requestToPut(kind, group, topic, partition, offsets[partition].toInteger());
            !offsets[partition].isNull())
            peer(request["call"].toString(), request);
    }
}

QByteArray TestStore::get(const QString& group, const QString& topic, int partitions) const
{
    QJsonArray offsets;
    if (kind == Kind::Kafka) {
        for (const auto commits =
                 peer("committed", {{"group", group}, {"topic", topic}, {"partitions", partitions}})
                     .toArray();
             const auto& entry : commits)
            offsets << entry.toObject().value("offset");
        return json(offsets);
    }
    for (int partition = 0; partition < partitions; ++partition) {
        const auto name = cellName(kind, group, topic, partition);
        const auto node = [](const QString& path) {
            return peer("zk_get", {{"paths", QJsonArray{path}}})[0].toString();
        };
        QString value;
        if (isSql())
            value =
                sql(server(), "SELECT until_offset FROM progress WHERE " + rowOf(group, topic, partition));
        else if (kind == Kind::ZooKeeperJson)
            value =
                QJsonDocument::fromJson(node("/json/" + group).toUtf8())[topic][QString::number(partition)]
                    .toVariant()
                    .toString();
        else
            value = kind == Kind::ZooKeeper
                        ? node(name[0])
                        : redisCli(QStringList{name.size() > 1 ? "HGET" : "GET"} << name, server());
        bool number = false;
        const auto offset = value.toLongLong(&number) + (kind == Kind::RedisLast ? 1 : 0);
        offsets << (number ? offset : value.isEmpty() ? null : QJsonValue(value));
    }
    return json(offsets);
}

void addStoreRows()
{
    QTest::addColumn<TestStore>("store");
    for (int kind = 0;
         const auto* name : {"kafka", "redis string", "redis hash", "redis last", "redis cluster",
                             "zookeeper", "zookeeper json", "sqlite", "postgresql", "mariadb"})
        QTest::newRow(name) << TestStore{static_cast<TestStore::Kind>(kind++)};
}

QString uniqueGroup()
{
    static int count = 0;
    return QString("group%1").arg(++count);
}

} // namespace tidemark::test
