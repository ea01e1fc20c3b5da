#include "core/text/escape.h"
#include "core/text/row_writer.h"
#include "core/text/times.h"
#include "tests/support/cli.h"

#include <QJsonDocument>
#include <rapidcheck.h>

using namespace tidemark;

static const std::string expectedJson =
    "{\"name\":\"=cmd(),\\\"é\\\"\\u001b\",\"n\":9007199254740993,\"never\":null}\n"
    "{\"name\":\"b\",\"n\":null,\"never\":null}\n";

class TextTest : public QObject {
    Q_OBJECT

    static std::string render(RowFormat format)
    {
        std::string text;
        RowWriter writer(format, {"name", "n", "never"}, toString(text));
        writer.add({std::string_view("=cmd(),\"é\"\x1b"), std::int64_t(9007199254740993), {}});
        writer.add({std::string_view("b"), {}, {}});
        return writer.finish() ? text : "";
    }

private slots:
    void eachFormatKeepsTextAsText()
    {
        QCOMPARE(render(RowFormat::Csv), "name,n,never\n\"'=cmd(),\"\"é\"\"\x1b\",9007199254740993,\nb,,\n");
        QCOMPARE(render(RowFormat::Json), expectedJson);
        QCOMPARE(render(RowFormat::Table), "NAME                           N\n=cmd(),\"é\"\\x1b  "
                                           "9007199254740993\nb                              -\n");
    }

    void anyBytesMakeValidJson()
    {
        QVERIFY(rc::check([](const std::string& bytes) {
            std::string text = "[";
            appendJsonString(text, bytes);
            const auto parsed = QJsonDocument::fromJson(QByteArray::fromStdString(text + "]"));
            RC_ASSERT(parsed[0].isString() && parsed[0].toString() == qt(bytes));
        }));
    }

    void aShellReadsACommandBack()
    {
        const auto line = shellCommand({"printf", "%s|", "it's", "", "$(id) *", "a=b"});
        QCOMPARE(test::run("sh", {"-c", qt(line)}).out, "it's||$(id) *|a=b|");
    }

    void readsDurations()
    {
        const std::map<std::string, Millis> good{{"0", 0s},       {"250ms", 250ms}, {"1.5s", 1500ms},
                                                 {"15m", 15min},  {"1h30m", 90min}, {"PT15M", 15min},
                                                 {"P1DT2H", 26h}, {"PT0.5S", 500ms}};
        for (const auto& [text, expected] : good)
            QCOMPARE(parseDuration(text).value_or(-1ms).count(), expected.count());
        for (const auto* text : {"", "10", "P", "PT", "P1M", "-5s", "5 parsecs", "99999999999999999999s"})
            QVERIFY2(!parseDuration(text), text);
    }

    void readsTimesAsUtcUnlessTheyHaveAZone()
    {
        for (const auto* text : {"2024-05-01T12:00:00.000", "2024-05-01 12:00", "2024-05-01T14:00:00+02:00",
                                 "2024-05-01T14:00:00.000+02", "2024-05-01 12:00:00.000 UTC"})
            QCOMPARE(isoTime(parseTime(text).value_or(Timestamp())), "2024-05-01T12:00:00.000Z");
        for (const auto* text :
             {"2023-02-29T00:00:00", "2024-05-01T25:00", "01/05/2024", "2024-05-01 soon", "1969-12-31"})
            QVERIFY2(!parseTime(text), text);
    }
};

TIDEMARK_SUITE(TextTest)
#include "text_test.moc"
