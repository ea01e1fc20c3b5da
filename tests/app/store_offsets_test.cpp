#include "tests/support/cli.h"

using namespace tidemark::test;

class StoreOffsetsTest : public QObject {
    Q_OBJECT

    static Run offsets(const QString& store, const QStringList& more = {})
    {
        return cliJson("offsets", QStringList{"--store", store} + more);
    }
    static QString summary(const Run& run)
    {
        return run.pick({"group", "topic", "partition", "offset", "lag", "state"});
    }

    static QStringList secureKafka()
    {
        return {"-b", peer("secured")["SASL"].toString(), "-X",       "security.protocol=SASL_SSL",
                "-X", "sasl.mechanism=SCRAM-SHA-512",     "-X",       "sasl.username=admin",
                "-X", "sasl.password=kafka-s3cret",       "--format", "json"};
    }

private slots:
    void initTestCase()
    {
        peer("use_cluster", {{"secure", true}});
        createTopic("t", 2, 100);
        commit("in-kafka", "t", {1, 2});
    }
    void init() { redisCli({"FLUSHALL"}); }

    void readsTheReferenceRedisJobBesideARivalTopic()
    {
        createTopic("mysql_store_offset", 2, 100);
        createTopic("store_offset", 2, 10);
        redisCli(
            {"MSET", "mysql_offset_mysql_store_offset_0", "40", "mysql_offset_mysql_store_offset_1", "100"});
        const auto run = offsets(redisStore());
        VERIFY_STATUS(run, 0);
        QCOMPARE(summary(run),
                 "mysql_offset mysql_store_offset 0 40 60 ok | mysql_offset mysql_store_offset 1 100 0 ok");

        redisCli(
            {"MSET", "mysql_offset_mysql_store_offset_0", "4", "mysql_offset_mysql_store_offset_1", "5"});
        const auto doubtful = offsets(redisStore());
        VERIFY_STATUS(doubtful, 3);
        VERIFY_CONTAINS(doubtful.err, "choose with --group or --topic");
        QCOMPARE(offsets(redisStore(), {"--group", "mysql_offset"}).pick({"lag"}), "96 | 95");
    }

    void readsHashesInAnyDatabase()
    {
        redisCli({"-n", "5", "HSET", "offset:t:a.b", "0", "7", "1", "8", "note", "x"});
        redisCli({"-n", "5", "HSET", "a-b", "t-1", "9"});
        redisCli({"-n", "5", "SET", "offset:t:wrong", "1"});
        QCOMPARE(summary(offsets(redisStore("/5?key=offset:{topic}:{group}&field={partition}"))),
                 "a.b t 0 7 93 ok | a.b t 1 8 92 ok | wrong t null null null unreadable");
        QCOMPARE(summary(offsets(redisStore("/5?key={group}&field={topic}-{partition}&meaning=last"))),
                 "a-b t 0 null null no-commit | a-b t 1 10 90 ok");
    }

    void findsEveryKeyAmongManyOthers()
    {
        redisCli({"EVAL",
                  "for i=1,40000 do redis.call('SET','other:'..i,i) end for i=1,15000 do "
                  "redis.call('SET','g'..i..'_t_0',i%100) end",
                  "0"});
        const auto rows = offsets(redisStore()).rows();
        QCOMPARE(rows.size(), 30000);
        for (const auto& row : rows)
            QCOMPARE(row["offset"],
                     row["partition"] == 0 ? QJsonValue(row["group"].toString().mid(1).toInt() % 100) : null);
    }

    void aGroupsNameIsNotAPattern()
    {
        redisCli({"MSET", "a*[b]_t_0", "1", "axb_t_0", "2"});
        QCOMPARE(offsets(redisStore(), {"--group", "a*[b]"}).pick({"offset"}), "1 | null");
    }

    void aValueThatIsNotAnOffsetIsUnreadable()
    {
        redisCli({"SET", "g_t_0", "abc"});
        redisCli({"RPUSH", "g_t_1", "5"});
        redisCli({"MSET", "h_t_0", "9007199254740993", "h_t_5", "1"});
        const auto run = offsets(redisStore());
        VERIFY_STATUS(run, 3);
        QCOMPARE(run.pick({"offset", "lag", "state"}),
                 "null null unreadable | null null unreadable | 9007199254740993 null beyond-end | null null "
                 "no-commit | 1 null no-topic");
        VERIFY_CONTAINS(run.pick({"error"}), "\"abc\" is not an offset | the key holds another type");
    }

