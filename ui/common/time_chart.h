#pragma once

#include "core/model/series.h"
#include "ui/common/theme.h"

#include <QWidget>

namespace tidemark::ui {

/// Lines over time, from zero. The wheel or + and - zoom, dragging or the arrows pan, and a double
/// click or 0 shows everything again.
class TimeChart : public QWidget {
    Q_OBJECT
public:
    struct Line {
        QString name;
        Tone tone = Tone::Accent;
        Series points;
    };
    struct Mark {
        Timestamp at;
        QString name;
        QString detail;
    };

    explicit TimeChart(const char* name);

    void setLines(std::vector<Line> lines, std::vector<Mark> marks = {});
    const std::vector<Line>& lines() const { return m_lines; }
    const std::vector<Mark>& marks() const { return m_marks; }
    std::pair<Timestamp, Timestamp> shownRange() const;
    void showAll();

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    QRectF plotArea() const;
    std::pair<Timestamp, Timestamp> wholeRange() const;
    /// `anchor` is the share of the width that stays put, and `shift` a share of it too.
    void moveView(double scale, double anchor, double shift);
    void paintFrame(QPainter& painter, double top) const;

    std::vector<Line> m_lines;
    std::vector<Mark> m_marks;
    std::optional<std::pair<Timestamp, Timestamp>> m_zoom;
    double m_lastMouseX = 0;
};

} // namespace tidemark::ui
