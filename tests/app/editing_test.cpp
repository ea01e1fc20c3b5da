#include "core/settings/profile_file.h"
#include "core/text/times.h"
#include "tests/support/stores.h"

#include <QProcess>
#include <QRandomGenerator>

using namespace tidemark;
using namespace tidemark::test;

class EditingTest : public QObject {
    Q_OBJECT

    static constexpr qint64 firstTime = 1'700'000'000'000; // 2023-11-14T22:13:20Z

    Run reset(const QStringList& arguments) const
    {
        return cliJson("reset", QStringList{"--group", m_group} + arguments + m_now);
    }
    QByteArray committed() const { return TestStore().get(m_group, "t", 3); }
    static QStringList sortedLines(const QString& text)
    {
        auto lines = text.split('\n', Qt::SkipEmptyParts).filter(QRegularExpression(R"(^\S+,\d+,\d+$)"));
        lines.sort();
        return lines;
    }
    static QString apache(const QStringList& arguments)
    {
        return peer("apache",
                    {{"arguments", QJsonArray::fromStringList(QStringList{"--reset-offsets"} + arguments)}})
            .toString();
    }

    const QStringList m_now{"--execute", "--observe", "0s"};
    QString m_group;

private slots:
    /// Partition 0 runs from 20 to 100, a record a second; 1 has ten older records; 2 is empty.
    void initTestCase()
    {
        createTopic("t", 3, 0);
        peer("produce", {{"topic", "t"}, {"records", 100}, {"first_time", firstTime}});
        peer("produce", {{"topic", "t"}, {"records", 10}, {"partition", 1}, {"first_time", firstTime}});
        peer("trim", {{"topic", "t"}, {"offset", 20}});
    }
    void init()
    {
        m_group = uniqueGroup();
        commit(m_group, "t", {50, 5});
        QFile::remove(qt(profilesPath()));
    }

