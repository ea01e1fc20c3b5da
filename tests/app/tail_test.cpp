#include "tests/support/cli.h"

#include <QJsonDocument>
#include <QProcess>
#include <QRandomGenerator>

using namespace tidemark::test;

class TailTest : public QObject {
    Q_OBJECT

    static Run tail(const QString& topic, const QStringList& arguments)
    {
        return cli(QStringList{"tail", "-b", address("kafka"), "--topic", topic} + arguments);
    }
    static Run all(const QString& topic, const QStringList& arguments = {})
    {
        return tail(topic, QStringList{"--from", "earliest", "--until", "end"} + arguments);
    }
    static QByteArray offsets(const QString& topic, const QString& from, const QString& until,
                              const QStringList& more = {})
    {
        return tail(topic, QStringList{"--from", from, "--until", until, "-f", "%o "} + more).out.trimmed();
    }
    static Run kcat(const QString& topic, const QString& format)
    {
        return run("kcat", {"-C", "-q", "-e", "-b", address("kafka"), "-t", topic, "-X",
                            "fetch.wait.max.ms=10", "-f", format});
    }
    static void produce(const QString& topic, const QJsonValue& records, QJsonObject options = {})
    {
        options["topic"] = topic;
        options["records"] = records;
        peer("produce", options);
    }
    static QByteArrayList sorted(const QByteArray& text)
    {
        auto lines = text.split('\n');
        std::ranges::sort(lines);
        return lines;
    }

private slots:
    void initTestCase()
    {
        createTopic("t", 2, 0);
        produce("t", 100, {{"first_time", 1'700'000'000'000LL}});
        produce("t", 10, {{"partition", 1}, {"first_time", 1'700'000'000'000LL}});
    }

