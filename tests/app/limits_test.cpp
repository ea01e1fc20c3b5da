#include "tests/support/stores.h"

#include <QDir>
#include <QTcpServer>
#include <QTcpSocket>

#include <future>

using namespace tidemark::test;

/// Every refusal in docs/limits.md comes with its cause, within 10 s of CPU and a gigabyte.
class LimitsTest : public QObject {
    Q_OBJECT

    static Run capped(const QStringList& arguments)
    {
        // A sanitizer's shadow memory is past any cap.
        const QStringList caps{"--cpu=" + QString::number(TIDEMARK_SANITIZED ? 200 : 10),
                               TIDEMARK_SANITIZED ? "--data=unlimited" : "--data=1073741824"};
        const bool connects = arguments.first() != "profiles";
        return run("prlimit", caps + QStringList{TIDEMARK_CLI} + arguments +
                                  (connects ? QStringList{"-b", address("kafka")} : QStringList()));
    }
    static QString file(const QByteArray& bytes, const QString& suffix = {})
    {
        static int count = 0;
        return writeScratch(QString::number(++count) + suffix, bytes);
    }
    static QStringList tail(const QStringList& more, const QString& topic = "t")
    {
        return QStringList{"tail", "--topic", topic, "--from", "earliest", "--until", "end"} + more;
    }
    static QStringList tailOf(const QByteArray& value, const QString& format)
    {
        const auto topic = uniqueGroup();
        createTopic(topic, 1, 0);
        peer("produce", {{"topic", topic},
                         {"records", QJsonArray() << QJsonObject{{"value", QString::fromLatin1(value)}}}});
        return tail({"--value-format", format}, topic);
    }
    static QString numbered(const QString& pattern, int count, const QString& separator)
    {
        QStringList items;
        for (int index = 0; index < count; ++index)
            items << pattern.arg(index);
        return items.join(separator);
    }
    static QByteArray times(const char* text, int count) { return QByteArray(text).repeated(count); }
    static void refuses(const char* what, const QStringList& arguments, const QString& cause)
    {
        QTest::newRow(what) << arguments << cause;
    }

