#pragma once

#include "ui/common/job.h"
#include "ui/outline/cell.h"

#include <QTableView>

class QLineEdit;

namespace tidemark::ui {

/// The look and habits that all tables share: whole rows, saved column widths, copying, and a menu
/// of the view's actions.
class TableView : public QTableView {
    Q_OBJECT
public:
    TableView(const char* name, QAbstractItemModel* model, const std::vector<TableColumn>& columns);
    ~TableView() override;

    /// In order. QItemSelectionModel::selectedRows() takes seconds for 100,000.
    std::vector<int> selectedRowNumbers() const;
    /// Enter or Down in `filter` comes here, and selects the first row unless another is selected.
    void followFrom(QLineEdit* filter);

protected:
    void setColumns(const std::vector<TableColumn>& columns);
    void resizeEvent(QResizeEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    virtual void copyRows(const std::vector<int>& rows);
    void copyInBackground(std::function<std::string()> format);

private:
    void fillWidth();

    int m_elastic = -1;
    Job m_copying;
};

} // namespace tidemark::ui
