#include "tests/support/stores.h"

#include <QProcess>

#include <csignal>

using namespace tidemark::test;

/// Redis Sentinel, Cluster and ACLs, and a ZooKeeper ensemble.
class FailoverTest : public QObject {
    Q_OBJECT

    static QStringList job(const QString& store, const QString& topic, const QString& sink)
    {
        return {"run",
                "-b",
                address("kafka"),
                "--store",
                store,
                "--group",
                "g",
                "--topic",
                topic,
                "--sink",
                sink,
                "--observe",
                "0s",
                "--batch-interval",
                "50ms",
                "--timeout",
                "4s"};
    }
    static void produce(const QString& topic) { peer("produce", {{"topic", topic}, {"records", 10}}); }
    const QStringList m_reset{"--group", "g", "--topic", "t", "--to-latest", "--execute", "--observe", "0s"};

private slots:
    void initTestCase() { createTopic("t", 6, 100); }

    void aJobFollowsSentinelToTheNewPrimary()
    {
        createTopic("watched", 1, 10);
        const auto store = "redis://127.0.0.1:1," + address("sentinel") + "?sentinel=jobs";
        VERIFY_CONTAINS(cliJson("offsets", {"--store", store + "x"}).err, "knows no primary");
        VERIFY_CONTAINS(cliJson("offsets", {"--store", "redis://" + address("sentinel")}).err,
                        "add sentinel=NAME");
        QProcess runner;
        runner.start(TIDEMARK_CLI, job(store, "watched", store + "&stream=out"));
        QTRY_COMPARE_WITH_TIMEOUT(redisCli({"XLEN", "out"}, "sentinel"), "10", 20'000);
        const auto before = ask("sentinel", "port");
        control("sentinel", "kill");
        produce("watched");
        QTRY_VERIFY_WITH_TIMEOUT(ask("sentinel", "port") != before, 60'000);
        QTRY_COMPARE_WITH_TIMEOUT(redisCli({"GET", "g_watched_0"}, "sentinel"), "20", 30'000);
        QCOMPARE(redisCli({"XLEN", "out"}, "sentinel"), "20");
        runner.terminate();
        QVERIFY(runner.waitForFinished() && runner.exitCode() == 0);
    }

    void aClusterIsReadWholeAndSaysWhatIsNotAtomic()
    {
        const auto cluster = "redis://" + address("redis_cluster");
        VERIFY_CONTAINS(cliJson("reset", QStringList{"--store", cluster} + m_reset).err,
                        "6 slots of a Redis Cluster");
        QCOMPARE(cliJson("offsets", {"--store", cluster}).pick({"lag"}), "0 | 0 | 0 | 0 | 0 | 0");
        QCOMPARE(cliJson("discover", {"--store", cluster}).pick({"offsets"}), "6");
        const QStringList bounded{"--until", "end", "--take-over"};
        VERIFY_CONTAINS(cli(job(cluster, "t", cluster + "?stream=out") + bounded).err, "At least once");
        VERIFY_CONTAINS(
            cli(job(cluster + "?key={{group}}:{topic}:{partition}", "t", cluster + "?stream={g}out") +
                bounded)
                .err,
            "Exactly once");
        QCOMPARE(redisCli({"XLEN", "{g}out"}, "redis_cluster"), "600");
    }

    void anAclUserDoesWhatItMayAndNoMore()
    {
        redisCli({"SET", "g_t_0", "5"});
        redisCli({"ACL", "SETUSER", "viewer", "on", ">pw", "~g_*", "+@read", "+@connection"});
        const auto store = "redis://viewer:pw@" + address("redis");
        QCOMPARE(cliJson("offsets", {"--store", store}).rows().value(0)["lag"], 95);
        const auto refused = cliJson("reset", QStringList{"--store", store} + m_reset);
        VERIFY_STATUS(refused, 1);
        VERIFY_CONTAINS(refused.err, "NOPERM");
        QCOMPARE(redisCli({"GET", "g_t_0"}), "5");
        VERIFY_CONTAINS(cliJson("offsets", {"--store", "redis://viewer:no@" + address("redis")}).err,
                        "password is wrong");
    }

    void aJobOutlastsItsSessionAndTheEnsemblesLeader()
    {
        createTopic("zoo", 1, 10);
        const auto stored = [] {
            return peer("zk_get",
                        {{"server", "ensemble"}, {"paths", QJsonArray{"/consumers/g/offsets/zoo/0"}}})[0]
                .toString();
        };
        QProcess runner;
        runner.start(TIDEMARK_CLI, job("zk://" + address("ensemble"), "zoo", "stdout"));
        QTRY_COMPARE_WITH_TIMEOUT(stored(), "10", 20'000);
        const auto process = static_cast<pid_t>(runner.processId());
        QVERIFY(ask("ensemble", "sessions").toInt() > 0);
        kill(process, SIGSTOP);
        QTRY_COMPARE_WITH_TIMEOUT(ask("ensemble", "sessions").toInt(), 0, 20'000);
        kill(process, SIGCONT);
        produce("zoo");
        QTRY_COMPARE_WITH_TIMEOUT(stored(), "20", 20'000);
        control("ensemble", "kill");
        produce("zoo");
        QTRY_COMPARE_WITH_TIMEOUT(stored(), "30", 60'000);
        runner.terminate();
        QVERIFY(runner.waitForFinished() && runner.exitCode() == 0);
    }
};

TIDEMARK_SUITE(FailoverTest)
#include "failover_test.moc"
