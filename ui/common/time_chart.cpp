#include "ui/common/time_chart.h"

#include "core/text/times.h"
#include "ui/common/widgets.h"

#include <QDateTime>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace tidemark::ui {

TimeChart::TimeChart(const char* name)
{
    setObjectName(name);
    setMinimumSize(space(24), space(12));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
}

void TimeChart::setLines(std::vector<Line> lines, std::vector<Mark> marks)
{
    m_lines = std::move(lines);
    m_marks = std::move(marks);
    update();
}

std::pair<Timestamp, Timestamp> TimeChart::wholeRange() const
{
    std::optional<Timestamp> first, last;
    for (const auto& line : m_lines) {
        if (!line.points.empty()) {
            first = std::min(first.value_or(Timestamp::max()), line.points.front().at);
            last = std::max(last.value_or(Timestamp()), line.points.back().at);
        }
    }
    const auto end = last.value_or(wallClock());
    return {std::min(first.value_or(end), end - 30s), end};
}

std::pair<Timestamp, Timestamp> TimeChart::shownRange() const
{
    return m_zoom.value_or(wholeRange());
}

QRectF TimeChart::plotArea() const
{
    const int markNames = m_marks.empty() ? 0 : fontMetrics().height();
    return QRectF(rect()).adjusted(space(7), space(3.4) + markNames, -space(1), -space(2.6));
}

static QString shortNumber(double value)
{
    const auto [unit, suffix] = value >= 1e9   ? std::pair(1e9, "G")
                                : value >= 1e6 ? std::pair(1e6, "M")
                                : value >= 1e3 ? std::pair(1e3, "k")
                                               : std::pair(1.0, "");
    return QString::number(value / unit, 'g', 3) + suffix;
}

void TimeChart::paintFrame(QPainter& painter, double top) const
{
    const auto area = plotArea();
    const int lineHeight = fontMetrics().height();
    for (const double share : {0.0, 0.5, 1.0}) {
        const double y = std::round(area.bottom() - share * area.height()) + 0.5;
        painter.setPen(themeColor("border"));
        painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y));
        painter.setPen(colorOf(Tone::Muted));
        painter.drawText(QRectF(0, y - lineHeight / 2.0, area.left() - space(0.7), lineHeight),
                         Qt::AlignRight, shortNumber(top * share));
    }
    const auto [first, last] = shownRange();
    const auto clock = [&, days = last - first > 20h](Timestamp time, const char* zone) {
        return QDateTime::fromMSecsSinceEpoch(millisOf(time))
            .toString(QString(days ? "MMM d HH:mm" : "HH:mm:ss") + zone);
    };
    const QRectF below(area.left(), height() - lineHeight - 1, area.width(), lineHeight);
    painter.drawText(below, Qt::AlignLeft, clock(first, ""));
    painter.drawText(below, Qt::AlignRight, clock(last, " t"));
    double x = area.left();
    for (const auto& line : m_lines) {
        painter.setPen(colorOf(line.tone));
        painter.drawText(QPointF(x, fontMetrics().ascent() + 1), line.name);
        x += fontMetrics().horizontalAdvance(line.name) + space(2);
    }
    if (hasFocus()) {
        painter.setPen(QPen(colorOf(Tone::Muted), 1, Qt::DotLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
    }
}

void TimeChart::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto area = plotArea();
    const auto range = shownRange();
    std::vector<Series> shown;
    double peak = 1;
    for (const auto& line : m_lines) {
        for (const auto& point : shown.emplace_back(
                 thinned(line.points, range.first, range.second, static_cast<int>(area.width() / 2))))
            peak = std::max(peak, point.value.value_or(0));
    }
    const double step = std::pow(10, std::floor(std::log10(peak)));
    const double top = 2 * step * std::ceil(peak / step / 2);
    paintFrame(painter, top);

    const auto xOf = [&](Timestamp time) {
        return area.left() + area.width() * (1.0 * (time - range.first) / (range.second - range.first));
    };
    painter.setClipRect(area.adjusted(-2, -2, 2, 2));
    for (std::size_t index = 0; index < shown.size(); ++index) {
        painter.setPen(QPen(colorOf(m_lines[index].tone), 1.6, Qt::SolidLine, Qt::RoundCap));
        std::optional<QPointF> previous;
        for (const auto& [at, value] : shown[index]) {
            const auto point =
                value ? std::optional(QPointF(xOf(at), area.bottom() - area.height() * *value / top))
                      : std::nullopt;
            if (point)
                painter.drawLine(previous.value_or(*point - QPointF(0.1, 0)), *point);
            previous = point;
        }
    }
    painter.setClipping(false);
    painter.setPen(QPen(colorOf(Tone::Warning), 1, Qt::DashLine));
    QRegion named;
    for (const auto& mark : m_marks) {
        const double x = xOf(mark.at);
        if (x < area.left() || x > area.right())
            continue;
        painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
        QRect box(QPoint(), fontMetrics().size(0, mark.name) + QSize(space(1), 0));
        box.moveCenter(
            QPointF(std::min(x, width() - box.width() / 2.0), area.top() - box.height() / 2.0 - 1).toPoint());
        if (!named.intersects(box)) {
            named += box;
            painter.drawText(box, Qt::AlignCenter, mark.name);
        }
    }
}

