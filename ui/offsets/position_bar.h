#pragma once

#include "core/model/offsets.h"

#include <QWidget>

namespace tidemark::ui {

/// A partition's log from start to end, with the consumer's place in it, or outside it.
class PositionBar : public QWidget {
    Q_OBJECT
public:
    PositionBar();

    void setPosition(Offset start, Offset end, std::optional<Offset> offset);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Offset m_start = 0;
    Offset m_end = 0;
    std::optional<Offset> m_offset;
};

} // namespace tidemark::ui
