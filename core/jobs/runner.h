#pragma once

#include "core/jobs/job_spec.h"
#include "core/records/read_plan.h"
#include "core/text/output.h"

#include <atomic>

namespace tidemark {

struct BatchReport {
    std::int64_t number = 0;
    std::vector<Range> ranges;
    std::int64_t records = 0;
    std::int64_t written = 0;
    std::int64_t deadLetters = 0;
    Millis took{}; ///< From its first record to its commit.
    Timestamp at;
    std::optional<std::int64_t> lag; ///< Of this runner's partitions, as last seen.
};

/// Lets another thread pause a job between batches, or let it run one.
class JobGate {
public:
    void pause() { m_allowed = 0; }
    void resume() { m_allowed = -1; }
    void step() { m_allowed = 1; }
    bool open() const { return m_allowed != 0; }
    void batchDone()
    {
        int last = 1;
        m_allowed.compare_exchange_strong(last, 0);
    }

private:
    std::atomic<int> m_allowed = -1;
};

struct RunOptions {
    bool takeOver = false;
    bool noCommit = false;
    Millis observe = 6s;
    std::vector<std::string> confirmed;
    Output standardOutput;
    std::shared_ptr<JobGate> gate = std::make_shared<JobGate>();
    /// These are called on the job's thread.
    std::function<void(const Note&)> onNote = [](const Note&) {};
    std::function<void(const BatchReport&)> onBatch = [](const BatchReport&) {};
};

/// Runs a job until it reaches `until` or `limit`, fails, or is asked to stop, in which case it first
/// finishes the batch in hand. Error::Kind::Busy means that another job may be running the group.
Result<> runJob(const JobSpec& job, const Connection& connection, const RunOptions& options);

/// The first few records that the job would hand to its sink, from its stored offsets. It never writes.
Result<std::string> previewJob(const JobSpec& job, const Connection& connection, std::int64_t count);

} // namespace tidemark