    static void addFiles()
    {
        const QString endless = "/dev/zero";
        refuses("job file", {"run", endless}, "limit of 1 MB");
        refuses("client.properties", {"offsets", "--command-config", endless}, "limit of 1 MB");
        refuses("profiles", {"profiles", "--import", endless}, "limit of 4 MB");
        refuses("Avro schema", tail({"--value-format", "avro:" + endless}), "limit of 16 MB");
        refuses("Protobuf schema", tail({"--value-format", "protobuf:" + endless}), "limit of 16 MB");
        refuses(
            "trust store",
            {"offsets", "--command-config", file("security.protocol=SSL\nssl.truststore.location=/dev/zero")},
            "limit of 16 MB");
        refuses("Redis's CA", {"offsets", "--store", "rediss://" + address("redis") + "?ca=" + endless},
                "limit of 16 MB");
        refuses("offsets file", {"reset", "--group", "g", "--from-file", endless}, "limit of 64 MB");
        refuses("its lines", {"reset", "--group", "g", "--from-file", file(times("\n", 2'000'001))},
                "limit of 2,000,000 lines");
        refuses("plan", {"apply", endless}, "limit of 256 MB");
        refuses("a plan's depth", {"apply", file(times("[", 100'000))}, "too deeply nested");
        refuses("TOML value", {"run", file("a=" + times("[", 100'000))}, "nested value depth of 256");
        refuses("TOML key", {"run", file(times("a.", 400'000) + "a=1")}, "at most 128 parts");
        refuses("quoted TOML key", {"profiles", "--import", file(times("'a' . ", 400'000) + "a=1")},
                "at most 128 parts");
        const auto sparse = file({});
        QVERIFY(QFile::resize(sparse, 20LL << 30));
        refuses("a line to produce", {"produce", "--topic", "t", "--from-file", sparse},
                "line 1: it is over the limit of 256 MB");
        QVERIFY(QDir().mkpath(scratchPath("query/commits")) && QDir().mkpath(scratchPath("query/offsets")));
        writeScratch("query/commits/0", {});
        writeScratch("query/offsets/0", "v1\n" + times("-\n", 5'000'000));
        refuses("a checkpoint's sources", {"offsets", "--store", "checkpoint://" + scratchPath("query")},
                "over 1,000 sources");
    }

    static void addOptions()
    {
        refuses("expression",
                {"run", file("topics=['t']\nsink='stdout'\nwhere='" + times("1 or ", 100'000) + "1'")},
                "at most 128 KB");
        refuses("its depth", tail({"--where", times("(", 101) + "1" + times(")", 101)}), "at most 100 deep");
        refuses("its patterns", tail({"--where", numbered("key matches 'a%1'", 101, " or ")}),
                "at most 100 regular");
        refuses("one pattern", tail({"--where", "key matches '\\pL{1000}'"}), "too large");
        refuses("its json() calls", tail({"--where", numbered("json(value.a%1)", 33, " or ")}),
                "at most 32 different");
        refuses("fields", tail({"--select", numbered("value.a%1", 1001, ",")}), "at most 1,000 fields");
        refuses("template", {"offsets", "--store", redisStore("?key=" + times("a", 1025))},
                "at most 1024 bytes");
        refuses("its depth in JSON",
                {"offsets", "--store", redisStore("?value=" + times("[", 40) + "{offset}" + times("]", 40))},
                "at most 32 levels");
        refuses("number", tail({"--limit", "12345678901234567890"}), "too large for 64 bits");
        refuses("duration", {"serve", "--interval", "999999999d"}, "limit of 100 years");
        refuses("timeout", {"offsets", "--timeout", "2h"}, "between 1ms and 1h");
        refuses("token", {"offsets", "--token-command", "yes"}, "printed over 1 MB");
    }

    static void addRecordsAndValues()
    {
        const auto avro = [](const QByteArray& schema) {
            return "avro:" + file(QByteArray(schema).replace('\'', '"'), ".avsc");
        };
        const auto proto = [](const QByteArray& schema) {
            return "protobuf:" + file("syntax='proto3';" + schema, ".proto");
        };
        refuses("JSON's depth", tailOf(times("[", 100'000) + times("]", 100'000), "json"),
                "more than 1024 deep");
        refuses("Avro's depth",
                tailOf(times("\x02", 100'000),
                       avro("{'type':'record','name':'N','fields':[{'name':'n','type':['null','N']}]}")),
                "nests too deep");
        const auto nulls = avro("{'type':'array','items':'null'}");
        refuses("Avro's lists", tailOf("\x80\x80\x80\x80\x01", nulls), "longer than the record");
        refuses("Avro's output", tailOf(times("\x80\x89\x7a", 10'000), nulls), "decodes to too much");
        refuses(
            "Avro's names",
            tail({"--value-format", avro("{'type':'enum','symbols':[],'name':'" + times("n", 1025) + "'}")}),
            "over 1024 characters");
        refuses("Protobuf schema's depth", tail({"--value-format", proto(times("message a{", 100'000))}),
                "nests over 100 deep");
        refuses("Protobuf's output",
                tailOf(QByteArray("\x0a\x00", 2).repeated(1'000'000),
                       proto("message L{repeated I i=1;} message I{int32 " + times("n", 1000) + "=1;}")),
                "decodes to over 256 MB");
        refuses("Protobuf's depth", tailOf(times("\x13", 100'000), proto("message L{L l=1;}")),
                "not a Protobuf L");
        redisCli({"SETRANGE", "wide:t:0", QString::number(16 << 20), "1"});
        refuses("stored value", {"offsets", "--store", redisStore("?key=wide:{topic}:{partition}")},
                "value is over 16 MB");
        redisCli({"SETRANGE", "vast:t:0", QString::number(300 << 20), "1"});
        refuses("Redis's reply", {"offsets", "--store", redisStore("?key=vast:{topic}:{partition}")},
                "limit of 256 MB");
    }

private slots:
    void initTestCase() { createTopic("t", 1, 1); }

    void whatIsPastALimitIsRefused_data()
    {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("cause");
        addFiles();
        addOptions();
        addRecordsAndValues();
    }
    void whatIsPastALimitIsRefused()
    {
        QFETCH(const QStringList, arguments);
        QFETCH(const QString, cause);
        const auto ran = capped(arguments);
        VERIFY_CONTAINS(ran.err, cause);
        QVERIFY(ran.status >= 1 && ran.status <= 3);
    }

    void aReplyThatNestsTooDeepIsRefused()
    {
        // No real Redis answers so.
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        const auto store = QString("redis://127.0.0.1:%1").arg(server.serverPort());
        const QStringList arguments{"offsets", "--store", store};
        auto running = std::async(std::launch::async, [&] { return capped(arguments); });
        QVERIFY(server.waitForNewConnection(30'000));
        auto* socket = server.nextPendingConnection();
        socket->write(times("*1\r\n", 2'000'000) + ":0\r\n");
        while (socket->waitForBytesWritten(1000)) {
        }
        VERIFY_CONTAINS(running.get().err, "a reply nests over 100 deep");
    }

    void whatIsAtALimitIsTaken()
    {
        for (const auto& more : {QStringList{"--where", times("(", 100) + "1" + times(")", 100)},
                                 {"--where", numbered("key matches 'a%1'", 100, " or ")},
                                 {"--where", numbered("json(value.a%1)", 32, " or ")},
                                 {"--select", numbered("value.a%1", 1000, ",")}})
            VERIFY_STATUS(capped(tail(more)), 0);
    }
};

TIDEMARK_SUITE(LimitsTest)
#include "limits_test.moc"
