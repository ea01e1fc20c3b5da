#pragma once

#include <QStyledItemDelegate>

namespace tidemark::ui {

/// Paints a TableCell, and an outline's indent and chevron.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    /// Shows the whole text of a cell that is cut short.
    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override;

    static QRect chevronRect(const QRect& cell, int depth);
};

} // namespace tidemark::ui
