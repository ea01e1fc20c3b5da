#include "tests/support/cli.h"

#include <QRandomGenerator>

using namespace tidemark::test;

class KafkaOffsetsTest : public QObject {
    Q_OBJECT

    static QString lagOf(const QString& group)
    {
        return cliJson("offsets", {"--group", group}).pick({"offset", "end", "lag", "state"});
    }

private slots:
    void agreesWithApachesTool()
    {
        QRandomGenerator random(7);
        const QStringList topics{"a.b", "a-b_c", "z"};
        for (const auto& topic : topics)
            createTopic(topic, 11, 0);
        for (const auto& topic : topics) {
            QJsonArray records;
            for (int count = 0; count < 400; ++count)
                records << QJsonObject{{"partition", random.bounded(11)}};
            peer("produce", {{"topic", topic}, {"records", records}});
            for (const auto* group : {"g1", "g.2", "g_3"}) {
                QJsonArray offsets;
                for (int partition = 0; partition < 11; ++partition)
                    offsets << (random.bounded(5) == 0 ? null : random.bounded(20));
                commit(group, topic, offsets);
            }
        }
        QStringList theirs, ours;
        for (const auto& line : peer("apache", {{"arguments", QJsonArray{"--describe", "--all-groups"}}})
                                    .toString()
                                    .split('\n')) {
            if (const auto words = line.split(' ', Qt::SkipEmptyParts);
                words.size() > 5 && topics.contains(words[1]))
                theirs << words.mid(0, 6).join(' ');
        }
        const auto run = cliJson("offsets", {});
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.rows().size(), 99);
        for (const auto& row : run.pick({"group", "topic", "partition", "offset", "end", "lag"}).split(" | "))
            ours += row.contains("null") ? QStringList() : QStringList{row};
        QVERIFY(theirs.size() > 60);
        QCOMPARE(QSet(ours.begin(), ours.end()), QSet(theirs.begin(), theirs.end()));
        QVERIFY(run.pick({"partition"}).startsWith("0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | 10 | 0"));
    }

    void noCommitIsNotZeroAndTheTotalSaysSo()
    {
        createTopic("half", 2, 100);
        commit("half", "half", {90});
        QCOMPARE(lagOf("half"), "90 100 10 ok | null 100 null no-commit");
        VERIFY_CONTAINS(cli({"offsets", "-b", address("kafka"), "--group", "half"}).out,
                        "10  only 1 of 2 partitions");
    }

    void offsetsOutsideTheLogAreFlagged()
    {
        createTopic("range", 3, 100);
        peer("trim", {{"topic", "range"}, {"offset", 30}});
        commit("range", "range", {10, 3'000'000'000LL, 100});
        QCOMPARE(cliJson("offsets", {"--group", "range"}).pick({"offset", "start", "lag", "lost", "state"}),
                 "10 30 70 20 before-start | 3000000000 0 null null beyond-end | 100 0 0 null ok");
    }

    void theEndIsTheHighWatermarkOnTransactionalTopics()
    {
        createTopic("txn", 1, 0);
        peer("produce", {{"topic", "txn"}, {"records", 1}, {"transaction", "commit"}});
        commit("txn", "txn", {1});
        QCOMPARE(lagOf("txn"), "1 2 1 ok");
        peer("produce", {{"topic", "txn"}, {"records", 3}, {"transaction", "open"}});
        QCOMPARE(lagOf("txn"), "1 5 4 ok");
    }

    void lagIsNeverNegativeWhileAConsumerKeepsUp()
    {
        createTopic("race", 1, 1);
        commit("race", "race", {1});
        peer("keep_up", {{"group", "race"}, {"topic", "race"}});
        QSet<QString> offsets;
        for (int round = 0; round < 30; ++round) {
            const auto run = cliJson("offsets", {"--group", "race"});
            QCOMPARE(run.pick({"state"}), "ok");
            offsets << run.pick({"offset"});
        }
        peer("leave", {{"group", "race"}});
        QVERIFY(offsets.size() > 5);
    }

    void showsMembersUnderBothProtocols()
    {
        createTopic("live", 2, 5);
        for (const QString protocol : {"classic", "consumer"}) {
            if (protocol == "consumer" && qEnvironmentVariable("TIDEMARK_KAFKA") == "2.8")
                continue;
            peer("commit", {{"group", protocol},
                            {"topic", "live"},
                            {"offsets", QJsonArray{3}},
                            {"metadata", "batch 7"}});
            peer("join", {{"group", protocol}, {"topic", "live"}, {"protocol", protocol}});
            // The Python client ends its metadata with a NUL.
            QTRY_COMPARE(cliJson("offsets", {"--group", protocol})
                             .pick({"group_state", "members", "client_id", "host", "metadata"})
                             .remove(QChar(0)),
                         QString("Stable 1 %1-client 127.0.0.1 batch 7 | Stable 1 %1-client 127.0.0.1 null")
                             .arg(protocol));
            peer("leave", {{"group", protocol}});
        }
    }

    void aMemberThatNeverCommittedStillShows()
    {
        createTopic("fresh", 1, 5);
        peer("join", {{"group", "fresh"}, {"topic", "fresh"}});
        QCOMPARE(lagOf("fresh"), "null 5 null no-commit");
        peer("leave", {{"group", "fresh"}});
    }

    void lookingNeverWrites()
    {
        const auto before = json(peer("topics")) + json(peer("groups"));
        redisCli({"SET", "g_typo_0", "1"});
        const auto run = cliJson("offsets", {"--store", "kafka", "--store", redisStore(), "--group", "g",
                                             "--topic", "typo", "-X", "allow.auto.create.topics=true"});
        QCOMPARE(run.pick({"state"}), "no-topic");
        QCOMPARE(json(peer("topics")) + json(peer("groups")), before);
        QCOMPARE(redisCli({"DBSIZE"}), "1");
    }

    void printsCsvWithEmptyCellsForNull()
    {
        const auto lines =
            cli({"offsets", "-b", address("kafka"), "--group", "half", "--format", "csv"}).out.split('\n');
        QVERIFY(lines.value(0).startsWith("store,group,topic,partition,offset,start,end,lag,state,"));
        QVERIFY(lines.value(2).startsWith("kafka,half,half,1,,0,100,,no-commit,"));
    }

    void exitsByWhatHappened()
    {
        const auto none = cliJson("offsets", {"--group", "nobody"});
        VERIFY_STATUS(none, 0);
        QCOMPARE(none.out, "");
        VERIFY_CONTAINS(none.err, "No offsets found for the group \"nobody\"");
        for (const auto& wrong : QList<QStringList>{{"--timeout", "soon"},
                                                    {"--store", "redis://:hunter2@h?x=1"},
                                                    {"redis://:hunter2@h"},
                                                    {"-X", "no.such=1"},
                                                    {"--profile", "none"}}) {
            const auto run = cliJson("offsets", wrong);
            VERIFY_STATUS(run, 2);
            QVERIFY(!run.err.contains("hunter2"));
        }
        const auto full =
            run("sh", {"-c", QString("%1 offsets -b %2 > /dev/full").arg(TIDEMARK_CLI, address("kafka"))});
        VERIFY_STATUS(full, 1);
        VERIFY_CONTAINS(full.err, "No space left");
    }

    void aSavedProfileConnects()
    {
        QCOMPARE(cli({"profiles", "--save", "local", "-b", address("kafka")}).status, 0);
        QCOMPARE(cli({"offsets", "--profile", "local", "--group", "half", "--format", "json"}).pick({"lag"}),
                 "10 | null");
    }
};

TIDEMARK_SUITE(KafkaOffsetsTest)
#include "kafka_offsets_test.moc"
