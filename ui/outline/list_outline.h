#pragma once

#include "ui/outline/outline.h"

namespace tidemark::ui {

/// A short, flat list whose cells are made up front.
class ListOutline final : public Outline {
public:
    void addRow(NodeId id, std::vector<TableCell> cells)
    {
        addNode(id, 0);
        m_cells.push_back(std::move(cells));
    }
    TableCell cell(int node, int column) const override { return m_cells[node][column]; }

private:
    std::vector<std::vector<TableCell>> m_cells;
};

} // namespace tidemark::ui
