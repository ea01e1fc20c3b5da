#pragma once

#include "ui/outline/outline_model.h"
#include "ui/outline/table_view.h"

namespace tidemark::ui {

/// Shows an outline as a tree. Selection, open rows and scroll position follow the nodes' IDs, so
/// they survive a refresh, a sort and a filter.
class OutlineView : public TableView {
    Q_OBJECT
public:
    OutlineView(const char* name, const std::vector<TableColumn>& columns);

    void setOutline(std::shared_ptr<const Outline> outline);
    void setAllOpen(bool open);
    /// Adds the commands that open and close everything.
    void addTreeCommands();
    /// The page sorts; the view only reports what was asked for.
    void enableSorting(SortOrder initial);
    SortOrder sortOrder() const;

    bool selectNode(NodeId id);
    /// The node under the cursor, if it is selected.
    std::optional<int> currentNode() const;
    std::vector<int> selectedNodes() const;
    std::vector<int> nodesOnScreen() const;

signals:
    /// The selection changed, or what is under it did.
    void selectionUpdated();
    void sortRequested();

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;

private:
    void keepingPlace(const std::function<void()>& change, bool revealCurrent = false);
    void setRowOpen(int row, bool open);
    bool toggleAt(const QPoint& point, bool anywhereInName);

    OutlineModel* m_model;
    bool m_rearranging = false;
};

} // namespace tidemark::ui
