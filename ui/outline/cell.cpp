#include "ui/outline/cell.h"

#include "ui/common/widgets.h"

namespace tidemark::ui {

TableCell TableCell::number(std::optional<std::int64_t> value)
{
    return {.text = numberText(value),
            .tone = value ? Tone::Plain : Tone::Muted,
            .copyText = value ? QString::number(*value) : QString()};
}

QVariant columnData(const TableColumn& column, int role)
{
    if (role == Qt::TextAlignmentRole)
        return int(Qt::AlignVCenter | (column.numeric ? Qt::AlignRight : Qt::AlignLeft));
    if (role == Qt::InitialSortOrderRole)
        return column.numeric ? Qt::DescendingOrder : Qt::AscendingOrder;
    return role == Qt::DisplayRole ? column.title : QVariant();
}

QVariant cellData(const TableCell& cell, const TableColumn& column, int role)
{
    switch (role) {
    case Qt::DisplayRole: return cell.text;
    case Qt::EditRole: return cell.copyText.value_or(cell.text);
    case Qt::ToolTipRole: return plainTip(cell.tip);
    case CellDataRole: return QVariant::fromValue(cell);
    case Qt::TextAlignmentRole: return columnData(column, role);
    default: return {};
    }
}

} // namespace tidemark::ui
