#pragma once

#include "core/jobs/runner.h"
#include "ui/common/job.h"

#include <QTimer>

#include <deque>

namespace tidemark::ui {

/// One run of a job in the background, and what it has reported. Destroying it asks the job to stop.
class JobRun : public QObject {
    Q_OBJECT
public:
    struct Reports {
        std::deque<BatchReport> batches;
        std::deque<Note> notes;
        std::string output; ///< The latest of what the stdout sink printed.
    };

    JobRun(const JobSpec& job, const Connection& connection, RunOptions options, QObject* parent);
    ~JobRun() override { stop(); }

    bool running() const { return m_job.running(); }
    bool stopping() const { return running() && m_stop.stop_requested(); }
    JobGate& gate() const { return *m_gate; }
    void stop() { m_stop.request_stop(); }

signals:
    /// What is new since the last time.
    void reported(const tidemark::ui::JobRun::Reports& reports);
    void ended(const tidemark::Result<>& result);

private:
    struct Mailbox {
        std::mutex mutex;
        Reports reports;
    };
    void collect();

    std::shared_ptr<JobGate> m_gate;
    std::shared_ptr<Mailbox> m_mailbox = std::make_shared<Mailbox>();
    std::stop_source m_stop;
    QTimer m_ticker;
    Job m_job;
};

constexpr std::size_t mostBatchesShown = 500;

} // namespace tidemark::ui