    void readsWhatKazooWrote()
    {
        zkSet({{"/test/t/0", "9007199254740993"},
               {"/test/t/1", "60"},
               {"/test/t/lock", "x"},
               {"/kafka/consumers/g/offsets/t/0", ""},
               {"/kafka/consumers/g/offsets/t/1", "5"},
               {"/kafka/consumers/idle/ids", ""}});
        QCOMPARE(summary(offsets(zkStore("/test/{topic}/{partition}"))),
                 "null t 0 9007199254740993 null beyond-end | null t 1 60 40 ok");
        QCOMPARE(summary(offsets(zkStore("/kafka"))), "g t 0 null null unreadable | g t 1 5 95 ok");
        QCOMPARE(summary(offsets(zkStore("/test/t/1?topic=t&partition=1&group=solo"))), "solo t 1 60 40 ok");
        const auto nothing = offsets(zkStore());
        VERIFY_STATUS(nothing, 0);
        VERIFY_CONTAINS(nothing.err, "No offsets match /consumers/");
        QCOMPARE(json(peer("zk_children", {{"path", "/"}})), R"(["kafka","test","zookeeper"])");
    }

    void aClosedNodeIsNeverTakenForEmpty()
    {
        peer("zk_set", {{"nodes", QJsonObject{{"/acl/t/0", "3"}, {"/acl/closed", ""}}}, {"login", "me:pw"}});
        const auto run = offsets(zkStore("/acl/{topic}/{partition}"));
        VERIFY_STATUS(run, 3);
        QCOMPARE(run.pick({"state"}), "unreadable | no-commit");
        VERIFY_CONTAINS(run.err, "cannot list /acl/closed");
        QCOMPARE(offsets("zk://me:pw@" + address("zookeeper") + "/acl/{topic}/{partition}").pick({"offset"}),
                 "3 | null");
    }

    void kafkaAndRedisUseTlsInOneProcess()
    {
        const auto secrets = peer("secrets").toObject();
        const auto ca = secrets["ca"].toString();
        peer("redis_cli",
             {{"server", "secure_redis"}, {"arguments", QJsonArray{"MSET", "g_t_0", "70", "g_t_1", "80"}}});
        qputenv("REDIS_SECRET", secrets["redisPassword"].toString().toUtf8());
        const auto attempt = [&](const QString& redis) {
            return cli(QStringList{"offsets", "--store", "kafka", "--store",
                                   redis.arg(secrets["redisPort"].toInt()), "-X", "ssl.ca.location=" + ca} +
                       secureKafka());
        };
        const auto run = attempt("rediss://localhost:%1?password_env=REDIS_SECRET&ca=" + ca);
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.pick({"lag"}), "99 | 98 | 30 | 20");

        const std::map<QString, QString> refusals{
            {"rediss://127.0.0.1:%1?password_env=REDIS_SECRET&ca=" + ca, "host name did not match"},
            {"rediss://localhost:%1?password_env=REDIS_SECRET", "TLS failed"},
            {"rediss://:hunter2@localhost:%1?ca=" + ca, "password is wrong"},
            {"rediss://localhost:%1?ca=" + ca, "needs a password"},
            {"rediss://localhost:%1?password_env=UNSET&ca=" + ca, "UNSET is not set"}};
        for (const auto& [store, cause] : refusals) {
            const auto refused = attempt(store);
            VERIFY_STATUS(refused, 3);
            VERIFY_CONTAINS(refused.err, cause);
            QVERIFY(!(refused.err + refused.out).contains("hunter2"));
        }
    }

    void aFailedStoreGivesOneMessageAndTheOthersShow_data()
    {
        QTest::addColumn<QString>("server");
        QTest::addColumn<QString>("fault");
        QTest::addColumn<QString>("cause");
        for (const auto* server : {"redis", "zookeeper"}) {
            QTest::addRow("%s frozen", server) << server << "freeze" << "no answer within 2 s";
            QTest::addRow("%s down", server) << server << "kill" << "Connection refused";
        }
    }
    void aFailedStoreGivesOneMessageAndTheOthersShow()
    {
        QFETCH(QString, server);
        QFETCH(QString, fault);
        QFETCH(QString, cause);
        const auto store = server == "redis" ? redisStore() : zkStore();
        control(server, fault);
        const auto run = offsets(store, {"--store", "kafka", "--timeout", "2s"});
        const auto alone = offsets(store, {"--timeout", "1s"});
        control(server, fault == "kill" ? "start" : "thaw");
        VERIFY_STATUS(run, 3);
        QCOMPARE(run.pick({"lag"}), "99 | 98");
        VERIFY_CONTAINS(run.err, cause);
        QCOMPARE(run.err.count('\n'), 1);
        VERIFY_STATUS(alone, 1);
    }

    void aFailedClusterGivesOneMessage()
    {
        control(1, "freeze");
        const auto frozen = offsets(redisStore(), {"--store", "kafka", "--timeout", "2s"});
        control(1, "kill");
        const auto down = offsets(redisStore(), {"--store", "kafka", "--timeout", "1h"});
        for (const auto& [run, cause] :
             {std::pair(frozen, "no answer within 2 s"), {down, "Connection refused"}}) {
            VERIFY_STATUS(run, 1);
            VERIFY_CONTAINS(run.err, cause);
            QCOMPARE(run.err.count('\n'), 1);
            QCOMPARE(run.out, "");
        }
    }
};

TIDEMARK_SUITE(StoreOffsetsTest)
#include "store_offsets_test.moc"