    void everyStrategyAgreesWithApachesTool()
    {
        QRandomGenerator random(11);
        const auto number = [&](int low, int high) { return QString::number(random.bounded(low, high)); };
        const auto time = [&] {
            return qt(isoTime(Timestamp(Millis(firstTime + random.bounded(120'000))))).chopped(1);
        };
        const auto age = [&] {
            return QString("PT%1S").arg((QDateTime::currentMSecsSinceEpoch() - firstTime) / 1000 + 3600);
        };
        const auto file = writeScratch(
            "seeded.csv", QString("t,0,%1\nt,1,%2\n").arg(number(0, 130), number(0, 20)).toUtf8());
        const QList<QStringList> cases{{"--topic", "t", "--to-earliest"},
                                       {"--all-topics", "--to-latest"},
                                       {"--topic", "t", "--to-current"},
                                       {"--topic", "t", "--to-offset", number(0, 20)},
                                       {"--topic", "t:0,2", "--to-offset", number(20, 130)},
                                       {"--all-topics", "--shift-by", number(-40, 0)},
                                       {"--topic", "t:0,1", "--shift-by", number(1, 70)},
                                       {"--topic", "t", "--to-datetime", time()},
                                       {"--all-topics", "--to-datetime", time() + "+01:00"},
                                       {"--topic", "t", "--by-duration", age()},
                                       {"--topic", "t", "--by-duration", "PT15M"},
                                       {"--all-topics", "--from-file", file}};
        for (const auto& arguments : cases) {
            const QJsonArray before{random.bounded(110), random.bounded(12)};
            commit(m_group, "t", before);
            const auto theirs =
                sortedLines(apache(QStringList{"--group", m_group, "--dry-run", "--export"} + arguments));
            QVERIFY2(!theirs.isEmpty(), qPrintable(arguments.join(' ')));
            for (const auto kind :
                 {TestStore::Kind::Kafka, TestStore::Kind::RedisString, TestStore::Kind::ZooKeeper}) {
                const TestStore store{kind};
                store.put(m_group, "t", before);
                const auto ours =
                    cliJson("reset",
                            QStringList{"--store", store.text(), "--group", m_group, "--export"} + arguments);
                QCOMPARE(sortedLines(ours.out), theirs);
            }
        }
    }

    void apachesCsvGoesBothWays()
    {
        const auto second = uniqueGroup();
        commit(second, "t", {30});
        const QStringList both{"--group", m_group, "--group", second, "--all-topics"};
        const auto ours = cliJson("reset", both + QStringList{"--shift-by", "2", "--export"}).out;
        const auto theirs = apache(both + QStringList{"--shift-by", "4", "--dry-run", "--export"});
        apache(both + QStringList{"--from-file", writeScratch("ours.csv", ours), "--execute"});
        QCOMPARE(committed() + TestStore().get(second, "t", 1), "[52,7,null][32]");
        QCOMPARE(
            cliJson("reset",
                    both + QStringList{"--from-file", writeScratch("theirs.csv", theirs.toUtf8())} + m_now)
                .status,
            0);
        QCOMPARE(committed() + TestStore().get(second, "t", 1), "[54,9,null][34]");
    }

    void aTimeAfterTheLastRecordGoesToTheEndAndSaysWhy()
    {
        const auto run = reset({"--topic", "t", "--to-datetime", "2023-11-14T22:14:00.500"});
        QCOMPARE(run.pick({"after", "record_time", "note"}),
                 "41 2023-11-14T22:14:01.000Z null | 10 null goes to the end: every record is older than "
                 "that time | "
                 "0 null goes to the end: the partition is empty");
    }

    void savingNeverDestroysAnEarlierFileOrAPipe()
    {
        const auto saved = scratchPath("skipped.jsonl"), pipe = scratchPath("pipe");
        const QStringList skip{"--group", m_group, "--topic", "t:0", "--shift-by", "2"};
        QCOMPARE(cliJson("reset", skip + QStringList{"--save-skipped", saved}).status, 0);
        QVERIFY(!QFile::exists(saved));
        QCOMPARE(cliJson("reset", skip + QStringList{"--save-skipped", saved} + m_now).status, 0);
        QCOMPARE(cliJson("reset", skip + QStringList{"--save-skipped", saved} + m_now).status, 2);
        QCOMPARE(Run{.out = readFile(saved)}.pick({"offset"}), "50 | 51");
        QCOMPARE(run("mkfifo", {pipe}).status, 0);
        VERIFY_CONTAINS(cliJson("reset", skip + QStringList{"--save-plan", pipe}).err, "not a regular file");
        QCOMPARE(run("test", {"-p", pipe}).status, 0);
    }

    void badInputNamesItsCauseAndWritesNothing_data()
    {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("cause");
        const auto bad = [](const QStringList& arguments, const char* cause) {
            QTest::newRow(cause) << arguments << cause;
        };
        bad({"--topic", "typo", "--to-latest"}, "no topic \"typo\"");
        bad({"--topic", "t:0,9", "--to-latest"}, "no partition 9");
        bad({"--topic", "t", "--to-offset", "-1"}, "is negative");
        bad({"--topic", "t", "--to-offset", "12345678901234567890"}, "too large");
        bad({"--topic", "t", "--to-datetime", "2023-02-30T00:00:00.000"}, "not on the calendar");
        bad({"--topic", "t", "--shift-by", "1"}, "t:2 has no offset to shift");
        bad({"--topic", "t", "--to-latest", "--to-earliest"}, "exactly one");
        bad({"--to-latest"}, "--topic or --all-topics");
        bad({"--from-file", writeScratch("typo.csv", "t,0,30\ntypo,0,1\n")},
            "line 2: The cluster has no topic");
    }
    void badInputNamesItsCauseAndWritesNothing()
    {
        QFETCH(QStringList, arguments);
        QFETCH(QString, cause);
        const auto run = reset(arguments);
        QVERIFY(run.status == 1 || run.status == 2);
        VERIFY_CONTAINS(run.err, cause);
        QCOMPARE(committed(), "[50,5,null]");
    }

    void kafkasMetadataStaysAndItsEpochComesBackOnlyOnUndo()
    {
        peer("commit", {{"group", m_group},
                        {"topic", "t"},
                        {"offsets", QJsonArray{50}},
                        {"metadata", "batch 7"},
                        {"epoch", 0}});
        const auto read = [&] {
            return json(peer("committed", {{"group", m_group}, {"topic", "t"}, {"partitions", 1}})[0]);
        };
        QCOMPARE(reset({"--topic", "t:0", "--to-offset", "30"}).status, 0);
        QCOMPARE(read(), "{\"epoch\":null,\"metadata\":\"batch 7\",\"offset\":30}");
        QCOMPARE(cliJson("undo", m_now).status, 0);
        QCOMPARE(read(), "{\"epoch\":0,\"metadata\":\"batch 7\",\"offset\":50}");
    }

    void redisKeepsTtlsAndOtherFields()
    {
        redisCli({"SET", m_group + "_t_0", "50", "EX", "5000"});
        redisCli({"HSET", m_group, "t-0", "50", "owner", "me"});
        redisCli({"EXPIRE", m_group, "5000"});
        for (const auto& store : {redisStore(), redisStore("?key={group}&field={topic}-{partition}")})
            QCOMPARE(reset({"--store", store, "--topic", "t:0", "--to-latest"}).status, 0);
        QCOMPARE(redisCli({"GET", m_group + "_t_0"}) + redisCli({"HGETALL", m_group}).simplified(),
                 "100t-0 100 owner me");
        QVERIFY(redisCli({"TTL", m_group + "_t_0"}).toInt() > 4000 &&
                redisCli({"TTL", m_group}).toInt() > 4000);
    }

    void aNewNodeGetsItsSiblingsAcl()
    {
        peer("zk_set", {{"nodes", QJsonObject{{"/acl/t/0", "50"}}}, {"login", "me:pw"}});
        const auto run = cliJson(
            "reset", QStringList{"--store", "zk://me:pw@" + address("zookeeper") + "/acl/{topic}/{partition}",
                                 "--topic", "t", "--to-latest"} +
                         m_now);
        QCOMPARE(run.pick({"group", "place", "outcome"}),
                 "null /acl/t/0 applied | null /acl/t/1 applied | null /acl/t/2 applied");
        const auto aclOf = [](const char* path) {
            return peer("zk_acl", {{"path", path}, {"login", "me:pw"}}).toString();
        };
        VERIFY_CONTAINS(aclOf("/acl/t/0"), "digest");
        QCOMPARE(aclOf("/acl/t/2"), aclOf("/acl/t/0"));
        QVERIFY(!readFile(scratchPath("data/tidemark/journal.sqlite")).contains("me:pw"));
    }

    void aNodeThatRefusesTheWriteHoldsBackTheRest()
    {
        zkSet({{"/ro/t/0", "50"}});
        peer("zk_set", {{"nodes", QJsonObject{{"/ro/t/1", "5"}}}, {"world", QJsonArray{"read"}}});
        const auto run = cliJson("reset", QStringList{"--store", zkStore("/ro/{topic}/{partition}"),
                                                      "--all-topics", "--to-latest"} +
                                              m_now);
        VERIFY_STATUS(run, 1);
        VERIFY_CONTAINS(run.err, "/ro/t/1: the node's ACL denies access");
        QCOMPARE(json(peer("zk_get", {{"paths", QJsonArray{"/ro/t/0", "/ro/t/1"}}})), "[\"50\",\"5\"]");
    }

    void anUnreadableValueIsReplacedOnlyWhenAsked()
    {
        redisCli({"SET", m_group + "_t_0", "oops"});
        redisCli({"RPUSH", m_group + "_t_1", "5"});
        const QStringList arguments{"--store", redisStore(), "--to-latest", "--topic"};
        VERIFY_CONTAINS(reset(arguments + QStringList{"t:0"}).err, "--replace-unreadable");
        VERIFY_CONTAINS(reset(arguments + QStringList{"t:1", "--replace-unreadable"}).err, "another type");
        QCOMPARE(reset(arguments + QStringList{"t:0", "--replace-unreadable"}).status, 0);
        QCOMPARE(cliJson("undo", m_now).status, 0);
        QCOMPARE(redisCli({"GET", m_group + "_t_0"}), "oops");
    }

    void profilesGuardTheirClusterUnderAnyAddress()
    {
        const auto alias = address("kafka").replace("127.0.0.1", "localhost");
        QCOMPARE(
            cli({"profiles", "--save", "prod", "-b", alias, "--safety", "production", "--mirror", m_group})
                .status,
            0);
        const QStringList toEnd{"--topic", "t:0", "--to-latest"};
        VERIFY_CONTAINS(reset(toEnd).err, "--confirm");
        QCOMPARE(reset(toEnd + QStringList{"--confirm", "another"}).status, 1);
        QCOMPARE(committed(), "[50,5,null]");
        VERIFY_CONTAINS(reset(toEnd + QStringList{"--confirm", m_group}).err, "marked as a mirror");
        QCOMPARE(committed(), "[100,5,null]");

        QCOMPARE(cli({"profiles", "--save", "look", "-b", alias, "--safety", "read-only"}).status, 0);
        VERIFY_CONTAINS(cliJson("undo", QStringList{"--confirm", m_group} + m_now).err, "read-only");
        QCOMPARE(committed(), "[100,5,null]");
        QCOMPARE(cli(QStringList{"undo", "--profile", "prod", "--confirm", m_group} + m_now).status, 0);
    }

    void aMemberThatJoinsAfterThePreviewBlocksThePlan()
    {
        const auto plan = scratchPath("late.json");
        QCOMPARE(
            cliJson("reset", {"--group", m_group, "--all-topics", "--to-latest", "--save-plan", plan}).status,
            0);
        peer("join", {{"group", m_group}, {"topic", "t"}});
        VERIFY_CONTAINS(cliJson("apply", QStringList{plan} + m_now).err, "1 running member");

        QProcess waiting;
        waiting.start(TIDEMARK_CLI, {"apply", plan, "-b", address("kafka"), "--execute", "--when-stopped",
                                     "--observe", "300ms"});
        waiting.setReadChannel(QProcess::StandardError);
        QVERIFY(waiting.waitForReadyRead());
        QCOMPARE(committed(), "[50,5,null]");
        peer("leave", {{"group", m_group}});
        QVERIFY(waiting.waitForFinished());
        QCOMPARE(committed(), "[100,10,null]");
    }

    void aPlanOrAnUndoRefusesARecreatedTopic()
    {
        const auto plan = scratchPath("old.json");
        createTopic("again", 1, 10);
        const QStringList target{"--store", redisStore(), "--group", m_group, "--topic", "again"};
        QCOMPARE(cliJson("reset", target + QStringList{"--to-offset", "3"} + m_now).status, 0);
        QCOMPARE(cliJson("reset", target + QStringList{"--to-offset", "5", "--save-plan", plan}).status, 0);
        peer("delete_topic", {{"topic", "again"}});
        createTopic("again", 1, 20);
        VERIFY_CONTAINS(cliJson("apply", QStringList{plan} + m_now).err, "re-created");
        VERIFY_CONTAINS(cliJson("undo", m_now).err, "re-created");
        QCOMPARE(redisCli({"GET", m_group + "_again_0"}), "3");
    }

    void anotherClusterIsReachedByTimestamp()
    {
        // The mirror began 30 records late, and holds a few of its own in front.
        createTopic("t", 3, 0, {{"on", "other_kafka"}});
        peer("produce", {{"on", "other_kafka"}, {"topic", "t"}, {"records", 4}, {"first_time", 1000}});
        peer("produce",
             {{"on", "other_kafka"}, {"topic", "t"}, {"records", 70}, {"first_time", firstTime + 30'000}});
        peer("produce", {{"on", "other_kafka"},
                         {"topic", "t"},
                         {"records", 10},
                         {"partition", 1},
                         {"first_time", firstTime}});
        commit(m_group, "t", {50, 10, 0});
        QCOMPARE(cli({"profiles", "--save", "far", "-b", address("other_kafka")}).status, 0);
        const auto run = cliJson("copy", QStringList{"--group", m_group, "--to-profile", "far"} + m_now);
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.pick({"after", "source_offset"}), "24 50 | 9 9 | 0 null");
        QCOMPARE(run.rows().at(0)["record_time"], run.rows().at(0)["source_time"]);
        QCOMPARE(
            peer("committed",
                 {{"on", "other_kafka"}, {"group", m_group}, {"topic", "t"}, {"partitions", 1}})[0]["offset"]
                .toInt(),
            24);
        VERIFY_CONTAINS(cliJson("undo", QStringList{run.pick({"journal_id"}).section(' ', 0, 0)} + m_now).err,
                        "another cluster");
    }

    void severalProcessesShareTheJournal()
    {
        std::vector<QProcess> edits(6);
        for (int index = 0; auto& edit : edits) {
            edit.start(TIDEMARK_CLI, QStringList{"reset", "-b", address("kafka"), "--group",
                                                 m_group + QString::number(index++), "--topic", "t:0",
                                                 "--to-latest", "--reason", "it's \"shared\""} +
                                         m_now);
        }
        for (auto& edit : edits)
            QVERIFY2(edit.waitForFinished() && edit.exitCode() == 0, edit.readAllStandardError());
        QCOMPARE(cli({"journal", "--format", "json"})
                     .pick({"after", "status", "reason"})
                     .count("100 applied it's \"shared\""),
                 6);
    }
};

TIDEMARK_SUITE(EditingTest)
#include "editing_test.moc"
