#pragma once

#include "core/jobs/ledger.h"
#include "core/jobs/runner.h"

namespace tidemark {

/// Where a job's partitions begin and end when nothing is stored, frozen as it starts.
struct JobBounds {
    std::vector<TopicPartition> partitions;
    std::map<TopicPartition, Offset> start, until;
};

/// Everything that comes before a job's first write: the profile's policy, the topics, the guard
/// against a job that is already running, and the journal's entry of where this one began.
Result<JobBounds> admitJob(const JobSpec& job, Ledger& ledger, const RunOptions& options, const Wait& wait);

} // namespace tidemark
