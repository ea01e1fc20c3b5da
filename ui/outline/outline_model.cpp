#include "ui/outline/outline_model.h"

#include "ui/common/job.h"

namespace tidemark::ui {

void OutlineModel::setOutline(std::shared_ptr<const Outline> outline)
{
    auto old = m_outline;
    layOut(std::move(outline));
    releaseInBackground(std::move(old));
}

void OutlineModel::setOpen(int node, bool open)
{
    m_chosen[m_outline->nodes()[node].id] = open;
    layOut(m_outline);
}

void OutlineModel::setAllOpen(bool open)
{
    m_chosen.clear();
    m_allOpen = open;
    if (m_outline)
        layOut(m_outline);
}

int OutlineModel::reveal(NodeId id)
{
    if (!m_outline)
        return -1;
    const auto& nodes = m_outline->nodes();
    const auto target = static_cast<int>(std::ranges::find(nodes, id, &Outline::Node::id) - nodes.begin());
    if (target == std::ssize(nodes))
        return -1;
    if (!std::ranges::binary_search(m_rows, target)) {
        for (int node = 0; node<target; node = nodes[node].end> target ? node + 1 : nodes[node].end) {
            if (nodes[node].end > target)
                m_chosen[nodes[node].id] = true;
        }
        layOut(m_outline);
    }
    return static_cast<int>(std::ranges::lower_bound(m_rows, target) - m_rows.begin());
}

bool OutlineModel::isOpen(int node) const
{
    const auto& entry = m_outline->nodes()[node];
    const auto chosen = m_chosen.find(entry.id);
    return chosen != m_chosen.end() ? chosen->second
                                    : m_allOpen.value_or(entry.depth < m_outline->openLevels());
}

NodeId OutlineModel::fingerprint() const
{
    NodeId sum = 0;
    for (const int node : m_rows)
        sum += m_outline->nodes()[node].id;
    return sum;
}

void OutlineModel::layOut(std::shared_ptr<const Outline> outline)
{
    // Views may read the model between the signals, so the old rows stay whole until the swap.
    std::swap(m_outline, outline);
    std::vector<int> rows;
    const auto& nodes = m_outline->nodes();
    for (int node = 0; node < std::ssize(nodes);
         node = m_outline->hasChildren(node) && isOpen(node) ? node + 1 : nodes[node].end)
        rows.push_back(node);
    std::swap(m_outline, outline);

    const int before = rowCount(), after = static_cast<int>(rows.size());
    if (after < before) {
        beginRemoveRows({}, after, before - 1);
        m_rows.resize(after);
        endRemoveRows();
    }
    const auto common = std::min(before, after);
    m_outline = std::move(outline);
    m_rows.assign(rows.begin(), rows.begin() + common);
    if (common > 0)
        emit dataChanged(index(0, 0), index(common - 1, columnCount() - 1));
    if (after > before) {
        beginInsertRows({}, before, after - 1);
        m_rows = std::move(rows);
        endInsertRows();
    }
}

int OutlineModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int OutlineModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

QVariant OutlineModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const int node = nodeAt(index.row());
    const auto& nodes = m_outline->nodes();
    if (role == DepthRole)
        return index.column() == 0 && m_outline->isTree() ? nodes[node].depth : QVariant();
    if (role == OpenRole)
        return index.column() == 0 && m_outline->hasChildren(node) ? isOpen(node) : QVariant();
    if (role == Qt::TextAlignmentRole)
        return columnData(m_columns[index.column()], role);
    return cellData(m_outline->cell(node, index.column()), m_columns[index.column()], role);
}

QVariant OutlineModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal ? columnData(m_columns.at(section), role) : QVariant();
}

} // namespace tidemark::ui
