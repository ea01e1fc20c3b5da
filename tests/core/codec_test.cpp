#include "core/stores/cells/codec.h"
#include "tests/support/suite.h"

#include <rapidcheck.h>

using namespace tidemark;

class CodecTest : public QObject {
    Q_OBJECT

    using Offsets = std::map<std::pair<std::string, PartitionId>, std::optional<Offset>>;

    /// Single quotes stand for double ones, here and in values.
    static std::string quotes(std::string text)
    {
        std::ranges::replace(text, '\'', '"');
        return text;
    }
    static Result<StoreSpec> storeOf(const std::string& value)
    {
        return StoreSpec::parse("redis://h?key={group}&topic=t&partition=0&value=" + quotes(value));
    }
    static std::string read(const std::string& value, const std::string& bytes)
    {
        std::string text;
        Cell cell{.bytes = quotes(bytes)};
        decodeCell(
            storeOf(value)->layout, cell, [&](std::span<const ValueEntry> entry, const Stored& stored) {
                text += stored.offset ? fmt::format("{}{}={} ", entry[0].names.topic,
                                                    entry[0].names.partition.value_or(0), *stored.offset)
                                      : "bad ";
            });
        return text;
    }
    static std::string write(const std::string& value, const std::optional<std::string>& bytes,
                             const Offsets& offsets)
    {
        std::vector<Change> changes;
        std::vector<const Change*> all;
        changes.reserve(offsets.size());
        for (const auto& [place, offset] : offsets)
            all.push_back(&changes.emplace_back(Change{{"g", place.first, place.second}, {}, offset}));
        const auto patched =
            patchCell(storeOf(value)->layout, bytes ? std::optional(quotes(*bytes)) : bytes, all, {});
        return patched ? patched->value_or("deleted") : patched.error().message;
    }

    const std::string m_nested = "{'{topic}':{'{partition}':{offset},...},...}";
    const std::string m_ranges =
        "{'at':<ms>,'r':[{'t':'{topic}','p':{partition},'from':<n>,'to':{offset}},...]}";

private slots:
    void readsWhatFitsAndNothingElse()
    {
        QCOMPARE(read(m_nested, " {'a': {'0': 1, '1': '9007199254740993'}, 'version': 2}\n"),
                 "a0=1 a1=9007199254740993 ");
        QCOMPARE(read("{partition}:{offset},...", "0:12, 1:-5,2:7,\n"), "0=12 bad 2=7 ");
        QCOMPARE(read("{topic},{partition},{offset},...", "a,0,1,b,0,2"), "a0=1 b0=2 ");
        QCOMPARE(read("{partition}:{offset},...", ""), "");
        for (const auto* bytes : {"{'a':{'0':1.5}}", "{'a':{'0':null}}", "{'a':{'0':1,'0':2}}",
                                  "{'a':{'0':1}", "{'a':{'0':1}}x", "[]", "7", "{'a':7}"})
            QCOMPARE(read(m_nested, bytes), "bad ");
        for (const auto* bytes : {"0:1,0:2", "0:1,,1:2", "0:1;1:2", "0:", "10.0.0.1"})
            QCOMPARE(read("{partition}:{offset},...", bytes), "bad ");
        QCOMPARE(read("{'offset':{offset}}", "{'offset':1,'offset':2}"), "bad ");
        QCOMPARE(read("{'offset':{offset}}", std::string(100'000, '[')), "bad ");
    }

    void aWriteKeepsEveryOtherByte()
    {
        QCOMPARE(
            write(m_nested, "{ 'z' : {'1': '5' ,\n '0':7}, 'v':1e2, 'e':'\\u00e9' }\n", {{{"z", 1}, 123}}),
            quotes("{ 'z' : {'1': '123' ,\n '0':7}, 'v':1e2, 'e':'\\u00e9' }\n"));
        QCOMPARE(write("{partition}:{offset},...", "1:5, 0:7,2:9,", {{{"t", 0}, 70}}), "1:5, 0:70,2:9,");
    }

    void newEntriesTakeAfterTheirSiblings()
    {
        QCOMPARE(write(m_ranges, "{'at':1,'r':[{'t':'a','p':0,'from':3,'to':'4','x':[]}]}", {{{"b", 2}, 9}}),
                 quotes("{'at':1,'r':[{'t':'a','p':0,'from':3,'to':'4','x':[]},{'t':'b','p':2,'from':9,'to':'"
                        "9','x':[]}]}"));
        VERIFY_CONTAINS(qt(write(m_ranges, {}, {{{"b", 2}, 9}})), "needs <ms>");
        QCOMPARE(write(m_ranges, "{'at':1,'r':[{'t':'a','p':0,'to':4}]}", {{{"a", 0}, std::nullopt}}),
                 quotes("{'at':1,'r':[]}"));
    }

    void aNameCannotForgeAnEntry()
    {
        const auto layout = storeOf("{group}:{partition}:{offset},...")->layout;
        const Change change{{"x:0:1,y", "t", 0}, {}, 5};
        QVERIFY(!patchCell(layout, "a:0:1", std::array{&change}, {}));
    }

    void anyEditsReadBackAsTheyWereMade()
    {
        const auto edits = rc::gen::container<Offsets>(
            rc::gen::pair(rc::gen::element<std::string>("a", "a-1", "b_0.c"), rc::gen::inRange(0, 12)),
            rc::gen::map(rc::gen::inRange<Offset>(-300, 1000),
                         [](Offset n) { return n < 0 ? std::nullopt : std::optional(n); }));
        for (const std::string& value :
             {m_nested, std::string("{'{partition}':{'{topic}':'{offset}'}}"),
              std::string("[['{topic}',{partition},{offset}],...]"),
              std::string("[{'t':'{topic}','ps':[{'p':{partition},'o':{offset}},...]},...]"),
              std::string("{{topic}-{partition}={offset}, ...}"),
              std::string("({topic},{partition},{offset}),(...)")}) {
            QVERIFY(rc::check([&] {
                std::optional<std::string> bytes;
                std::multiset<std::string> expected;
                Offsets model;
                for (int round = 0; round < 3; ++round) {
                    const auto changes = *rc::gen::nonEmpty(rc::gen::resize(8, edits));
                    const auto written = write(value, bytes, changes);
                    bytes = written == "deleted" ? std::nullopt : std::optional(written);
                    for (const auto& [place, offset] : changes)
                        model[place] = offset;
                }
                for (const auto& [place, offset] : model) {
                    if (offset)
                        expected.insert(fmt::format("{}{}={}", place.first, place.second, *offset));
                }
                const auto text = read(value, bytes.value_or(""));
                std::multiset<std::string> found;
                for (const auto entry : split(trimmed(text), ' '))
                    found.emplace(entry);
                RC_ASSERT(found == expected);
            }));
        }
    }

    void aBadTemplatePointsAtItsColumn()
    {
        const std::map<std::string, QString> causes{
            {"{'a':{offset}", "expected , or } at column 14"},
            {"{'a':{topic},'o':{offset}}", "column 6"},
            {"{'o':{ofset}}", "{ofset} at column 6"},
            {"{offset}:{offset}", "column 10"},
            {"{partition}:{offset}...", "column 21"},
            {"{partition}", "{offset} is missing"},
            {std::string(40, '[') + "{offset}" + std::string(40, ']'), "32 levels"}};
        for (const auto& [value, cause] : causes)
            VERIFY_CONTAINS(qt(storeOf(value).error().message), cause);
    }
};

TIDEMARK_SUITE(CodecTest)
#include "codec_test.moc"
