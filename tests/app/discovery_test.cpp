#include "tests/support/stores.h"

#include <QDir>
#include <QProcess>

using namespace tidemark::test;

/// Discovery's judgement, checkpoints and comparing. layouts_test covers each layout.
class DiscoveryTest : public QObject {
    Q_OBJECT

    const QStringList m_now{"--execute", "--observe", "0s"};

private slots:
    void initTestCase()
    {
        createTopic("orders", 2, 100);
        createTopic("refunds", 2, 100);
    }
    void init() { redisCli({"FLUSHALL"}); }

    void findsSeveralLayoutsInSeveralDatabasesAmongManyKeys()
    {
        redisCli({"EVAL",
                  "for i=1,60000 do redis.call('SET','user:'..i,i) redis.call('HSET','cart:'..i,'0',1) end",
                  "0"});
        redisCli({"MSET", "a_orders_0", "99", "a_orders_1", "99", "b_refunds_0", "99", "b_refunds_1", "99"});
        redisCli({"-n", "9", "HSET", "alarms", "orders-0", "5", "orders-1", "6"});
        const auto run = cliJson("discover", {"--store", redisStore()});
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.pick({"store", "groups", "topics", "confidence"}).remove(redisStore()),
                 R"(/0?key={group}_{topic}_{partition} ["a","b"] ["orders","refunds"] sure | )"
                 R"(/9?key={group}&field={topic}-{partition}&group=alarms ["alarms"] ["orders"] likely)");
        VERIFY_CONTAINS(run.pick({"remarks"}), "add meaning=last");
        QCOMPARE(cliJson("discover", {"--store", redisStore("/9")}).rows().size(), 1);
        // Such a pattern matches 60,000 counters, and none is a partition.
        QCOMPARE(cliJson("offsets", {"--store", redisStore("?key={topic}:{partition}")}).rows().size(), 0);
    }

    void aKeyWithNoNameIsPassedOver()
    {
        redisCli({"MSET", "", "a_offsets:orders:0", "a_orders_0", "9", "a_orders_1", "9"});
        QCOMPARE(cliJson("discover", {"--store", redisStore()}).pick({"groups"}), R"(["a"])");
    }

    void suggestsEachTopicThatFitsALayoutWithNone()
    {
        redisCli({"HSET", "offsets:etl", "0", "50", "1", "60"});
        QCOMPARE(cliJson("discover", {"--store", redisStore()}).pick({"topics", "confidence"}),
                 R"(["orders"] possible | ["refunds"] possible)");
    }

    void explainsTheDoubledKeyAndItsCommandRepairsIt()
    {
        redisCli({"MSET", "mysql_offset_orders_0_0", "40", "mysql_offset_orders_1_1", "50"});
        const auto found = cli({"discover", "-b", address("kafka"), "--store", redisStore()});
        QCOMPARE(QString(found.out), redisStore("/0?key={group}_{topic}_{partition}_{partition}\n"));
        VERIFY_CONTAINS(found.err, "restarts at offset 0");
        const auto command = found.err.section("To copy them: tidemark-cli", 1).section('\n', 0, 0);
        VERIFY_STATUS(run("sh", {"-c", TIDEMARK_CLI + command + ' ' + m_now.join(' ')}), 0);
        QCOMPARE(
            redisCli({"MGET", "mysql_offset_orders_0", "mysql_offset_orders_1", "mysql_offset_orders_1_1"}),
            "40\n50\n50");
    }

    void aListThatDoesNotFitIsNeverReplaced()
    {
        redisCli({"SET", "at:g", "orders:0:5,oops"});
        const QStringList scope{
            "--store", redisStore("?key=at:{group}&value={topic}:{partition}:{offset},..."), "--group", "g"};
        QCOMPARE(cliJson("offsets", scope).pick({"group", "state"}), "g unreadable");
        VERIFY_STATUS(
            cliJson("reset",
                    scope + m_now + QStringList{"--topic", "orders", "--to-latest", "--replace-unreadable"}),
            1);
        QCOMPARE(redisCli({"GET", "at:g"}), "orders:0:5,oops");
    }

    void aNewGroupIsWrappedAsTheOthersAre()
    {
        const auto java = QString::fromLatin1("\xac\xed\0\5t\0\2", 7);
        zkSet({{"/consumers/old/offsets/orders/0", java + "40"}});
        const QStringList copy{"--store", zkStore(), "--group", "old", "--to-group"};
        VERIFY_STATUS(cliJson("copy", copy + QStringList{"new"} + m_now), 0);
        QCOMPARE(peer("zk_get", {{"paths", QJsonArray{"/consumers/new/offsets/orders/0"}}})[0].toString(),
                 java + "40");
        zkSet({{"/consumers/plain/offsets/orders/0", "40"}});
        VERIFY_CONTAINS(cliJson("copy", copy + QStringList{"third"} + m_now).err, "encoding=");
    }

    void aStoreHasOneNameInBothTables()
    {
        redisCli({"-n", "9", "SET", "named_orders_0", "10"});
        const auto run = cli({"offsets", "-b", address("kafka"), "--group", "named", "--store",
                              redisStore("/8"), "--store", redisStore("/9")});
        QCOMPARE(run.out.count("Redis 2: " + address("redis").toUtf8() + "/9"), 3);
    }

    void aCopySaysThatItsSourceMovedMeanwhile()
    {
        redisCli({"-n", "10", "SET", "live_orders_0", "10"});
        QProcess copy;
        copy.setReadChannel(QProcess::StandardError);
        copy.start(TIDEMARK_CLI, {"copy", "-b", address("kafka"), "--store", redisStore("/10"), "--group",
                                  "live", "--to-group", "twin", "--execute", "--observe", "2s"});
        QVERIFY(copy.waitForReadyRead());
        redisCli({"-n", "10", "SET", "live_orders_0", "11"});
        QVERIFY(copy.waitForFinished());
        VERIFY_CONTAINS(QString(copy.readAll()), "The source has moved");
        QCOMPARE(redisCli({"-n", "10", "GET", "twin_orders_0"}), "10");
    }

    void comparesAndExportsForSpark()
    {
        commit("g", "orders", {10, 20});
        commit("g", "refunds", {7});
        redisCli({"MSET", "g_orders_0", "10", "g_orders_1", "15", "g_refunds_1", "3"});
        const auto run = cliJson("compare", {"--store", "kafka", "--store", redisStore(), "--group", "g"});
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.pick({"first", "second", "difference", "state"}),
                 "10 10 0 same | 20 15 -5 behind | 7 null null only-first | null 3 null only-second");
        const QStringList spark{"offsets", "-b", address("kafka"), "--format", "spark", "--group", "g"};
        QCOMPARE(cli(spark + QStringList{"--topic", "orders"}).out, "{\"orders\":{\"0\":10,\"1\":20}}\n");
        VERIFY_CONTAINS(cli(spark).err, "refunds:1: Nothing is stored");
    }

    // Spark 4.3 wrote the sample: batch 0 ends at 10 and batch 1 at 20, from 0.
    void aCheckpointShowsWhereItsQueryWouldResume()
    {
        const auto folder = scratchPath("checkpoint");
        run("cp", {"-r", TIDEMARK_SOURCE_DIR "/tests/samples/checkpoint", folder});
        const QStringList store{"--store", "checkpoint://" + folder};
        QCOMPARE(cliJson("offsets", store).pick({"group", "topic", "offset", "lag"}),
                 "null orders 20 80 | null orders 20 80");
        VERIFY_CONTAINS(cliJson("reset", store + QStringList{"--topic", "orders", "--to-latest"}).err,
                        "read-only");
        VERIFY_STATUS(
            cliJson("copy", store + m_now + QStringList{"--to-store", "kafka", "--to-group", "moved"}), 0);
        QCOMPARE(TestStore().get("moved", "orders", 2), "[20,20]");
        QFile::remove(folder + "/commits/1");
        QCOMPARE(cliJson("offsets", store).pick({"offset"}), "10 | 10");
        QFile::remove(folder + "/commits/0");
        VERIFY_CONTAINS(cliJson("offsets", store).err, "unknown");
        QFile::remove(folder + "/offsets/1");
        QCOMPARE(cliJson("offsets", store).pick({"offset"}), "0 | 0");
        VERIFY_CONTAINS(cliJson("offsets", {"--store", "checkpoint://" + folder + "/offsets"}).err,
                        "not a query's checkpoint");
    }
};

TIDEMARK_SUITE(DiscoveryTest)
#include "discovery_test.moc"
