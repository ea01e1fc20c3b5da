#include "ui/outline/outline_view.h"

#include "ui/common/widgets.h"
#include "ui/outline/cell_delegate.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QScrollBar>

namespace tidemark::ui {

OutlineView::OutlineView(const char* name, const std::vector<TableColumn>& columns)
    : TableView(name, new OutlineModel(columns), columns), m_model(static_cast<OutlineModel*>(model()))
{
}

void OutlineView::addTreeCommands()
{
    addCommand(this, "expandAll", tr("Expand all"), Qt::CTRL | Qt::SHIFT | Qt::Key_Right, [this] {
        setAllOpen(true);
    })->setShortcutContext(Qt::WidgetShortcut);
    addCommand(this, "collapseAll", tr("Collapse all"), Qt::CTRL | Qt::SHIFT | Qt::Key_Left, [this] {
        setAllOpen(false);
    })->setShortcutContext(Qt::WidgetShortcut);
}

void OutlineView::enableSorting(SortOrder initial)
{
    auto* header = horizontalHeader();
    header->setSectionsClickable(true);
    header->setSortIndicatorShown(true);
    header->setSortIndicator(initial.column, initial.descending ? Qt::DescendingOrder : Qt::AscendingOrder);
    disconnect(header, &QHeaderView::sectionPressed, this, nullptr); // QTableView would select the column
    disconnect(header, &QHeaderView::sectionEntered, this, nullptr);
    connect(header, &QHeaderView::sortIndicatorChanged, this, &OutlineView::sortRequested);

    auto* menu = new QMenu(tr("Sort by"), this);
    for (int column = 0; column < m_model->columnCount(); ++column) {
        auto* sort = addCommand(
            menu, "sortBy", m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString(), {},
            [=, this] {
                const bool turn = sortOrder().column == column && sortOrder().descending;
                header->setSortIndicator(column, turn ? Qt::AscendingOrder : Qt::DescendingOrder);
            });
        sort->setCheckable(true);
        connect(menu, &QMenu::aboutToShow, sort,
                [=, this] { sort->setChecked(sortOrder().column == column); });
    }
    addAction(menu->menuAction());
}

SortOrder OutlineView::sortOrder() const
{
    return {horizontalHeader()->sortIndicatorSection(),
            horizontalHeader()->sortIndicatorOrder() == Qt::DescendingOrder};
}

void OutlineView::setOutline(std::shared_ptr<const Outline> outline)
{
    keepingPlace([&] { m_model->setOutline(std::move(outline)); }, true);
}

void OutlineView::setAllOpen(bool open)
{
    keepingPlace([&] { m_model->setAllOpen(open); });
}

void OutlineView::setRowOpen(int row, bool open)
{
    keepingPlace([&] { m_model->setOpen(m_model->nodeAt(row), open); });
}

void OutlineView::keepingPlace(const std::function<void()>& change, bool revealCurrent)
{
    // Following more rows one by one would stall the window, so they stay only as a whole.
    constexpr std::size_t mostRowsFollowed = 200'000;
    const auto selectedRows = selectedRowNumbers();
    const bool vast = selectedRows.size() > mostRowsFollowed;
    const auto whole = vast && std::ssize(selectedRows) == m_model->rowCount()
                           ? std::optional(m_model->fingerprint())
                           : std::nullopt;
    QSet<NodeId> selected;
    selected.reserve(vast ? 0 : std::ssize(selectedRows));
    for (const int row : vast ? std::span<const int>() : selectedRows)
        selected.insert(m_model->idAt(row));
    const auto idOf = [&](int row) { return row >= 0 ? std::optional(m_model->idAt(row)) : std::nullopt; };
    const auto current = idOf(currentIndex().row());
    const bool currentWasOpen = currentIndex().siblingAtColumn(0).data(OpenRole).toBool();
    const int currentColumn = currentIndex().column();
    const auto top = idOf(verticalScrollBar()->value() > 0 ? rowAt(0) : -1);

    m_rearranging = true;
    setAutoScroll(false);
    selectionModel()->clear();
    change();
    // More groups make fewer levels start out open, which must not close what the user is looking at.
    if (const int row = current && revealCurrent ? m_model->reveal(*current) : -1;
        row >= 0 && currentWasOpen && !m_model->isOpen(m_model->nodeAt(row)))
        m_model->setOpen(m_model->nodeAt(row), true);

    const auto rowsBetween = [&](int first, int last) {
        return QItemSelection(m_model->index(first, 0), m_model->index(last, m_model->columnCount() - 1));
    };
    QItemSelection selection;
    int currentRow = -1, topRow = -1, runStart = -1;
    const int rows = current || top || !selected.isEmpty() ? m_model->rowCount() : 0;
    // Painting tests every range for every cell, so a selection that a sort has shattered is cut down.
    constexpr int mostRanges = 2000;
    for (int row = 0; row <= rows; ++row) {
        const auto id = idOf(row < rows ? row : -1);
        currentRow = id && id == current ? row : currentRow;
        topRow = id && id == top ? row : topRow;
        if (id && selected.contains(*id))
            runStart = runStart < 0 ? row : runStart;
        else if (const int first = std::exchange(runStart, -1); first >= 0 && selection.size() <= mostRanges)
            selection += rowsBetween(first, row - 1);
    }
    const auto cursor = m_model->index(currentRow, currentColumn);
    if (whole && whole == m_model->fingerprint())
        selection = rowsBetween(0, m_model->rowCount() - 1);
    else if (vast || selection.size() > mostRanges)
        selection = rowsBetween(currentRow, currentRow);
    selectionModel()->setCurrentIndex(cursor, QItemSelectionModel::NoUpdate);
    selectionModel()->select(selection, QItemSelectionModel::Select);
    if (topRow >= 0) {
        updateGeometries();
        verticalScrollBar()->setValue(topRow);
    }
    setAutoScroll(true);
    m_rearranging = false;
    emit selectionUpdated();
}

bool OutlineView::selectNode(NodeId id)
{
    const auto index = m_model->index(m_model->reveal(id), 0);
    if (index.isValid()) {
        selectionModel()->setCurrentIndex(index,
                                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        scrollTo(index);
        emit selectionUpdated();
    }
    return index.isValid();
}

std::optional<int> OutlineView::currentNode() const
{
    return selectionModel()->isSelected(currentIndex()) ? std::optional(m_model->nodeAt(currentIndex().row()))
                                                        : std::nullopt;
}

std::vector<int> OutlineView::nodesOnScreen() const
{
    std::vector<int> nodes;
    for (int row = rowAt(0);
         row >= 0 && row < m_model->rowCount({}) && rowViewportPosition(row) < viewport()->height(); ++row)
        nodes.push_back(m_model->nodeAt(row));
    return nodes;
}

std::vector<int> OutlineView::selectedNodes() const
{
    auto nodes = selectedRowNumbers();
    for (int& row : nodes)
        row = m_model->nodeAt(row);
    return nodes;
}

void OutlineView::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected)
{
    if (m_rearranging)
        return viewport()->update();
    TableView::selectionChanged(selected, deselected);
    // The cursor moves after the selection does.
    QMetaObject::invokeMethod(this, &OutlineView::selectionUpdated, Qt::QueuedConnection);
}

bool OutlineView::toggleAt(const QPoint& point, bool anywhereInName)
{
    const auto index = indexAt(point);
    const auto open = index.data(OpenRole);
    if (!open.isValid() ||
        !(anywhereInName ||
          CellDelegate::chevronRect(visualRect(index), index.data(DepthRole).toInt()).contains(point)))
        return false;
    setRowOpen(index.row(), !open.toBool());
    return true;
}

void OutlineView::mousePressEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton || !toggleAt(event->position().toPoint(), false))
        TableView::mousePressEvent(event);
}

void OutlineView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton || !toggleAt(event->position().toPoint(), true))
        TableView::mouseDoubleClickEvent(event);
}

void OutlineView::keyPressEvent(QKeyEvent* event)
{
    const auto name = currentIndex().siblingAtColumn(0);
    const bool opening = event->key() == Qt::Key_Right;
    if ((!opening && event->key() != Qt::Key_Left) || !name.data(DepthRole).isValid() ||
        event->modifiers().testFlag(Qt::ControlModifier))
        return TableView::keyPressEvent(event);
    const auto open = name.data(OpenRole);
    if (open.isValid() && open.toBool() != opening)
        return setRowOpen(name.row(), opening);
    int row = name.row();
    if (opening && open.isValid())
        ++row;
    const auto depthAt = [&](int at) { return m_model->outline()->nodes()[m_model->nodeAt(at)].depth; };
    while (!opening && depthAt(row) > 0 && depthAt(row) >= depthAt(name.row()))
        --row;
    selectNode(m_model->idAt(row));
}

} // namespace tidemark::ui