    void outputEqualsKcatsOnEveryCodec()
    {
        QRandomGenerator random(5);
        const auto bytes = [&]() -> QJsonValue {
            QString text(random.bounded(4) * random.bounded(200), 'a');
            for (int changes = text.isEmpty() ? 0 : 9; changes > 0; --changes)
                text[random.bounded(text.size())] = QChar(1 + random.bounded(255));
            return random.bounded(6) == 0 ? null : text;
        };
        createTopic("codecs", 1, 0);
        for (const auto* codec : {"none", "gzip", "snappy", "lz4", "zstd"}) {
            QJsonArray records;
            for (int count = 0; count < 600; ++count)
                records << QJsonObject{
                    {"key", bytes()},
                    {"value", bytes()},
                    {"headers", QJsonArray{QJsonArray{"a", bytes()}, QJsonArray{"a", "2"}}}};
            produce("codecs", records, {{"codec", codec}});
        }
        const QString format = "%t %p %o %T %K %k %S %s %h %%\\t\\x41\\n";
        const auto theirs = kcat("codecs", format).out;
        QVERIFY(theirs.size() > 500'000);
        QCOMPARE(all("codecs", {"-f", format}).out, theirs);
    }

    void searchesAgreeWithJq()
    {
        QRandomGenerator random(9);
        const auto word = [&] { return QStringList{"web", "ios", "é\"x", "we", ""}.at(random.bounded(5)); };
        QJsonArray records;
        for (int id = 0; id < 30'000; ++id) {
            const QJsonObject value{
                {"id", id},
                {"n", random.bounded(-50, 50) / 2.0},
                {"s", word()},
                {"o", QJsonObject{{"l", QJsonArray{random.bounded(5), word()}}}},
                {"body", QString(json(QJsonArray{QJsonObject{{"c", random.bounded(4)}}}))}};
            records << QJsonObject{{"value", QString::fromLatin1(json(value))}, {"partition", id % 4}};
        }
        createTopic("random", 4, 0);
        produce("random", records, {{"codec", "lz4"}});
        const auto input = kcat("random", "%s\\n").out;

        const std::function<std::pair<QString, QString>(int)> expression =
            [&](int depth) -> std::pair<QString, QString> {
            const auto op = QStringList{"==", "!=", "<", "<=", ">", ">="}.at(random.bounded(6));
            const QString text = json(word()), number = QString::number(random.bounded(4));
            const auto same = [](const QString& jq) { return std::pair("value" + jq, jq); };
            switch (random.bounded(depth > 0 ? 10 : 6)) {
            case 0: return same(QString(".n %1 %2").arg(op).arg(random.bounded(-20, 20) / 2.0));
            case 1: return same(".s " + op + " " + text);
            case 2: return same(".o.l[0] " + op + " " + number);
            case 3: return {"value.o.l[1] contains " + text, "(.o.l[1] | contains(" + text + "))"};
            case 4:
                return {"json(value.body)[0].c in [1, " + number + "]",
                        "((.body | fromjson)[0].c | IN(1, " + number + "))"};
            case 5: return {"value.s matches '^w.b?$'", "(.s | test(\"^w.b?$\"))"};
            case 6: {
                const auto [ours, theirs] = expression(depth - 1);
                return {"not " + ours, "(" + theirs + " | not)"};
            }
            default: {
                const auto left = expression(depth - 1), right = expression(depth - 1);
                const QString join = random.bounded(2) == 0 ? " and " : " or ";
                return {"(" + left.first + join + right.first + ")",
                        "(" + left.second + join + right.second + ")"};
            }
            }
        };
        int narrowing = 0;
        for (int round = 0; round < 25; ++round) {
            const auto [ours, theirs] = expression(3);
            const auto expected = run("jq", {"-c", "select(" + theirs + ") | {id, s, l: .o.l, none}"}, input);
            VERIFY_STATUS(expected, 0);
            QVERIFY2(sorted(all("random",
                                {"--where", ours, "--select", "value.id, value.s, value.o.l, value.none"})
                                .out) == sorted(expected.out),
                     qPrintable(ours));
            narrowing += expected.out.count('\n') % 30'000 != 0 ? 1 : 0;
        }
        QVERIFY(narrowing > 15);
        QCOMPARE(sorted(all("random", {"--grep", "ios"}).out), sorted(run("grep", {"-F", "ios"}, input).out));
    }

    void readsFromEveryKindOfPosition()
    {
        QCOMPARE(offsets("t:0", "97", "end"), "97 98 99");
        QCOMPARE(offsets("t:0", "-2", "end"), "98 99");
        QCOMPARE(offsets("t:1", "-200", "3"), "0 1 2");
        QCOMPARE(offsets("t:0", "2023-11-14T22:13:30", "2023-11-14 23:13:32+01:00"), "10 11");
        QCOMPARE(offsets("t", "15m", "end"), "");
        QCOMPARE(offsets("t:0", "98", "5000"), "98 99");
        QCOMPARE(offsets("t:0", "earliest", "end", {"--newest-first", "--limit", "3"}), "99 98 97");
        redisCli({"MSET", "g_t_0", "99", "g_t_1", "10"});
        QCOMPARE(offsets("t", "stored", "end", {"--store", redisStore(), "--group", "g"}), "99");
        QCOMPARE(all("t", {"--limit", "105"}).out.count('\n'), 105);
        auto backwards = all("random:1", {"--newest-first"}).out.trimmed().split('\n');
        std::ranges::reverse(backwards);
        QVERIFY(backwards == all("random:1").out.trimmed().split('\n'));
    }

    void aTimeRangeFindsRecordsThatCameLate()
    {
        createTopic("late", 1, 0);
        QJsonArray records;
        for (const int second : {1, 5000, 3, 1, 6000, 4})
            records << QJsonObject{{"timestamp", second * 1000}};
        produce("late", records);
        QCOMPARE(offsets("late", "1970-01-01T00:00:02", "1970-01-01T00:00:05"), "2 5");
    }

    void aKeyIsFoundOutsideItsLikelyPartitions()
    {
        createTopic("keyed", 12, 0);
        QJsonArray records{QJsonObject{{"key", "user-7"}, {"value", "hashed"}, {"partition", -1}}};
        for (int partition = 0; partition < 12; ++partition)
            records << QJsonObject{{"key", "user-7"}, {"value", "placed"}, {"partition", partition}}
                    << QJsonObject{{"key", "user-77"}, {"partition", partition}};
        produce("keyed", records);
        const auto found = all("keyed", {"--key", "user-7"}).out.trimmed().split('\n');
        QCOMPARE(found.size(), 13);
        QVERIFY(found.indexOf("hashed") < 3);
    }

    void transactionsNeverHangABoundedRead()
    {
        createTopic("txn", 1, 0);
        produce("txn", 3, {{"transaction", "commit"}});
        produce("txn", 2, {{"transaction", "abort"}});
        QCOMPARE(offsets("txn", "earliest", "end"), "0 1 2");
        QCOMPARE(offsets("txn", "-2", "end"), "1 2");
        const auto aborted = tail("txn", {"--from", "4", "--until", "6"});
        QVERIFY(aborted.status == 0 && aborted.out.isEmpty() && aborted.err.isEmpty());
        produce("txn", 2, {{"transaction", "open"}});
        VERIFY_CONTAINS(all("txn").err, "An open transaction ends the read early: txn:0 (at 7 of 9)");
        QCOMPARE(offsets("txn", "8", "end"), "");
        QCOMPARE(offsets("txn", "earliest", "end", {"--uncommitted"}), "0 1 2 4 5 7 8");
    }

    void compactionLeavesRangesExact()
    {
        createTopic("compact", 1, 0,
                    {{"config", QJsonObject{{"cleanup.policy", "compact"},
                                            {"segment.ms", "100"},
                                            {"min.cleanable.dirty.ratio", "0.01"}}}});
        QJsonArray records;
        for (int count = 0; count < 100; ++count)
            records << QJsonObject{{"key", QString::number(count < 3 ? count + 10 : count % 5)},
                                   {"value", "v"},
                                   {"timestamp", 1000}};
        produce("compact", records);
        produce("compact", QJsonArray{QJsonObject{{"key", "roll"}, {"value", "v"}}});
        QTRY_COMPARE_WITH_TIMEOUT(offsets("compact", "earliest", "end"), "0 1 2 95 96 97 98 99 100", 60'000);
        QCOMPARE(offsets("compact", "10", "50"), "");
        QCOMPARE(offsets("compact", "-8", "end"), "1 2 95 96 97 98 99 100");
        QCOMPARE(offsets("compact", "-10", "end"), "0 1 2 95 96 97 98 99 100");
    }

    void retentionsLossIsReported()
    {
        createTopic("trimmed", 1, 100);
        peer("trim", {{"topic", "trimmed"}, {"offset", 50}});
        const auto run = tail("trimmed", {"--from", "0", "--until", "100"});
        VERIFY_STATUS(run, 3);
        VERIFY_CONTAINS(run.err, "Retention has removed");
        QCOMPARE(run.out.count('\n'), 50);
    }

    void nullEmptyAndBinaryStayDistinct()
    {
        createTopic("odd", 1, 0);
        const auto binary = QString::fromLatin1("\xff\0", 2);
        produce("odd",
                QJsonArray{QJsonObject{{"headers", QJsonArray{QJsonArray{"n", null}, QJsonArray{"e", ""},
                                                              QJsonArray{"b", binary}}}},
                           QJsonObject{{"key", ""}, {"value", ""}},
                           QJsonObject{{"key", binary}, {"value", binary}},
                           QJsonObject{{"key", "=1+1"}, {"value", "<b>\x1b[2J"}}});
        const auto run = all("odd", {"--format", "json"});
        QCOMPARE(run.pick({"key", "value", "key_base64", "value_base64"}),
                 "null null (missing) (missing) |   (missing) (missing) | null null /wA= /wA= | =1+1 "
                 "<b>\x1b[2J (missing) (missing)");
        QCOMPARE(json(run.rows().at(0)["headers"]), "[[\"n\",null],[\"e\",\"\"],[\"b\",null,\"/wA=\"]]");
        const auto csv = all("odd", {"--format", "csv"}).out;
        QVERIFY2(csv.contains(",\"\",\"\",[],") && csv.contains(",,,[],/wA=,/wA=,") &&
                     csv.contains(",'=1+1,"),
                 csv);
        VERIFY_CONTAINS(all("odd", {"--where", "value.a == 1"}).err, "Met 3 records whose value is not JSON");
        const auto onTerminal = ::run(
            "script",
            {"-qec",
             QString("%1 tail -b %2 --topic odd --from 3 --until end").arg(TIDEMARK_CLI, address("kafka")),
             "/dev/null"});
        QCOMPARE(onTerminal.out.trimmed(), "<b>\\x1b[2J");
    }

    void aTenMegabyteRecordAndADeepOneComeThroughWhole()
    {
        createTopic("big", 1, 0);
        const auto big = "{\"pad\":\"" + QString(10'000'000, 'x') + "\",\"id\":7}",
                   deep = QString(10'000, '[') + QString(10'000, ']');
        produce("big", QJsonArray{QJsonObject{{"value", big}}, QJsonObject{{"value", deep}}});
        QVERIFY(all("big").out == (big + '\n' + deep + '\n').toUtf8());
        QCOMPARE(all("big", {"--where", "value.id == 7", "--select", "value.id"}).out, "{\"id\":7}\n");
        VERIFY_CONTAINS(all("big", {"--value-format", "json", "-f", "%o"}).err, "nested more than 1024 deep");
    }

    void decodesWhatConfluentsSerializersWrote()
    {
        const auto made = peer("serialized").toObject();
        const auto url = made["url"].toString();
        createTopic("schemas", 1, 0);
        const auto avro = made["avro"].toString(), protobuf = made["protobuf"].toString();
        QJsonArray records;
        for (const auto& value : {avro, protobuf, made["json"].toString(), avro.chopped(1),
                                  QString::fromLatin1("\0\0\0\0\x63", 5), avro.mid(5), protobuf.mid(7)})
            records << QJsonObject{{"value", value}, {"key", QString::fromLatin1("\xff\xff\xff\xfe")}};
        produce("schemas", records);
        const QByteArray avroJson =
            QByteArray("{'id':9007199254740993,'price':-12345678901234567890.05,'day':'2024-02-29','at':'"
                       "1969-12-31T23:59:59.000250Z','opens':'08:30:00.005',"
                       "'state':'PAID','tags':{'é':[0.1,2]},'blob':'/"
                       "wA=','parent':{'name':'a','next':{'name':'b','next':null}}}\n")
                .replace('\'', '"');
        const QByteArray protoJson =
            QByteArray("{'id':18446744073709551615,'total':{'cents':-5,'currency':'EUR'},'state':'PAID','"
                       "sizes':[1,-2],'notes':{'7':'x'},'blob':'/w==',"
                       "'placed_at':'2023-11-14T22:13:20.123000000Z','retries':0}\n")
                .replace('\'', '"');
        const auto one = [&](int offset, const QStringList& more) {
            return tail("schemas", QStringList{"--from", QString::number(offset), "--until",
                                               QString::number(offset + 1)} +
                                       more);
        };
        QCOMPARE(one(0, {"--schema-registry", url}).out, avroJson);
        QCOMPARE(one(1, {"--schema-registry", url}).out, protoJson);
        for (const int offset : {0, 5})
            QCOMPARE(
                one(offset, {"--value-format", "avro:" TIDEMARK_SOURCE_DIR "/tests/samples/order.avsc"}).out,
                avroJson);
        for (const int offset : {1, 6})
            QCOMPARE(one(offset, {"--value-format",
                                  "protobuf:" TIDEMARK_SOURCE_DIR "/tests/samples/order.proto#Order"})
                         .out,
                     protoJson);
        QCOMPARE(one(2, {"--key-format", "int32", "--key", "-2", "--value-format", "json-schema", "--select",
                         "key, value.id"})
                     .out,
                 "{\"key\":-2,\"id\":3}\n");
        QCOMPARE(all("schemas", {"--schema-registry", url, "--where",
                                 "value.state == 'PAID' or value.id == 3", "-f", "%o"})
                     .out,
                 "012");

        const auto run = tail("schemas", {"--from", "3", "--until", "5", "--schema-registry", url,
                                          "--value-format", "avro", "--format", "json"});
        VERIFY_STATUS(run, 3);
        VERIFY_CONTAINS(run.pick({"value_error"}), "it ends too soon | schema 99: the schema registry at " +
                                                       url + " has no /schemas/ids/99");
        QCOMPARE(QByteArray::fromBase64(run.rows().at(0)["value_base64"].toString().toLatin1()),
                 avro.chopped(1).toLatin1());
        const auto down =
            one(0, {"--schema-registry", "http://me:hunter2@" + address("redis"), "--timeout", "2s"});
        QVERIFY(down.status == 3 && down.out == avro.toLatin1() + '\n' && !down.err.contains("hunter2"));
    }

    void followsNewPartitionsAndWritesNothing()
    {
        createTopic("live", 1, 1);
        const auto groups = json(peer("groups"));
        QProcess process;
        process.start(TIDEMARK_CLI, {"tail", "-b", address("kafka"), "--topic", "live", "--from", "earliest",
                                     "-f", "%p:%o "});
        QByteArray out;
        QTRY_COMPARE(out.append(process.readAll()), "0:0 ");
        produce("live", 1);
        QTRY_COMPARE(out.append(process.readAll()), "0:0 0:1 ");
        peer("add_partitions", {{"topic", "live"}, {"total", 2}});
        produce("live", 1, {{"partition", 1}});
        QTRY_COMPARE_WITH_TIMEOUT(out.append(process.readAll()), "0:0 0:1 1:0 ", 20'000);
        process.terminate();
        QVERIFY(process.waitForFinished() && process.exitCode() == 0);
        VERIFY_CONTAINS(all("typo").err, "no topic \"typo\"");
        QCOMPARE(json(peer("groups")), groups);
        QVERIFY(!peer("topics").toArray().contains("typo"));
    }

    void aClosedPipeIsQuietAndAFullDiskIsNot()
    {
        const auto command =
            QString("%1 tail -b %2 --topic random --from earliest").arg(TIDEMARK_CLI, address("kafka"));
        const auto piped = run("bash", {"-o", "pipefail", "-c", command + " | head -1"});
        QVERIFY(piped.status == 0 && piped.err.isEmpty());
        const auto full = run("sh", {"-c", command + " > /dev/full"});
        VERIFY_STATUS(full, 1);
        VERIFY_CONTAINS(full.err, "No space left");
    }

    void estimatesAndCapsTheBytes()
    {
        const auto actual = static_cast<double>(all("random", {"-f", "%s"}).out.size()) / 1e6;
        const auto estimate = all("random", {"--estimate"}).out;
        QVERIFY2(estimate.startsWith("30,000 offsets, about ") &&
                     std::abs(estimate.split(' ').value(3).toDouble() - actual) < 0.3,
                 estimate);
        QProcess process;
        process.start(TIDEMARK_CLI, {"tail", "-b", address("kafka"), "--topic", "random", "--from",
                                     "earliest", "--until", "end", "--max-bandwidth", "1kB"});
        QVERIFY(process.waitForReadyRead());
        QVERIFY(!process.waitForFinished(500));
        process.terminate();
        QVERIFY(process.waitForFinished() && process.exitCode() == 3 &&
                process.readAll().count('\n') < 30'000);
    }

    void aFrozenBrokerEndsABoundedReadWithItsGap()
    {
        QProcess process;
        createTopic("long", 1, 0);
        produce("long", 200'000);
        process.start(TIDEMARK_CLI, {"tail", "-b", address("kafka"), "--topic", "long", "--from", "earliest",
                                     "--until", "end", "--timeout", "2s", "--max-bandwidth", "500kB"});
        QVERIFY(process.waitForReadyRead());
        control(1, "freeze");
        const bool finished = process.waitForFinished();
        control(1, "thaw");
        QVERIFY(finished && process.exitCode() == 3);
        VERIFY_CONTAINS(process.readAllStandardError(),
                        QString("long:0 was read only up to offset %1").arg(process.readAll().count('\n')));
    }
};

TIDEMARK_SUITE(TailTest)
#include "tail_test.moc"
