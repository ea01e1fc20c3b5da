#pragma once

#include "ui/outline/outline.h"

#include <QAbstractTableModel>

#include <memory>
#include <unordered_map>

namespace tidemark::ui {

/// An outline's open rows, as a table. QTreeView lays out every open row on each change, which
/// stalls the window at 100,000; a table only looks at the rows on screen.
class OutlineModel : public QAbstractTableModel {
    Q_OBJECT
public:
    explicit OutlineModel(std::vector<TableColumn> columns) : m_columns(std::move(columns)) {}

    void setOutline(std::shared_ptr<const Outline> outline);
    void setOpen(int node, bool open);
    void setAllOpen(bool open);
    /// Opens the node's ancestors. Returns its row, or -1 if the outline lacks it.
    int reveal(NodeId id);

    const Outline* outline() const { return m_outline.get(); }
    int nodeAt(int row) const { return m_rows[row]; }
    NodeId idAt(int row) const { return m_outline->nodes()[m_rows[row]].id; }
    bool isOpen(int node) const;
    /// Equal for the same rows in any order.
    NodeId fingerprint() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void layOut(std::shared_ptr<const Outline> outline);

    std::vector<TableColumn> m_columns;
    std::shared_ptr<const Outline> m_outline;
    std::vector<int> m_rows;
    std::unordered_map<NodeId, bool> m_chosen; ///< What the user opened or closed.
    std::optional<bool> m_allOpen;
};

} // namespace tidemark::ui
