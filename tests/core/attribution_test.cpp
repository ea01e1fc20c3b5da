#include "core/stores/cells/attribution.h"
#include "tests/support/suite.h"

using namespace tidemark;

class AttributionTest : public QObject {
    Q_OBJECT

    /// `topics` gives each partition's end.
    static QString attribute(const ByName<std::vector<Offset>>& topics, const ByName<std::string>& keys,
                             const Selector& selector = {}, const char* store = "redis://h")
    {
        ClusterFacts facts;
        WatermarkTable table;
        for (const auto& [name, ends] : topics) {
            facts.topics[name].partitions.resize(ends.size());
            for (const auto end : ends)
                table[name].push_back({0, end});
        }
        const auto layout = StoreSpec::parse(store)->layout;
        const auto attribution = Attribution::create(layout, selector, facts);
        for (const auto& [key, value] : keys) {
            Cell cell{key, "", value};
            attribution->add(cell);
        }
        const auto reading = attribution->finish([&](const auto&) { return table; });
        QStringList rows;
        for (const auto& group : reading.groups) {
            for (const auto& topic : group.topics) {
                for (const auto& row : topic.partitions) {
                    const auto value = row.stored.offset ? fmt::to_string(*row.stored.offset)
                                       : row.error().contains("ambiguous") ? "ambiguous"
                                                                           : "bad";
                    rows << qt(fmt::format("{}/{}/{}={}", group.name, topic.name, *row.partition, value));
                }
            }
        }
        return rows.join(' ') + (reading.notes.empty() ? "" : " +note");
    }

    const ByName<std::string> m_mysql{{"mysql_offset_mysql_store_offset_0", "40"},
                                      {"mysql_offset_mysql_store_offset_1", "50"}};
    const QString m_right = "mysql_offset/mysql_store_offset/0=40 mysql_offset/mysql_store_offset/1=50";
    const ByName<std::vector<Offset>> m_twins{{"mysql_store_offset", {100, 100}},
                                              {"store_offset", {100, 100}}};

private slots:
    void splitsAgainstTheTopics()
    {
        QCOMPARE(attribute({{"mysql_store_offset", {100, 100}}}, m_mysql), m_right);
    }

    void aRivalTopicLosesOnTheEvidenceAndANoteSaysSo()
    {
        for (const auto& rival : std::vector<std::vector<Offset>>{{100}, {100, 7}, {100, 100, 100}})
            QCOMPARE(attribute({{"mysql_store_offset", {100, 100}}, {"store_offset", rival}}, m_mysql),
                     m_right + " +note");
    }

    void theShorterTopicWinsWhenItFitsBetter()
    {
        QCOMPARE(attribute({{"eu_orders", {3}}, {"orders", {100}}}, {{"billing_eu_orders_0", "40"}}),
                 "billing_eu/orders/0=40 +note");
    }

    void twoReadingsThatFitAreNeverGuessed()
    {
        QCOMPARE(attribute(m_twins, m_mysql).count("=ambiguous"), 4);
        QCOMPARE(attribute(m_twins, m_mysql, {.groups{"mysql_offset"}}), m_right);
        QCOMPARE(attribute(m_twins, m_mysql, {.topics{"mysql_store_offset"}}), m_right);
    }

    void oneSelectorDoesNotStealAnotherGroupsKey()
    {
        const ByName<std::vector<Offset>> topics{{"eu_orders", {3}}, {"orders", {100}}};
        const ByName<std::string> keys{{"billing_eu_orders_0", "40"}};
        QCOMPARE(attribute(topics, keys, {.groups{"billing"}}), " +note");
        QCOMPARE(attribute(topics, keys, {{"billing"}, {"eu_orders"}}), "billing/eu_orders/0=40");
    }

    void aDeletedTopicKeepsItsGroup()
    {
        QCOMPARE(attribute({{"t", {9}}}, {{"my_app_t_0", "1"}, {"my_app_old_topic_0", "2"}}),
                 "my_app/old_topic/0=2 my_app/t/0=1");
    }

    void strangersAreLeftOutWithANote()
    {
        QCOMPARE(attribute({{"t", {9}}}, {{"user_session_17", "{}"}, {"g_t_007", "1"}}), " +note");
    }

    void onlyPlainDecimalsAreOffsets()
    {
        for (const auto* value : {"", "-1", "4.0", " 4", "4\n", "0x10", "9223372036854775808"})
            QCOMPARE(attribute({{"t", {9}}}, {{"g_t_0", value}}), "g/t/0=bad");
    }

    void theLastOffsetIsShownAsTheNext()
    {
        const ByName<std::string> keys{
            {"g_t_0", "-1"}, {"g_t_1", "4"}, {"g_t_2", "-2"}, {"g_t_3", "9223372036854775807"}};
        QCOMPARE(attribute({{"t", {9, 9, 9, 9}}}, keys, {}, "redis://h?meaning=last"),
                 "g/t/0=0 g/t/1=5 g/t/2=bad g/t/3=bad");
    }
};

TIDEMARK_SUITE(AttributionTest)
#include "attribution_test.moc"
