#pragma once

#include "core/lag/lag.h"
#include "core/lag/offsets_report.h"

#include <QWidget>

class QLabel;

namespace tidemark::ui {

class FactList;
class HistoryChart;
class PositionBar;

/// All that is known of the selected group, topic or partition.
class OffsetDetail : public QWidget {
    Q_OBJECT
public:
    explicit OffsetDetail(const QList<QAction*>& commands);

    void showRow(const RowPath& path, const std::string& clusterId);
    void showNothing();

private:
    QLabel* m_title;
    QLabel* m_sentence;
    PositionBar* m_bar;
    FactList* m_facts;
    HistoryChart* m_chart;
    QWidget* m_commands;
};

} // namespace tidemark::ui
