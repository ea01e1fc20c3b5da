#include "ui/offsets/position_bar.h"

#include "ui/common/widgets.h"

#include <QPainter>

namespace tidemark::ui {

PositionBar::PositionBar()
{
    setFixedHeight(space(6.6));
}

void PositionBar::setPosition(Offset start, Offset end, std::optional<Offset> offset)
{
    m_start = start;
    m_end = end;
    m_offset = offset;
    setAccessibleName(
        tr("Offset %1 in a log from %2 to %3").arg(numberText(offset), numberText(start), numberText(end)));
    update();
}

void PositionBar::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const double knob = space(0.7), middle = height() / 2.0;
    const bool before = m_offset && m_offset<m_start, beyond = m_offset> m_end;
    // Outside the log, the gap is a fixed part of the bar: it could be any size.
    const double gap = width() * 0.25;
    const double left = knob + (before ? gap : 0), right = width() - knob - (beyond ? gap : 0);
    const auto line = [&](double from, double to, const QColor& color, double thickness,
                          Qt::PenStyle style = Qt::SolidLine) {
        painter.setPen(QPen(color, thickness, style, Qt::RoundCap));
        painter.drawLine(QPointF(from, middle), QPointF(to, middle));
    };
    line(left, right, themeColor("outline"), knob);

    const auto lineHeight = fontMetrics().height();
    const QRectF below(left - knob / 2, height() - lineHeight, right - left + knob, lineHeight);
    painter.setPen(colorOf(Tone::Muted));
    painter.drawText(below, Qt::AlignLeft, tr("Start %1").arg(numberText(m_start)));
    painter.drawText(below, Qt::AlignRight, tr("End %1").arg(numberText(m_end)));
    if (!m_offset)
        return;

    const double share =
        m_end > m_start ? static_cast<double>(*m_offset - m_start) / static_cast<double>(m_end - m_start) : 1;
    const double at = before ? knob : beyond ? width() - knob : left + (right - left) * share;
    const auto color = colorOf(before || beyond ? Tone::Bad : Tone::Accent);
    if (before || beyond)
        line(at, before ? left : right, color, 2, Qt::DotLine);
    if (!beyond)
        line(std::max(at, left), right, colorOf(Tone::Accent), knob);
    painter.setPen(QPen(color, 2));
    painter.setBrush(themeColor("surface"));
    painter.drawEllipse(QPointF(at, middle), knob - 1, knob - 1);

    const auto text = tr("Offset %1").arg(numberText(m_offset));
    const double textWidth = fontMetrics().horizontalAdvance(text) + 2;
    painter.drawText(
        QRectF(std::max(0.0, std::min(at - textWidth / 2, width() - textWidth)), 0, textWidth, lineHeight),
        Qt::AlignCenter, text);
}

} // namespace tidemark::ui
