#include "ui/outline/table_view.h"

#include "core/text/escape.h"
#include "ui/common/widgets.h"
#include "ui/outline/cell_delegate.h"

#include <QApplication>
#include <QClipboard>
#include <QContextMenuEvent>
#include <QHeaderView>
#include <QMenu>

namespace tidemark::ui {

TableView::TableView(const char* name, QAbstractItemModel* model, const std::vector<TableColumn>& columns)
{
    setObjectName(name);
    model->setParent(this);
    setModel(model);
    setItemDelegate(new CellDelegate(this));
    setSelectionBehavior(SelectRows);
    setEditTriggers(NoEditTriggers);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollMode(ScrollPerItem);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(space(3.4));
    // With the real selection, the header would ask about every row whenever it is painted.
    horizontalHeader()->setSelectionModel(new QItemSelectionModel(model, this));
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSectionsClickable(false);
    setColumns(columns);
    connect(horizontalHeader(), &QHeaderView::sectionResized, this, [this](int column) {
        if (column != m_elastic)
            fillWidth();
    });

    auto* copy = addCommand(this, "copy", tr("Copy rows"), QKeySequence::Copy, [this] {
        if (selectionModel()->hasSelection())
            copyRows(selectedRowNumbers());
    });
    copy->setShortcutContext(Qt::WidgetShortcut);
    addCommand(this, "copyCell", tr("Copy cell"), Qt::CTRL | Qt::SHIFT | Qt::Key_C, [this] {
        QApplication::clipboard()->setText(currentIndex().data(Qt::EditRole).toString());
    })->setShortcutContext(Qt::WidgetShortcut);
}

TableView::~TableView()
{
    QVariantMap widths;
    for (int column = 0; column < model()->columnCount(); ++column) {
        if (column != m_elastic && !isColumnHidden(column))
            widths[model()->headerData(column, Qt::Horizontal).toString()] = columnWidth(column);
    }
    windowSettings().setValue("columns/" + objectName(), widths);
}

void TableView::setColumns(const std::vector<TableColumn>& columns)
{
    const auto saved = windowSettings().value("columns/" + objectName()).toMap();
    for (int column = 0; column < std::ssize(columns); ++column) {
        if (columns[column].width == 0)
            m_elastic = column;
        else
            setColumnWidth(column, saved.value(columns[column].title, space(columns[column].width)).toInt());
    }
    fillWidth();
}

void TableView::fillWidth()
{
    if (m_elastic >= 0)
        setColumnWidth(m_elastic, std::max(space(22), viewport()->width() - horizontalHeader()->length() +
                                                          columnWidth(m_elastic)));
}

void TableView::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    fillWidth();
}

void TableView::focusInEvent(QFocusEvent* event)
{
    QTableView::focusInEvent(event);
    viewport()->update();
}

void TableView::focusOutEvent(QFocusEvent* event)
{
    QTableView::focusOutEvent(event);
    viewport()->update();
}

void TableView::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addActions(actions());
    menu->popup(event->globalPos());
}

std::vector<int> TableView::selectedRowNumbers() const
{
    std::vector<int> rows;
    for (const auto& range : selectionModel()->selection()) {
        for (int row = range.top(), last = range.bottom(); row >= 0 && row <= last; ++row)
            rows.push_back(row);
    }
    if (!std::ranges::is_sorted(rows))
        std::ranges::sort(rows);
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
    return rows;
}

void TableView::followFrom(QLineEdit* filter)
{
    auto* enter = addCommand(filter, "enterTable", {}, QKeySequence(Qt::Key_Down), [this] {
        setFocus();
        if (!selectionModel()->hasSelection())
            selectionModel()->setCurrentIndex(model()->index(0, 0), QItemSelectionModel::ClearAndSelect |
                                                                        QItemSelectionModel::Rows);
    });
    enter->setShortcutContext(Qt::WidgetShortcut);
    connect(filter, &QLineEdit::returnPressed, enter, &QAction::trigger);
}

void TableView::copyInBackground(std::function<std::string()> format)
{
    m_copying.start([format = std::move(format)](const std::stop_token&) { return qt(format()); },
                    [](const QString& text) { QApplication::clipboard()->setText(text); });
}

void TableView::copyRows(const std::vector<int>& rows)
{
    std::string text;
    for (const int row : rows) {
        for (int column = 0; column < model()->columnCount(); ++column) {
            if (const auto cell = model()->index(row, column).data(Qt::EditRole).toString(); !cell.isEmpty())
                appendCsvCell(text, cell.toStdString());
            text += '\t';
        }
        text.back() = '\n';
    }
    QApplication::clipboard()->setText(qt(text));
}

} // namespace tidemark::ui
