#pragma once

#include "ui/jobs/job_run.h"

#include <QTabWidget>

class QPlainTextEdit;

namespace tidemark::ui {

class OutlineView;
class Placeholder;
class TimeChart;

/// A job's batches, charts and output.
class JobMonitor : public QTabWidget {
    Q_OBJECT
public:
    JobMonitor();

    void clear();
    void add(const JobRun::Reports& reports);
    void showOutput(const QString& text);

private:
    OutlineView* m_table;
    Placeholder* m_placeholder;
    TimeChart* m_throughput;
    TimeChart* m_lag;
    QPlainTextEdit* m_output;
    std::deque<BatchReport> m_batches;
    Timestamp m_began;
};

} // namespace tidemark::ui
