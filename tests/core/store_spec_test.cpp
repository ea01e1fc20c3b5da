#include "core/stores/store_spec.h"
#include "tests/support/suite.h"

#include <rapidcheck.h>

using namespace tidemark;

class StoreSpecTest : public QObject {
    Q_OBJECT
private slots:
    void fillsInDefaults()
    {
        const auto redis = StoreSpec::parse("redis://cache").value();
        QCOMPARE(redis.servers, "cache:6379");
        QCOMPARE(redis.layout.key.render(), "{group}_{topic}_{partition}");
        const auto zookeeper = StoreSpec::parse("zk://a,b:2182,[::1]").value();
        QCOMPARE(zookeeper.servers, "a:2181,b:2182,[::1]:2181");
        QCOMPARE(zookeeper.layout.key.render(), "/consumers/{group}/offsets/{topic}/{partition}");
    }

    void theIdentityThatHistoryIsFiledUnderStaysTheSame()
    {
        const auto first = StoreSpec::parse("redis://h").value(),
                   other = StoreSpec::parse("redis://h/3").value();
        QCOMPARE(first.identity(), "Redis at h:6379/0 {group}_{topic}_{partition}    -1 false");
        QCOMPARE(other.identity(), "Redis at h:6379/3 {group}_{topic}_{partition}    -1 false");
        QCOMPARE(other.place(), "Redis at h:6379/3");
    }

    void aPathWithNoPlaceholdersIsAChroot()
    {
        QCOMPARE(StoreSpec::parse("zk://h/kafka/")->layout.key.render(),
                 "/kafka/consumers/{group}/offsets/{topic}/{partition}");
        QCOMPARE(StoreSpec::parse("zk://h/t/{topic}/{partition}?chroot=/app")->layout.key.render(),
                 "/app/t/{topic}/{partition}");
        QCOMPARE(StoreSpec::parse("zk://h/consumers?topic=t&partition=0")->layout.key.render(), "/consumers");
    }

    void decodesTemplates()
    {
        const auto spec =
            StoreSpec::parse(
                "redis://h/3?key={{group}}%23a+b%26100%_%7Bx}{topic}&field={partition}&meaning=last")
                .value();
        QCOMPARE(spec.layout.key.render({"g", "t"}), "{g}#a+b&100%_{x}t");
        QCOMPARE(spec.database, 3);
        QVERIFY(spec.layout.storesLast);
    }

    void keepsPasswordsOutOfItsText_data()
    {
        QTest::addColumn<QString>("text");
        for (const auto* text : {"redis://:hunter2@h", "redis://hunter2@h", "redis://me:hunter2@h/1",
                                 "redis://h?password=hunter2", "zk://me:hunter2@h"})
            QTest::newRow(text) << text;
    }
    void keepsPasswordsOutOfItsText()
    {
        QFETCH(QString, text);
        const auto spec = StoreSpec::parse(text.toStdString()).value();
        QCOMPARE(spec.password, "hunter2");
        QVERIFY(!spec.text.contains("hunter2"));
        QCOMPARE(StoreSpec::parse(spec.text)->user, spec.user);
    }

    void namesTheCauseOfABadString_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("cause");
        const auto bad = [](const char* text, const char* cause) { QTest::newRow(text) << text << cause; };
        bad("mongo://:hunter2@h", "must be kafka");
        bad("redis://", "address is missing");
        bad("redis://h:99999", "host:port");
        bad("redis://me:hun/ter2@h", "%2F");
        bad("redis://h/zero", "database");
        bad("redis://h?key={grp}_{topic}_{partition}", "{grp} at column 1");
        bad("redis://h?key={topic}", "no partition");
        bad("redis://h?key={partition}", "no topic");
        bad("redis://h?meaning=first", "next or last");
        bad("redis://h?passwd=hunter2", "no option passwd");
        bad("redis://h?group=a&group=b", "twice");
        bad("zk://h/a//{topic}/{partition}", "empty step");
    }
    void namesTheCauseOfABadString()
    {
        QFETCH(QString, text);
        QFETCH(QString, cause);
        const auto spec = StoreSpec::parse(text.toStdString());
        QVERIFY(!spec);
        VERIFY_CONTAINS(qt(spec.error().message), cause);
        QVERIFY(!spec.error().message.contains("ter2"));
    }

    void escapesGlobCharacters()
    {
        QCOMPARE(NameTemplate::parse("[a]*{group}:{topic}:{partition}")->glob({.group = "g?\\"}),
                 R"(\[a\]\*g\?\\:*:[0-9]*)");
    }

    void everyReadingRendersBackToItsName()
    {
        QVERIFY(rc::check([] {
            const auto name = rc::gen::nonEmpty(rc::gen::resize(
                8, rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab01_-.")))));
            const auto layout =
                NameTemplate::parse(*rc::gen::element<std::string>("{group}_{topic}_{partition}",
                                                                   "{topic}{partition}-{group}",
                                                                   "{group}.{topic}.{partition}_{partition}"))
                    .value();
            const auto group = *name, topic = *name;
            const Names names{group, topic, *rc::gen::inRange(0, 200)};
            const auto key = layout.render(names);
            int originals = 0;
            layout.match(key, {}, [&](const Names& reading) {
                RC_ASSERT(layout.render(reading) == key);
                originals += reading == names ? 1 : 0;
            });
            RC_ASSERT(originals == 1);
        }));
    }
};

TIDEMARK_SUITE(StoreSpecTest)
#include "store_spec_test.moc"
