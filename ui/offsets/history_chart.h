#pragma once

#include "core/health/group_story.h"
#include "ui/common/job.h"

#include <QWidget>

class QComboBox;

namespace tidemark::ui {

class TimeChart;

/// The selected row's lag or rates over time, with its edits marked.
class HistoryChart : public QWidget {
    Q_OBJECT
public:
    HistoryChart();

    void showRow(const RowPath& path, const std::string& clusterId);

private:
    void draw();

    QComboBox* m_measure;
    TimeChart* m_chart;
    GroupStory m_story;
    std::size_t m_row = 0;
    Timestamp m_readAt;
    Job m_loading;
};

} // namespace tidemark::ui
