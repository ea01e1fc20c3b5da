#include "core/health/metrics.h"

#include "core/health/verdict.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark {
namespace {

std::string metricLabel(std::string_view name, std::string_view value)
{
    return fmt::format(
        "{}=\"{}\"", name,
        qt(value).replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").toStdString());
}

class Gauge {
public:
    Gauge(std::string_view name, std::string_view help)
        : m_name(name), m_text(fmt::format("# HELP {0} {1}\n# TYPE {0} gauge\n", name, help))
    {
    }

    void add(std::string_view labels, std::optional<std::int64_t> value)
    {
        if (value)
            fmt::format_to(std::back_inserter(m_text), "{}{{{}}} {}\n", m_name, labels, *value);
    }
    void add(std::string_view labels, std::optional<Millis> time)
    {
        if (time)
            fmt::format_to(std::back_inserter(m_text), "{}{{{}}} {}\n", m_name, labels, *time / 1.0s);
    }
    const std::string& text() const { return m_text; }

private:
    std::string_view m_name;
    std::string m_text;
};

} // namespace

std::string prometheusMetrics(std::span<const SharedSnapshot> snapshots, const std::string& clusterName)
{
    const auto saysNothing = [](const LagTotal& total) { return total.sum == 0 && !total.complete(); };
    Gauge offset("kafka_consumergroup_group_offset", "The next offset that the group will read."),
        lag("kafka_consumergroup_group_lag", "Offsets behind the high watermark."),
        age("kafka_consumergroup_group_lag_seconds",
            "The age of the oldest unread record, by its own timestamp."),
        maxLag("kafka_consumergroup_group_max_lag", "The group's greatest lag."),
        maxAge("kafka_consumergroup_group_max_lag_seconds", "The group's greatest known age."),
        sumLag("kafka_consumergroup_group_sum_lag", "The sum of the group's known lags."),
        topicLag("kafka_consumergroup_group_topic_sum_lag", "The sum of its known lags on a topic."),
        earliest("kafka_partition_earliest_offset", "The log's start."),
        latest("kafka_partition_latest_offset", "The high watermark."),
        status("tidemark_group_status", "1 for the group's current status."),
        unknown("tidemark_group_unknown_partitions", "Partitions that the group's sums leave out."),
        catchUp("tidemark_group_catch_up_seconds", "Until the group has caught up, at its current pace."),
        untilLoss("tidemark_group_retention_left_seconds", "Until retention may delete an unread record."),
        up("tidemark_store_up", "1 if the whole store was read.");
    const auto cluster = metricLabel("cluster_name", clusterName);
    std::map<std::pair<std::string_view, PartitionId>, const PartitionRow*> logs;
    for (const auto& snapshot : snapshots) {
        const auto store = cluster + ',' + metricLabel("store", snapshot->store.text);
        up.add(store, snapshot->whole() ? 1 : 0);
        for (const auto& group :
             snapshot->reading.groups | std::views::filter(std::not_fn(&GroupRows::stale))) {
            const auto ofGroup = store + ',' + metricLabel("group", group.name);
            std::optional<std::int64_t> greatest;
            for (const auto& topic : group.topics) {
                const auto ofTopic = ofGroup + ',' + metricLabel("topic", topic.name);
                const auto total = totalOf(topic);
                topicLag.add(ofTopic, saysNothing(total) ? std::nullopt : total.lag());
                for (const auto& row : topic.partitions | std::views::filter([](const PartitionRow& each) {
                                           return each.partition.has_value();
                                       })) {
                    const auto ofPartition = fmt::format("{},partition=\"{}\"", ofTopic, *row.partition);
                    offset.add(ofPartition, row.stored.offset);
                    lag.add(ofPartition, lagOf(row));
                    age.add(ofPartition, RowPath{snapshot.get(), &group, &topic, &row}.health().age);
                    greatest = std::max(greatest, lagOf(row));
                    if (row.end)
                        logs[{topic.name, *row.partition}] = &row;
                }
            }
            const auto verdict = verdictOf({snapshot.get(), &group});
            maxLag.add(ofGroup, saysNothing(verdict.total) ? std::nullopt : greatest);
            maxAge.add(ofGroup, verdict.reportedAge());
            sumLag.add(ofGroup, saysNothing(verdict.total) ? std::nullopt : verdict.total.lag());
            status.add(ofGroup + ',' + metricLabel("status", nameOf(verdict.status)), 1);
            unknown.add(ofGroup, verdict.total.rows - verdict.total.known);
            catchUp.add(ofGroup, verdict.untilCaughtUp);
            untilLoss.add(ofGroup, verdict.untilLoss);
        }
    }
    for (const auto& [name, row] : logs) {
        const auto ofPartition =
            fmt::format("{},{},partition=\"{}\"", cluster, metricLabel("topic", name.first), name.second);
        earliest.add(ofPartition, row->start);
        latest.add(ofPartition, row->end);
    }
    std::string text;
    for (const auto* gauge : {&offset, &lag, &age, &maxLag, &maxAge, &sumLag, &topicLag, &earliest, &latest,
                              &status, &unknown, &catchUp, &untilLoss, &up})
        text += gauge->text();
    return text;
}

} // namespace tidemark
