#include "ui/topics/topics_outline.h"

#include "core/text/words.h"

#include <QObject>

#include <ranges>

namespace tidemark::ui {

std::vector<TableColumn> TopicsOutline::columns()
{
    return {{QObject::tr("Topic / partition"), 0}, {QObject::tr("Status"), 18},
            {QObject::tr("Partitions"), 13, true}, {QObject::tr("Leader"), 12},
            {QObject::tr("Replicas"), 13},         {QObject::tr("Start"), 15, true},
            {QObject::tr("End"), 15, true},        {QObject::tr("In the log"), 15, true},
            {QObject::tr("Groups"), 10, true}};
}

TopicsOutline::TopicsOutline(std::shared_ptr<const TopicsOverview> overview,
                             std::vector<SharedSnapshot> snapshots, const QString& filter, bool withInternal,
                             bool stale, SortOrder order)
    : m_overview(std::move(overview)), m_snapshots(std::move(snapshots)), m_stale(stale)
{
    for (const auto& snapshot : m_snapshots) {
        for (const auto& group : snapshot->reading.groups) {
            for (const auto& topic : group.topics)
                m_readers[topic.name].push_back({snapshot.get(), &group, &topic});
        }
    }
    const WordFilter words(filter);
    std::vector<Row> topics;
    for (const auto& name : m_overview->facts->topics | std::views::keys) {
        if ((name.starts_with("__") && !withInternal) || !words.after(name).satisfied())
            continue;
        auto& topic = topics.emplace_back(Row{name});
        for (const auto& partition : partitionRows(name)) {
            topic.size = partition.size ? topic.size.value_or(0) + *partition.size : topic.size;
            topic.leaderless += partition.leaderless;
            topic.underReplicated += partition.underReplicated;
        }
    }
    sort(topics, order);
    for (const auto& topic : topics) {
        const auto id = childId(0, topic.topic);
        addNode(id, 0);
        m_rows.push_back(topic);
        auto partitions = partitionRows(topic.topic);
        sort(partitions, order);
        for (const auto& partition : partitions) {
            addNode(childId(id, *partition.partition), 1);
            m_rows.push_back(partition);
        }
    }
}

std::vector<TopicsOutline::Row> TopicsOutline::partitionRows(std::string_view topic) const
{
    std::vector<Row> rows;
    const auto& partitions = m_overview->facts->topic(topic)->partitions;
    const auto& marks = m_overview->watermarks.find(topic)->second;
    for (PartitionId id = 0; id < std::ssize(partitions); ++id) {
        const auto size = marks[id].end ? std::optional(*marks[id].end - *marks[id].start) : std::nullopt;
        rows.push_back({topic, id, size, size ? 0 : 1,
                        partitions[id].inSync.size() < partitions[id].replicas.size() ? 1 : 0});
    }
    return rows;
}

void TopicsOutline::sort(std::vector<Row>& rows, SortOrder order) const
{
    const auto by = [&](const auto& keyOf) { sortRows(rows, order.descending, keyOf); };
    const auto marksOf = [&](const Row& row) {
        return row.partition ? m_overview->watermarks.find(row.topic)->second[*row.partition] : Watermarks();
    };
    const auto factsOf = [&](const Row& row) -> const auto& {
        return m_overview->facts->topic(row.topic)->partitions;
    };
    switch (order.column) {
    case HealthColumn:
        return by(
            [](const Row& row) { return std::optional(std::pair(-row.leaderless, -row.underReplicated)); });
    case PartitionsColumn: return by([&](const Row& row) { return std::optional(factsOf(row).size()); });
    case LeaderColumn:
        return by([&](const Row& row) {
            return row.partition ? factsOf(row)[*row.partition].leader : std::nullopt;
        });
    case ReplicasColumn:
        return by([&](const Row& row) {
            return factsOf(row).empty() ? nullptr : &factsOf(row)[row.partition.value_or(0)].replicas;
        });
    case StartColumn: return by([&](const Row& row) { return marksOf(row).start; });
    case EndColumn: return by([&](const Row& row) { return marksOf(row).end; });
    case SizeColumn: return by([](const Row& row) { return row.size; });
    case ReadersColumn: return by([&](const Row& row) { return std::optional(readersOf(row.topic).size()); });
    default:
        if (order.descending)
            std::ranges::reverse(rows);
    }
}

std::span<const RowPath> TopicsOutline::readersOf(std::string_view topic) const
{
    const auto found = m_readers.find(topic);
    return found == m_readers.end() ? std::span<const RowPath>() : found->second;
}

TableCell TopicsOutline::partitionCell(const Row& row, int column) const
{
    const auto& facts = m_overview->facts->topic(row.topic)->partitions[*row.partition];
    const auto& marks = m_overview->watermarks.find(row.topic)->second[*row.partition];
    switch (column) {
    case NameColumn: return {QString::number(*row.partition)};
    case LeaderColumn:
        if (!facts.leader)
            return {"–", Tone::Muted};
        return {.text = QObject::tr("Broker %1").arg(*facts.leader),
                .tone = Tone::Muted,
                .tip = qt(m_overview->facts->brokers.at(*facts.leader))};
    case ReplicasColumn:
        return {.text = qt(fmt::to_string(fmt::join(facts.replicas, ", "))),
                .tone = Tone::Muted,
                .tip = QObject::tr("In sync: %1").arg(qt(fmt::to_string(fmt::join(facts.inSync, ", "))))};
    case StartColumn: return TableCell::number(marks.start);
    case EndColumn: return TableCell::number(marks.end);
    default: return {};
    }
}

TableCell TopicsOutline::cell(int node, int column) const
{
    const auto& row = m_rows[node];
    const auto& partitions = m_overview->facts->topic(row.topic)->partitions;
    TableCell cell;
    if (column == HealthColumn) {
        if (m_stale)
            return {.text = QObject::tr("Stale"), .tone = Tone::Warning, .pill = true};
        if (row.leaderless > 0) {
            const auto why = row.partition
                                 ? m_overview->watermarks.find(row.topic)->second[*row.partition].error
                                 : counted(row.leaderless, "partition");
            return {.text = QObject::tr("No leader"), .tone = Tone::Bad, .pill = true, .tip = qt(why)};
        }
        return row.underReplicated > 0
                   ? TableCell{.text = QObject::tr("Out of sync"), .tone = Tone::Warning, .pill = true}
                   : TableCell{QObject::tr("In sync"), Tone::Muted};
    }
    if (column == SizeColumn) {
        cell = TableCell::number(row.size);
        cell.text.prepend(row.size && row.leaderless > 0 ? "≥ " : "");
        cell.strong = !row.partition;
        cell.tip = QObject::tr("End minus start. Compaction and transaction markers make the records fewer.");
    } else if (row.partition) {
        cell = partitionCell(row, column);
    } else if (column == NameColumn) {
        cell = {.text = qt(row.topic), .strong = true};
    } else if (column == LeaderColumn) {
        std::set<BrokerId> leaders;
        for (const auto& partition : partitions | std::views::filter([](const PartitionFacts& facts) {
                                         return facts.leader.has_value();
                                     }))
            leaders.insert(*partition.leader);
        cell = {qt(counted(std::ssize(leaders), "broker")), Tone::Muted};
    } else if (column == PartitionsColumn) {
        cell = TableCell::number(std::ssize(partitions));
    } else if (column == ReplicasColumn && !partitions.empty()) {
        cell = {qt(counted(std::ssize(partitions[0].replicas), "replica")), Tone::Muted};
    } else if (column == ReadersColumn) {
        cell = TableCell::number(std::ssize(readersOf(row.topic)));
    }
    cell.faded = m_stale;
    return cell;
}

} // namespace tidemark::ui
