#include "core/decode/avro.h"
#include "core/expr/expression.h"
#include "core/expr/json_text.h"
#include "core/expr/plain_json.h"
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

    void theQuickCheckAcceptsOnlyJson()
    {
        // The first rules every value out, and so only checks it. The second must parse it.
        const auto quick = Evaluator::create(*Expressions::compile("value.a == 'nowhere'", "")),
                   full = Evaluator::create(*Expressions::compile("value.a", ""));
        const auto agree = [&](std::string_view value) {
            const Record record{.value = value};
            quick->load(record);
            full->load(record);
            return quick->valueIsJson() == full->valueIsJson();
        };
        const std::string sound = R"({"a":[1,-2.5e3,true,false,null,{},[]],"b\n":{"c":"d\"\\"}})";
        const std::string_view bytes = "{}[],:\"\\ux0-.e \n\xff";
        QVERIFY(expr::PlainJson().accepts(sound));
        for (std::size_t at = 0; at <= sound.size(); ++at) {
            std::vector broken{sound.substr(0, at), sound.substr(at), std::string(sound).erase(at, 1)};
            for (const char byte : bytes)
                broken.insert(broken.end(), {std::string(sound).insert(at, 1, byte),
                                             std::string(sound).replace(at, 1, 1, byte)});
            for (const auto& value : broken)
                QVERIFY2(agree(value), value.c_str());
        }
        QVERIFY(agree(std::string(1025, '[') + std::string(1025, ']')) && agree("[1e999]"));
    }

    void pathsThatBeginAlikeKeepTheirOwnValues()
    {
        QCOMPARE(evaluate("p = value.a.x, q = value.b.x, r = value.a[\"0\"], s = value.a[0], t = key.a.x, "
                          "u = json(value.c).a.x, v = json(value.d).a.x",
                          "{'a':{'x':1,'0':2},'b':{'x':3},'c':{'a':{'x':4}},'d':{'a':{'x':5}}}"),
                 "{'p':1,'q':3,'r':2,'s':null,'t':null,'u':4,'v':5}");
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
