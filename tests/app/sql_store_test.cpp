#include "tests/support/stores.h"

using namespace tidemark::test;

/// What is particular to SQL; store_contract_test has the rest.
class SqlStoreTest : public QObject {
    Q_OBJECT

    QString query(const QString& statement) const
    {
        return sql(m_server, QString(statement).replace("TBL", m_table));
    }
    QString store(const QString& options = {}) const
    {
        return sqlStore(m_server, "table=" + m_table + options);
    }
    Run edit(const QString& command, const QStringList& more) const
    {
        return cliJson(command, more + QStringList{"--execute", "--observe", "0s"});
    }
    Run job(const QString& topic, const QStringList& more = {}) const
    {
        return cli(QStringList{"run", "-b", address("kafka"), "--store", store(), "--topic", topic, "--until",
                               "end", "--observe", "0s", "--sink",
                               sqlStore(m_server, "table=" + m_table + "_out")} +
                   more);
    }
    void createPlain() const
    {
        query(R"(CREATE TABLE TBL (topic VARCHAR(99), "partition" INT, "offset" BIGINT))");
    }

    QString m_server, m_table;

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("server");
        for (const auto* server : {"sqlite", "postgresql", "mariadb"})
            QTest::newRow(server) << server;
    }
    void initTestCase()
    {
        createTopic("t", 2, 100);
        createTopic("odd", 1, 0);
        peer("produce",
             {{"topic", "odd"},
              {"records",
               QJsonArray{
                   QJsonObject{{"key", "');--\\"}, {"value", "{\"n\":9007199254740993,\"s\":\"a'\\\\b?\"}"}},
                   QJsonObject{{"key", ""}}, QJsonObject{{"value", QString::fromLatin1("\xff\0", 2)}}}}});
    }
    void init()
    {
        QFETCH_GLOBAL(QString, server);
        m_server = server;
        m_table = uniqueGroup();
    }

    void aClusterThatIsDownIsReported()
    {
        createPlain();
        query("INSERT INTO TBL VALUES ('t', 0, 1)");
        const auto down = cli({"offsets", "-b", address("redis"), "--timeout", "1s", "--store", store()});
        VERIFY_STATUS(down, 1);
        VERIFY_CONTAINS(down.err, "Kafka at");
    }

    void usesTheUsersColumnsAndKeepsTheOthers()
    {
        query("CREATE TABLE TBL (group_id VARCHAR(99), topic_name VARCHAR(99), part VARCHAR(9), last_offset "
              "VARCHAR(30), owner VARCHAR(9) NOT NULL)");
        query("INSERT INTO TBL VALUES ('o''b', 't', '0', '39', 'ann'), ('o''b', 't', '1', '9', 'bo'), "
              "('other', 't', '0', '1', 'cy')");
        const auto columns =
            store("&topic_column=topic_name&partition_column=PART&offset_column=last_offset&meaning=last");
        VERIFY_CONTAINS(cliJson("offsets", {"--store", store()}).err,
                        "set topic_column= to one of group_id, topic_name");
        VERIFY_CONTAINS(cliJson("offsets", {"--store", columns}).err, "add group_column=group_id");
        const QStringList scope{"--store", columns + "&group_column=group_id", "--group", "o'b"};
        QCOMPARE(cliJson("offsets", scope).pick({"offset", "lag"}), "40 60 | 10 90");
        VERIFY_STATUS(edit("reset", scope + QStringList{"--all-topics", "--to-latest"}), 0);
        const auto* all = "SELECT last_offset, owner FROM TBL ORDER BY owner";
        QCOMPARE(query(all), "99 ann | 99 bo | 1 cy");
        VERIFY_STATUS(edit("delete", scope), 0);
        QCOMPARE(query(all), "1 cy");
        VERIFY_STATUS(edit("undo", {}), 0);
        QCOMPARE(query(all), "99 ann | 99 bo | 1 cy");
        VERIFY_CONTAINS(
            cliJson("discover", {"--store", sqlStore(m_server, {})}).pick({"store"}),
            "group_column=group_id&topic_column=topic_name&partition_column=part&offset_column=last_offset");
    }

    void anUndoPutsBackEveryKindOfColumn()
    {
        const bool postgreSql = m_server == "postgresql";
        query(
            QString(
                R"(CREATE TABLE TBL (id %1, topic VARCHAR(9), "partition" INT, "offset" BIGINT, state %2, ratio FLOAT, )"
                R"(twice BIGINT GENERATED ALWAYS AS ("offset" * 2) STORED))")
                .arg(postgreSql ? "INT GENERATED ALWAYS AS IDENTITY" : "INT", postgreSql ? "BYTEA" : "BLOB"));
        const QString state = postgreSql ? "'\\xff00fe'" : "X'ff00fe'",
                      ratio = m_server == "mariadb" ? "1234567.125" : "0.30000000000000004";
        query(R"(INSERT INTO TBL (topic, "partition", "offset", state, ratio) VALUES )" +
              QString("('t', 0, 5, %1, %2)").arg(state, ratio));
        const auto exact =
            QString("SELECT id, twice FROM TBL WHERE state = %1 AND ratio = %2").arg(state, ratio);
        const auto before = query(exact);
        QVERIFY(before.endsWith(" 10"));
        VERIFY_STATUS(edit("delete", {"--store", store()}), 0);
        QCOMPARE(query(exact), "");
        VERIFY_STATUS(edit("undo", {}), 0);
        QCOMPARE(query(exact), before);
    }

    void nullAndRepeatedRowsAreUnreadable()
    {
        createPlain();
        query("INSERT INTO TBL VALUES ('t', 0, NULL), ('t', 1, 5), ('t', 1, 6)");
        const auto run = cliJson("offsets", {"--store", store()});
        VERIFY_STATUS(run, 3);
        QCOMPARE(run.pick({"group", "offset", "state"}), "null null unreadable | null null unreadable");
        const QStringList reset{"--store", store(), "--to-latest", "--topic"};
        VERIFY_CONTAINS(edit("reset", reset + QStringList{"t:0"}).err, "the value is NULL");
        VERIFY_CONTAINS(edit("reset", reset + QStringList{"t:1", "--replace-unreadable"}).err,
                        "several rows");
        VERIFY_STATUS(edit("reset", reset + QStringList{"t:0", "--replace-unreadable"}), 0);
        VERIFY_STATUS(edit("undo", {}), 0);
        QCOMPARE(query(R"(SELECT "offset" FROM TBL WHERE "partition" = 0)"), "NULL");
    }

    void theSinkKeepsEveryByte()
    {
        createPlain();
        const auto run = job("odd");
        VERIFY_STATUS(run, 0);
        VERIFY_CONTAINS(run.err, "Exactly once");
        QCOMPARE(
            query(R"(SELECT "offset", "key", value, value_base64 FROM TBL_out ORDER BY 1)"),
            "0 ');--\\ {\"n\":9007199254740993,\"s\":\"a'\\\\b?\"} NULL | 1  NULL NULL | 2 NULL NULL /wA=");
        QCOMPARE(query("SELECT * FROM TBL"), "odd 0 3");
    }

    void aBatchThatTheTableRefusesCommitsNothing()
    {
        createPlain();
        query("CREATE TABLE TBL_out (n BIGINT, s VARCHAR(9) CHECK (s <> 'no'))");
        VERIFY_CONTAINS(job("odd", {"--select", "n = value.n, extra = value.s", "--limit", "1"}).err,
                        "has no column extra");
        if (m_server != "sqlite")
            VERIFY_CONTAINS(job("odd", {"--select", "n = 1.25", "--limit", "1"}).err, "would round 1.25");
        VERIFY_STATUS(job("odd", {"--select", R"(n = value.n, s = "no")", "--limit", "1"}), 1);
        QCOMPARE(query("SELECT * FROM TBL") + query("SELECT * FROM TBL_out"), "odd 0 0");
        VERIFY_STATUS(job("odd", {"--select", "n = value.n, s = value.s", "--limit", "1"}), 0);
        QCOMPARE(query("SELECT * FROM TBL_out"), "9007199254740993 a'\\b?");
    }

    void aServerThatFailsIsNamed()
    {
        if (m_server == "sqlite") {
            VERIFY_CONTAINS(
                cliJson("offsets", {"--store", "sqlite://" + scratchPath("none.db") + "?table=t"}).err,
                "no such file");
            QVERIFY(!QFile::exists(scratchPath("none.db")));
            return;
        }
        const auto wrong =
            cliJson("offsets", {"--store", store().replace("password_env=SQL_PASSWORD", "password=hunter2")});
        VERIFY_STATUS(wrong, 1);
        QVERIFY2(wrong.err.contains("password") && !wrong.err.contains("hunter2"), qPrintable(wrong.err));
        const auto text = store();
        control(m_server, "freeze");
        const auto frozen = cliJson("offsets", {"--store", text, "--timeout", "1s"});
        control(m_server, "thaw");
        VERIFY_CONTAINS(frozen.err, "no answer within 1 s");
        if (m_server == "mariadb") {
            query(R"(CREATE TABLE TBL (topic VARCHAR(99), "partition" INT, "offset" BIGINT) ENGINE=MyISAM)");
            VERIFY_CONTAINS(edit("reset", {"--store", store(), "--topic", "t", "--to-latest"}).err,
                            "no transactions");
        }
    }
};

TIDEMARK_SUITE(SqlStoreTest)
#include "sql_store_test.moc"