void TimeChart::moveView(double scale, double anchor, double shift)
{
    const auto [first, last] = shownRange();
    const auto [earliest, latest] = wholeRange();
    const auto width =
        std::clamp<Millis>(std::chrono::round<Millis>((last - first) * scale), 10s, latest - earliest);
    const auto start =
        std::clamp(first + std::chrono::round<Millis>((last - first - width) * anchor + width * shift),
                   earliest, latest - width);
    m_zoom = width < latest - earliest ? std::optional(std::pair(start, start + width)) : std::nullopt;
    update();
}

void TimeChart::wheelEvent(QWheelEvent* event)
{
    moveView(std::pow(0.75, event->angleDelta().y() / 120.0),
             (event->position().x() - plotArea().left()) / plotArea().width(), 0);
}

void TimeChart::keyPressEvent(QKeyEvent* event)
{
    switch (event->key()) {
    case Qt::Key_Plus: return moveView(0.5, 1, 0);
    case Qt::Key_Minus: return moveView(2, 1, 0);
    case Qt::Key_Left: return moveView(1, 0, -0.25);
    case Qt::Key_Right: return moveView(1, 0, 0.25);
    case Qt::Key_0: return showAll();
    default: QWidget::keyPressEvent(event);
    }
}

void TimeChart::mouseDoubleClickEvent(QMouseEvent*)
{
    showAll();
}

void TimeChart::showAll()
{
    m_zoom.reset();
    update();
}

void TimeChart::mouseMoveEvent(QMouseEvent* event)
{
    const auto area = plotArea();
    const double x = event->position().x(), moved = x - std::exchange(m_lastMouseX, x);
    if (event->buttons() & Qt::LeftButton)
        return moveView(1, 0, -moved / area.width());
    const auto [first, last] = shownRange();
    const auto at = first + std::chrono::round<Millis>((last - first) * ((x - area.left()) / area.width()));
    QStringList lines{qt(localTime(at))};
    for (const auto& line : m_lines) {
        const auto point = std::ranges::lower_bound(line.points, at, {}, &Point::at);
        if (point != line.points.end() && point != line.points.begin() && point->value &&
            std::prev(point)->value)
            lines << line.name + ": " + numberText(std::llround(*point->value));
    }
    for (const auto& mark : m_marks) {
        if (std::chrono::abs(mark.at - at) < (last - first) / 50)
            lines << mark.name + ": " + mark.detail;
    }
    QToolTip::showText(event->globalPosition().toPoint(),
                       lines.size() > 1 ? plainTip(lines.join('\n')) : QString(), this);
}

} // namespace tidemark::ui
