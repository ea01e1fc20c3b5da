#include "tests/support/stores.h"

namespace tidemark::test {

QString TestStore::server() const
{
    return kind == Kind::Kafka ? "kafka" : kind == Kind::ZooKeeper ? "zookeeper" : "redis";
}

QString TestStore::text(bool relayed) const
{
    const auto where = relayed ? peer("relay", {{"server", server()}}).toString() : address(server());
    switch (kind) {
    case Kind::Kafka: return "kafka";
    case Kind::RedisString: return "redis://" + where;
    case Kind::RedisHash: return "redis://" + where + "?key=offsets:{group}&field={topic}-{partition}";
    case Kind::RedisLast: return "redis://" + where + "?key=last:{group}:{topic}:{partition}&meaning=last";
    case Kind::ZooKeeper: return "zk://" + where;
    }
    return {};
}

static QStringList cellName(TestStore::Kind kind, const QString& group, const QString& topic, int partition)
{
    const auto name = [&](const char* pattern) { return QString(pattern).arg(group, topic).arg(partition); };
    switch (kind) {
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
    if (kind == TestStore::Kind::ZooKeeper)
        return {{"call", "zk_set"}, {"nodes", QJsonObject{{name[0], value}}}};
    return {{"call", "redis_cli"},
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
        const auto value = kind == Kind::ZooKeeper
                               ? peer("zk_get", {{"paths", QJsonArray{name[0]}}})[0].toString()
                               : redisCli(QStringList{name.size() > 1 ? "HGET" : "GET"} << name);
        bool number = false;
        const auto offset = value.toLongLong(&number) + (kind == Kind::RedisLast ? 1 : 0);
        offsets << (number ? offset : value.isEmpty() ? null : QJsonValue(value));
    }
    return json(offsets);
}

void addStoreRows()
{
    QTest::addColumn<TestStore>("store");
    for (int kind = 0; const auto* name : {"kafka", "redis string", "redis hash", "redis last", "zookeeper"})
        QTest::newRow(name) << TestStore{static_cast<TestStore::Kind>(kind++)};
}

QString uniqueGroup()
{
    static int count = 0;
    return QString("group%1").arg(++count);
}

} // namespace tidemark::test
