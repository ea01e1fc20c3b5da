#include "core/decode/avro.h"
#include "core/expr/expression.h"
#include "core/expr/json_text.h"
#include "tests/support/suite.h"

#include <rapidcheck.h>

using namespace tidemark;

class ExpressionTest : public QObject {
    Q_OBJECT

    /// Single quotes in `value` stand for double ones.
    static QString evaluate(const QString& select, QString value, Bytes key = "7")
    {
        const auto expressions = Expressions::compile("", select.toStdString());
        if (!expressions)
            return qt(expressions.error().message);
        const auto bytes = value.replace('\'', '"').toStdString();
        const std::vector<Header> headers{{"source", "old"}, {"source", "web"}, {"void", std::nullopt}};
        const Record record{"t", 3, 40, Timestamp(5ms), key, bytes, headers};
        const auto evaluator = Evaluator::create(*expressions);
        evaluator->load(record);
        std::string out;
        evaluator->select(out);
        return qt(out).replace('"', '\'');
    }

private slots:
    void textSearchAgreesWithTheStandardLibrary()
    {
        const auto text = rc::gen::container<std::string>(rc::gen::element('a', 'b'));
        QVERIFY(rc::check([&] {
            const auto whole = *rc::gen::scale(4, text), part = *rc::gen::scale(0.15, text);
            RC_ASSERT(containsText(whole, part) == whole.contains(part));
        }));
    }

    void theShortcutNeverChangesAResult()
    {
        const auto evaluator = Evaluator::create(*Expressions::compile(
            "value.a == \"x/yz\" and \"07\" == json(value.b)[0] and value.c contains \"k\"", ""));
        const auto holds = [&](std::string value) {
            std::ranges::replace(value, '\'', '"');
            const Record record{.value = value};
            evaluator->load(record);
            return evaluator->matches();
        };
        QVERIFY(holds("{'a':'x\\/yz','b':'[\\'07\\']','c':{'k':1}}"));
        QVERIFY(holds("{'a':'x/\\u0079z','b':'[\\'07\\']','c':['k']}"));
        QVERIFY(holds("{'a':'x/yz','b':'[\\'0\\\\u0037\\']','c':'ok'}"));
        QVERIFY(!holds("{'a':'x/yz','b':'[\\'08\\']','c':'ok'}"));
    }

    void decides_data()
    {
        QTest::addColumn<QString>("expression");
        QTest::addColumn<bool>("holds");
        const auto rows = [](bool holds, const QStringList& expressions) {
            for (const auto& expression : expressions)
                QTest::newRow(qPrintable(expression)) << expression << holds;
        };
        rows(true, {"key == \"7\" and key == 7",
                    "value.n == 9007199254740993",
                    "value.n > 9007199254740992",
                    "value.real == 2",
                    "value.s >= 'ab'",
                    "value.twice == 2",
                    "value[\"@f\"].list[-1] == null",
                    "value[\"@f\"].list contains 1",
                    "1 in value[\"@f\"].list",
                    "value.s matches \"^a\\w+$\"",
                    "value contains 'abc'",
                    "json(value.body)[0].cmd == '021003'",
                    "headers['source'] in ['web', 'ios']",
                    "headers.void == null",
                    "headers contains 'void'",
                    "not value.none == 1",
                    "exists(value[\"@f\"].list[1]) and not exists(value.none)",
                    "false and false or true",
                    "value.s != 1",
                    "topic == 't' and partition == 3 and offset == 40 and timestamp == 5",
                    "value.huge > 1e29",
                    "timestamp < '1970-01-02'"});
        rows(false, {"value.n == 9007199254740992", "value.none != 1", "value.none == null", "value.none < 1",
                     "value.s > 1", "value.s.x == 1", "json(value.s) == 'abc'", "false and (false or true)",
                     "value.n in []", "headers.source == 'old'"});
    }
    void decides()
    {
        QFETCH(QString, expression);
        QFETCH(bool, holds);
        const auto value = "{'n':9007199254740993,'real':2.0,'s':'abc','twice':1,'twice':2,'@f':{'list':[1,"
                           "null]},'huge':123456789012345678901234567890,"
                           "'body':'[{\\'cmd\\':\\'021003\\'}]'}";
        QCOMPARE(evaluate("r = " + expression, value), holds ? "{'r':true}" : "{'r':false}");
    }

    void selectsInOrderWithNullForWhatIsMissing()
    {
        QCOMPARE(evaluate("z = key, value.a.b, offset, value.none, all = value, \"x y\" = value.big",
                          "{'a':{'b':[1, 2]},'big':18446744073709551615}"),
                 "{'z':'7','b':[1,2],'offset':40,'none':null,'all':{'a':{'b':[1,2]},'big':"
                 "18446744073709551615},'x y':18446744073709551615}");
        QCOMPARE(evaluate("key, value, value.a", "not json", std::nullopt),
                 "{'key':null,'value':'not json','a':null}");
    }

    void aBrokenDocumentHasNoPathsEvenBeforeTheBreak()
    {
        QCOMPARE(evaluate("value.a", "{'a':1,'b':tru}"), "{'a':null}");
        const auto deep = QString(10'000, '[') + QString(10'000, ']');
        QCOMPARE(evaluate("value.a", "{'a':1,'b':" + deep + "}"), "{'a':null}");
        VERIFY_CONTAINS(qt(jsonProblem(deep.toStdString())), "nested more than 1024 deep");
    }

    void anErrorPointsAtItsColumn()
    {
        const std::map<std::string, QString> errors{{"value.a = 1", "column 9: compare with =="},
                                                    {"vlaue.a == 1", "column 1: expected key"},
                                                    {"key == 'é' and", "column 15"},
                                                    {"key == \"open", "column 8: the quote"},
                                                    {"key matches '('", "column 13: bad regular"},
                                                    {"offset in [1, '2']", "expected a number"},
                                                    {"value.@x", "column 7"},
                                                    {std::string(5000, '(') + "1", "at most 100 deep"}};
        for (const auto& [text, cause] : errors)
            VERIFY_CONTAINS(qt(Expressions::compile(text, "").error().message), cause);
    }

    void anyBytesDecodeToValidJsonOrAnError()
    {
        const auto schema =
            AvroSchema::parse({test::readFile(TIDEMARK_SOURCE_DIR "/tests/samples/order.avsc").toStdString()})
                .value();
        const std::string valid("\x02\x02\x05\x02\x02\x02\x02\x00\xff\x00\x00", 11);
        int decoded = 0;
        QVERIFY(rc::check([&](unsigned char byte) {
            auto bytes = valid;
            bytes[*rc::gen::inRange<std::size_t>(0, bytes.size())] = static_cast<char>(byte);
            std::string out;
            const bool worked = schema->decode(bytes, out).has_value();
            decoded += worked ? 1 : 0;
            RC_ASSERT(!worked || jsonProblem(out).empty());
        }));
        QVERIFY(decoded > 20 && decoded < 290);
    }
};

TIDEMARK_SUITE(ExpressionTest)
#include "expression_test.moc"
