#include "core/edit/offsets_file.h"
#include "core/edit/plan_file.h"
#include "core/journal/journal.h"
#include "core/settings/folders.h"
#include "core/sql/database.h"
#include "tests/support/suite.h"

using namespace tidemark;
using namespace tidemark::test;

class EditFilesTest : public QObject {
    Q_OBJECT

    static QString parsed(const QByteArray& text)
    {
        const auto file = parseOffsetsFile(text.toStdString(), "kafka");
        if (!file)
            return qt(file.error().message);
        QStringList rows;
        for (const auto& line : file->lines)
            rows << qt(fmt::format("{} {} {} {}", line.group.value_or("-"), line.partition.topic,
                                   line.partition.partition, line.offset));
        return rows.join(" | ");
    }

private slots:
    void aSpreadsheetsFileLoadsLikeACleanOne_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto form = [](const char* name, const QByteArray& text) { QTest::newRow(name) << text; };
        form("clean", "t,0,1234\nt,1,9007199254740993\n");
        form("title, header, semicolons, CRLF",
             "Offsets, May 2024;;\r\n;;\r\nTopic;Partition;Offset\r\nt;0;1234\r\n;;\r\nt;1;9007199254740993");
        form("title and no header", "Offsets to restore,,\n\nt,0,1234,\n t , 1 , 9007199254740993\n");
        form("tabs and other column order",
             "NEW-OFFSET\tnote\tTOPIC\tPARTITION\n1234.0\tx\tt\t0\n9007199254740993\t\tt\t1\n");
        form("quotes and thousands", "sep=,\r\"t\",\"0\",\"1,234\"\r\"t\",\"1\",\"9,007,199,254,740,993\"\r");
        form("an empty first column", ",t,0,1234\n,t,1,9007199254740993\n");
        form("our own export", "store,topic,partition,offset,state\nkafka,t,0,1234,ok\nkafka,t,1,"
                               "9007199254740993,ok\nkafka,t,2,,no-commit\nzk://z,t,0,1,ok\n");
    }
    void aSpreadsheetsFileLoadsLikeACleanOne()
    {
        QFETCH(QByteArray, text);
        QCOMPARE(parsed(text), "- t 0 1234 | - t 1 9007199254740993");
    }

    void aGroupMayHoldCommasAndQuotes() { QCOMPARE(parsed("\"a,\"\"b\"\"\",t,0,1\n"), "a,\"b\" t 0 1"); }

    void ourOwnExportsApostropheIsNotPartOfAName()
    {
        QCOMPARE(parsed("group,topic,partition,offset,state\n'-g,t,0,1,ok\n'g,t,0,2,ok\n"),
                 "-g t 0 1 | 'g t 0 2");
    }

    void aBadFileNamesTheLineAndTheCause()
    {
        const std::map<QByteArray, QString> files{{"t,0\nt,1,5\n", "line 1: it has 2 values"},
                                                  {"t,0,5\n\nt,1,-2\n", "line 3: the offset -2 is negative"},
                                                  {"t,0,12345678901234567890", "too large"},
                                                  {"t,0,9.00720E+15", "rounded by a spreadsheet"},
                                                  {"t;0;1.000", "decimals or thousands"},
                                                  {"t,0,5\nt,0,6", "line 2: line 1 gives"},
                                                  {"t,0,5\nt,1,1,234", "line 2: it has 4 values"},
                                                  {"t,zero,ten\nt,1,5", "line 1: the partition"},
                                                  {"t,0,5\ntopic,partition,offset\nt,1,5", "above"},
                                                  {"\n\n", "no rows"}};
        for (const auto& [text, cause] : files)
            VERIFY_CONTAINS(parsed(text), cause);
    }

    // Released files must open for ever: add samples, and never change these.
    void opensAVersionOnePlan()
    {
        const auto plan = loadPlan(TIDEMARK_SOURCE_DIR "/tests/samples/plan-1.json").value();
        QCOMPARE(plan.rows.at(0).before(), 9007199254740993);
        QCOMPARE(plan.rows.at(0).after(), 20);
        QCOMPARE(plan.rows.at(1).change.expected.bytes, "oops");
        QCOMPARE(plan.store.servers + plan.clusterId + plan.topicIds.at("t"), "cache:6379cid");

        auto text = readFile(TIDEMARK_SOURCE_DIR "/tests/samples/plan-1.json");
        const auto misspelt =
            writeScratch("misspelt.json", QByteArray(text).replace("\"after\"", "\"aftr\""));
        VERIFY_CONTAINS(qt(loadPlan(misspelt.toStdString()).error().message), "row 1: \"after\" must be");
    }

    void opensAVersionOneJournal()
    {
        QVERIFY(makePrivateFolder(dataFolder()));
        const auto statements =
            readFile(TIDEMARK_SOURCE_DIR "/tests/samples/journal-1.sql").trimmed().chopped(1).split(';');
        const auto sample = Database::open(Journal::path(), {}).value();
        for (const auto& statement : statements)
            QVERIFY(sample->run(statement));
        const auto journal = Journal::open().value();
        const auto entry = journal->entry(7).value();
        QCOMPARE(entry.status, EditStatus::Applied);
        QCOMPARE(entry.who + entry.store + entry.action + entry.reason,
                 "me@deskkafkareset to latestbad deploy");
        const auto row = journal->rows(7).value().at(0);
        QVERIFY(row.change.key == (OffsetKey{"g", "t", 3}));
        QCOMPARE(fmt::format("{} {} {} {}", *row.change.expected.offset, row.change.expected.bytes,
                             row.change.expected.version, *row.change.offset),
                 "40 meta 2 100");

        QVERIFY(sample->run("PRAGMA user_version = 99"));
        VERIFY_CONTAINS(qt(Journal::open().error().message), "newer Tidemark");
    }
};

TIDEMARK_SUITE(EditFilesTest)
#include "edit_files_test.moc"
