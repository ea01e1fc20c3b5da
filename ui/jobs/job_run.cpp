#include "ui/jobs/job_run.h"

namespace tidemark::ui {

JobRun::JobRun(const JobSpec& job, const Connection& connection, RunOptions options, QObject* parent)
    : QObject(parent), m_gate(options.gate)
{
    const auto keepLatest = [mailbox = m_mailbox](auto member) {
        return [=](const auto& item) {
            const std::scoped_lock lock(mailbox->mutex);
            auto& items = mailbox->reports.*member;
            items.push_back(item);
            if (items.size() > mostBatchesShown)
                items.pop_front();
        };
    };
    options.onBatch = keepLatest(&Reports::batches);
    options.onNote = keepLatest(&Reports::notes);
    options.standardOutput = [mailbox = m_mailbox](std::string_view text) -> Result<> {
        constexpr std::size_t mostOutput = 16 * 1024;
        const std::scoped_lock lock(mailbox->mutex);
        mailbox->reports.output =
            text.size() > mostOutput
                ? text.substr(text.find('\n', text.size() - mostOutput) + 1).substr(0, mostOutput)
                : text;
        return {};
    };
    m_job.start([job, connection = connection.until(m_stop.get_token()),
                 options](const std::stop_token&) { return runJob(job, connection, options); },
                [this](const Result<>& result) {
                    m_ticker.stop();
                    collect();
                    emit ended(result);
                });
    connect(&m_ticker, &QTimer::timeout, this, &JobRun::collect);
    m_ticker.start(200ms);
}

void JobRun::collect()
{
    std::unique_lock lock(m_mailbox->mutex);
    const auto reports = std::exchange(m_mailbox->reports, {});
    lock.unlock();
    emit reported(reports);
}

} // namespace tidemark::ui
