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
            {QObject::tr("Store"), 13},
            {QObject::tr("Status"), 15.5},
            {QObject::tr("Offset"), 16.5, true},
            {QObject::tr("End"), 16.5, true},
            {QObject::tr("Lag"), 17, true},
            {QObject::tr("Consumer"), 21}};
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
            const auto total = totalOf(group);
            m_grandTotal.add(total);
            m_largestLag = std::max(m_largestLag, total.sum);
            ++m_groupCount;
            if (filter.store.empty() || filter.store == snapshot->store.text)
                groups.push_back({{snapshot.get(), &group}, total});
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
        if (!branch.path.row)
            m_totals[static_cast<int>(m_paths.size())] = branch.total;
        addNode(idOf(branch.path), depth);
        m_paths.push_back(branch.path);
    };
    std::vector<Branch> topics, partitions;
    for (const auto& topic : group.path.group->topics) {
        const auto total = totalOf(topic);
        if (words.after(topic.name).satisfied() && (!onlyProblems || total.problems > 0))
            topics.push_back({{group.path.snapshot, group.path.group, &topic}, total});
    }
    if (topics.empty() && (!words.satisfied() || onlyProblems))
        return;
    add(group, 0);
    sortBranches(topics, order);
    for (const auto& topic : topics) {
        add(topic, 1);
        partitions.clear();
        for (const auto& row : topic.path.topic->partitions) {
            if (onlyProblems && row.state == State::Ok)
                continue;
            partitions.push_back({{group.path.snapshot, group.path.group, topic.path.topic, &row}});
            partitions.back().total.add(row);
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
    case StatusColumn:
        by([](const Branch& b) { return std::optional(-static_cast<int>(b.total.worst)); });
        break;
    case OffsetColumn:
        by([](const Branch& b) { return b.path.row ? b.path.row->stored.offset : std::nullopt; });
        break;
    case EndColumn: by([](const Branch& b) { return b.path.row ? b.path.row->end : std::nullopt; }); break;
    case LagColumn: by([](const Branch& b) { return b.total.lag(); }); break;
    default:
        by([](const Branch& b) {
            const auto& membership = b.path.group->membership;
            return b.path.owner()                ? &b.path.owner()->clientId
                   : membership && !b.path.topic ? &membership->state
                                                 : nullptr;
        });
    }
}

LagTotal OffsetsOutline::totalAt(int node) const
{
    if (!m_paths[node].row)
        return m_totals.at(node);
    LagTotal total;
    total.add(*m_paths[node].row);
    return total;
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
    case StatusColumn:
        cell = statusCell(totalAt(node), path.group->stale);
        cell.tip = path.row && !path.group->stale ? qt(explain(*path.row)) : cell.tip;
        return cell;
    case OffsetColumn: cell = path.row ? TableCell::number(path.row->stored.offset) : cell; break;
    case EndColumn: cell = path.row ? TableCell::number(path.row->end) : cell; break;
    case LagColumn:
        cell = lagCell(totalAt(node));
        cell.strong = !path.topic;
        cell.bar = static_cast<double>(totalAt(node).sum) / static_cast<double>(m_largestLag);
        break;
    default: cell = ownerCell(path);
    }
    cell.faded = path.group->stale;
    return cell;
}

} // namespace tidemark::ui
