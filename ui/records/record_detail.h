#pragma once

#include "ui/records/shown_record.h"

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QTabWidget;
class QTreeWidget;
class QTreeWidgetItem;

namespace tidemark::ui {

/// One record as a JSON tree, text, hex and headers.
class RecordDetail : public QWidget {
    Q_OBJECT
public:
    explicit RecordDetail(const QList<QAction*>& commands);

    void showRecord(SharedRecord record, std::string_view problem);

signals:
    /// An expression for the field that the user chose.
    void columnRequested(const QString& expression);

private:
    void fillTab();
    void addChildren(QTreeWidgetItem* parent, std::string_view json, const QString& path);

    SharedRecord m_record;
    QLabel* m_title;
    QLabel* m_problem;
    QTabWidget* m_tabs;
    QTreeWidget* m_tree;
    QPlainTextEdit* m_text;
    QPlainTextEdit* m_hex;
    QTreeWidget* m_headers;
    QAction* m_addColumn;
    int m_chosenTab = 0;
};

} // namespace tidemark::ui
