#include "ui/outline/cell_delegate.h"

#include "ui/common/widgets.h"
#include "ui/outline/cell.h"

#include <QAbstractItemView>
#include <QHelpEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>

#include <cmath>

namespace tidemark::ui {

constexpr int cellPadding = 10; // as the header's, in the style sheet

QRect CellDelegate::chevronRect(const QRect& cell, int depth)
{
    return {cell.left() + space(0.5) + depth * space(2), cell.top(), space(2.6), cell.height()};
}

static QRect textArea(const QRect& cell, const QModelIndex& index)
{
    auto area = cell.adjusted(cellPadding, 0, -cellPadding, 0);
    if (const auto depth = index.data(DepthRole); depth.isValid())
        area.setLeft(CellDelegate::chevronRect(cell, depth.toInt()).right() + 2);
    return area;
}

static void paintChevron(QPainter* painter, const QRect& rect, bool open)
{
    const double size = space(0.45);
    const QPointF centre = QRectF(rect).center();
    const QPointF tip = open ? QPointF(0, size / 2) : QPointF(size / 2, 0);
    const QPointF wing = open ? QPointF(size, 0) : QPointF(0, size);
    painter->setPen(QPen(colorOf(Tone::Muted), 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter->drawPolyline(QPolygonF({centre - tip - wing, centre + tip, centre - tip + wing}));
}

static void paintWash(QPainter* painter, const QRectF& rect, QColor color, double radius,
                      float opacity = 0.16F)
{
    color.setAlphaF(opacity);
    painter->setPen(Qt::NoPen);
    painter->setBrush(color);
    painter->drawRoundedRect(rect, radius, radius);
}

static void paintSparkline(QPainter* painter, const QRectF& area, const TableCell& cell)
{
    float top = 20; // a lag that wobbles around zero stays flat
    for (const float value : cell.sparkline)
        top = std::fmax(top, value);
    QPainterPath line;
    const double step = area.width() / static_cast<double>(cell.sparkline.size() - 1);
    for (std::size_t index = 0; index < cell.sparkline.size(); ++index) {
        const QPointF point(area.left() + step * static_cast<double>(index),
                            area.bottom() - area.height() * cell.sparkline[index] / top);
        if (std::isnan(point.y()))
            continue;
        if (index == 0 || std::isnan(cell.sparkline[index - 1]))
            line.moveTo(point);
        else
            line.lineTo(point);
    }
    painter->strokePath(line, QPen(colorOf(cell.tone), 1.3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
}

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const
{
    const auto cell = index.data(CellDataRole).value<TableCell>();
    painter->save();
    if (option.state & QStyle::State_Selected)
        painter->fillRect(option.rect, themeColor(option.widget->hasFocus() ? "selection" : "hover"));
    painter->setRenderHint(QPainter::Antialiasing);
    // The cell that "Copy cell" would take, and where the focus is when nothing is selected.
    if (option.state & QStyle::State_HasFocus &&
        (index.column() > 0 || !(option.state & QStyle::State_Selected)))
        paintWash(painter, QRectF(option.rect).adjusted(1, 1, -1, -1), colorOf(Tone::Accent), 4);
    if (const auto open = index.data(OpenRole); open.isValid())
        paintChevron(painter, chevronRect(option.rect, index.data(DepthRole).toInt()), open.toBool());
    painter->setOpacity(cell.faded ? 0.55 : 1);

    auto font = option.font;
    font.setWeight(cell.strong ? QFont::DemiBold : QFont::Normal);
    const QFontMetrics metrics(font);
    auto area = textArea(option.rect, index);
    const double inset = (area.height() - metrics.height()) / 2.0 - 2;
    if (cell.pill) {
        area.adjust(space(0.9), 0, -space(0.9), 0);
        QRectF pill(area.adjusted(-space(0.9), 0, 0, 0));
        pill.setWidth(std::min(metrics.horizontalAdvance(cell.text), area.width()) + 2 * space(0.9));
        paintWash(painter, pill.adjusted(0, inset, 0, -inset), colorOf(cell.tone),
                  metrics.height() / 2.0 + 2);
    } else if (cell.sparkline.size() > 1) {
        paintSparkline(painter, QRectF(area).adjusted(0, inset + 3, 0, -inset - 3), cell);
    } else if (cell.bar > 0) {
        QRectF bar(area.left(), area.bottom() - 3, area.width(), 2.5);
        paintWash(painter, bar, colorOf(Tone::Accent), 1,
                  0.16F); // without its track, a short bar is an underline
        bar.setLeft(bar.right() - bar.width() * std::min(*cell.bar, 1.0));
        paintWash(painter, bar, colorOf(Tone::Accent), 1, 0.6F);
    }
    const auto alignment = index.data(Qt::TextAlignmentRole).toInt();
    // Half a number reads as another number.
    const bool hideNumber =
        (alignment & Qt::AlignRight) && metrics.horizontalAdvance(cell.text) > area.width();
    // Shaping is slow, and few letters are under half the average width.
    const auto fitting = 2 * area.width() / std::max(metrics.averageCharWidth(), 1) + 1;
    const auto text = cell.elision == Qt::ElideRight && cell.text.size() > fitting
                          ? cell.text.left(fitting) + "…"
                          : cell.text;
    painter->setFont(font);
    painter->setPen(colorOf(cell.tone));
    painter->drawText(area, alignment | Qt::TextSingleLine,
                      hideNumber ? "…" : metrics.elidedText(text, cell.elision, area.width()));
    painter->restore();
}

bool CellDelegate::helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                             const QModelIndex& index)
{
    const auto cell = index.data(CellDataRole).value<TableCell>();
    if (!cell.tip.isEmpty() ||
        option.fontMetrics.horizontalAdvance(cell.text) * 1.1 < textArea(option.rect, index).width())
        return QStyledItemDelegate::helpEvent(event, view, option, index);
    QToolTip::showText(event->globalPos(), plainTip(cell.text), view);
    return true;
}

} // namespace tidemark::ui
