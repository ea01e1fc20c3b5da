#include "ui/offsets/offsets_outline.h"

#include "core/text/words.h"
#include "ui/offsets/state_look.h"

#include <QObject>

namespace tidemark::ui {

QString groupTitle(const GroupRows& group)
{
    return group.name.empty() ? QObject::tr("(no group)") : qt(printable(group.name));
}

std::vector<TableColumn> OffsetsOutline::columns()
{
    return {{QObject::tr("Group / topic / partition"), 0},
            {QObject::tr("Store"), 13.5},
            {QObject::tr("Status"), 16.5},
            {QObject::tr("Offset"), 14.5, true},
            {QObject::tr("End"), 14.5, true},
            {QObject::tr("Lag"), 14.5, true},
            {QObject::tr("Age"), 11.5, true},
            {QObject::tr("Trend"), 10},
            {QObject::tr("Consumer"), 19}};
}

NodeId OffsetsOutline::idOf(const RowPath& path)
{
    auto id = childId(childId(0, path.snapshot->store.text), path.group->name);
    id = path.topic ? childId(id, path.topic->name) : id;
    return path.row ? childId(id, path.row->partition.value_or(-1)) : id;
}

OffsetsOutline::OffsetsOutline(std::vector<SharedSnapshot> snapshots, ByName<std::string> storeNames,
                               const OffsetsFilter& filter, SortOrder order)
    : m_snapshots(std::move(snapshots)), m_storeNames(std::move(storeNames))
{
    std::vector<Branch> groups;
    for (const auto& snapshot : m_snapshots) {
        for (const auto& group : snapshot->reading.groups) {
            const Branch branch({snapshot.get(), &group});
            const auto& total = branch.verdict.total;
            m_grandTotal.add(total);
            m_largestLag = std::max(m_largestLag, total.sum);
            ++m_groupCount;
            if (filter.store.empty() || filter.store == snapshot->store.text)
                groups.push_back(branch);
        }
    }
    sortRows(groups, false, [](const Branch& branch) { return &branch.path.group->name; });
    sortBranches(groups, order);
    const WordFilter words(filter.words);
    for (const auto& group : groups)
        addGroup(group, words.after(group.path.group->name), filter.onlyProblems && !group.path.group->stale,
                 order);
}

void OffsetsOutline::addGroup(const Branch& group, const WordFilter& words, bool onlyProblems,
                              SortOrder order)
{
    const auto add = [&](const Branch& branch, int depth) {
        addNode(idOf(branch.path), depth);
        m_paths.push_back(branch.path);
    };
    std::vector<Branch> topics, partitions;
    for (const auto& topic : group.path.group->topics) {
        const Branch branch({group.path.snapshot, group.path.group, &topic});
        if (words.after(topic.name).satisfied() && (!onlyProblems || urgencyOf(branch.verdict) > 0))
            topics.push_back(branch);
    }
    if (topics.empty() && (!words.satisfied() || onlyProblems))
        return;
    add(group, 0);
    sortBranches(topics, order);
    for (const auto& topic : topics) {
        add(topic, 1);
        partitions.clear();
        for (const auto& row : topic.path.topic->partitions) {
            const Branch branch({group.path.snapshot, group.path.group, topic.path.topic, &row});
            if (!onlyProblems || urgencyOf(branch.verdict) > 0)
                partitions.push_back(branch);
        }
        sortBranches(partitions, order);
        for (const auto& partition : partitions)
            add(partition, 2);
        m_shownPartitions += std::ssize(partitions);
    }
}

void OffsetsOutline::sortBranches(std::vector<Branch>& branches, SortOrder order) const
{
    const auto by = [&](const auto& keyOf) { sortRows(branches, order.descending, keyOf); };
    switch (order.column) {
    case NameColumn:
        if (order.descending)
            std::ranges::reverse(branches);
        break;
    case StoreColumn: by([](const Branch& b) { return &b.path.snapshot->store.text; }); break;
    case StatusColumn: by([](const Branch& b) { return std::optional(-urgencyOf(b.verdict)); }); break;
    case OffsetColumn:
        by([](const Branch& b) { return b.path.row ? b.path.row->stored.offset : std::nullopt; });
        break;
    case EndColumn: by([](const Branch& b) { return b.path.row ? b.path.row->end : std::nullopt; }); break;
    case LagColumn:
    case TrendColumn: by([](const Branch& b) { return b.verdict.total.lag(); }); break;
    case AgeColumn: by([](const Branch& b) { return b.verdict.age; }); break;
    default:
        by([](const Branch& b) {
            const auto& membership = b.path.group->membership;
            return b.path.owner()                ? &b.path.owner()->clientId
                   : membership && !b.path.topic ? &membership->state
                                                 : nullptr;
        });
    }
}

static Sparkline sparklineOf(const RowPath& path)
{
    if (path.row)
        return path.topic->partitionSparklines.empty() ? Sparkline()
                                                       : path.topic->partitionSparklines[path.rowIndex()];
    if (path.topic)
        return path.topic->sparkline;
    Sparkline sum;
    for (const auto& topic : path.group->topics) {
        // They end at the same moment, and a topic that is new to the group added nothing before.
        sum.insert(sum.begin(), std::max(sum.size(), topic.sparkline.size()) - sum.size(), 0);
        std::transform(topic.sparkline.rbegin(), topic.sparkline.rend(), sum.rbegin(), sum.rbegin(),
                       std::plus());
    }
    return sum;
}

std::vector<RowPath> OffsetsOutline::partitionsUnder(const std::vector<int>& roots) const
{
    std::vector<RowPath> rows;
    int next = 0;
    for (const int root : roots) {
        for (next = std::max(next, root); next < nodes()[root].end; ++next) {
            if (m_paths[next].row)
                rows.push_back(m_paths[next]);
        }
    }
    return rows;
}

std::vector<RowPath> OffsetsOutline::partitions() const
{
    std::vector<RowPath> rows;
    std::ranges::copy_if(m_paths, std::back_inserter(rows), &RowPath::row);
    return rows;
}

TableCell OffsetsOutline::nameCell(const RowPath& path) const
{
    const TableCell unknown{.text = QObject::tr("(unknown)"), .tone = Tone::Muted};
    if (path.row)
        return path.row->partition ? TableCell{QString::number(*path.row->partition)} : unknown;
    if (path.topic)
        return path.topic->name.empty() ? unknown : TableCell{qt(path.topic->name)};
    return {.text = groupTitle(*path.group), .strong = true};
}

TableCell OffsetsOutline::ownerCell(const RowPath& path) const
{
    if (const auto* owner = path.owner())
        return {.text = qt(printable(owner->clientId)),
                .tone = Tone::Muted,
                .tip = qt(printable(owner->id) + "\n" + owner->host)};
    const auto& membership = path.group->membership;
    if (path.topic || !membership)
        return {};
    const auto members =
        membership->members.empty() ? "" : ", " + counted(std::ssize(membership->members), "member");
    return {.text = qt(membership->state + members), .tone = Tone::Muted, .tip = qt(membership->error)};
}

TableCell OffsetsOutline::cell(int node, int column) const
{
    const auto& path = m_paths[node];
    TableCell cell;
    switch (column) {
    case NameColumn: return nameCell(path);
    case StoreColumn:
        if (!path.topic)
            cell = {.text = qt(m_storeNames.at(path.snapshot->store.text)),
                    .tone = Tone::Muted,
                    .tip = qt(path.snapshot->store.text)};
        return cell;
    case StatusColumn: return statusCell(verdictOf(path), path.group->stale);
    case OffsetColumn: cell = path.row ? TableCell::number(path.row->stored.offset) : cell; break;
    case EndColumn: cell = path.row ? TableCell::number(path.row->end) : cell; break;
    case LagColumn: {
        const auto total = verdictOf(path).total;
        cell = lagCell(total);
        cell.strong = !path.topic;
        cell.bar = static_cast<double>(total.sum) / static_cast<double>(m_largestLag);
        break;
    }
    case AgeColumn: cell = ageCell(verdictOf(path)); break;
    case TrendColumn: cell = {.tone = toneOf(verdictOf(path)), .sparkline = sparklineOf(path)}; break;
    default: cell = ownerCell(path);
    }
    cell.faded = path.group->stale;
    return cell;
}

} // namespace tidemark::ui
