#pragma once

#include "core/jobs/sink_spec.h"
#include "core/records/query.h"
#include "core/records/record_format.h"

namespace tidemark {

/// A batch consumer, from a job file, from flags, or both.
struct JobSpec {
    enum class OnLoss { Stop, Earliest, Latest };

    std::string profile;
    std::string bootstrap;
    std::optional<StoreSpec> store;
    std::string group;
    std::vector<TopicChoice> topics;
    Search search;
    std::optional<SinkSpec> sink;
    RecordFormat format; ///< For the stdout sink.
    Position start{Position::Kind::Earliest, 0, "earliest"};
    std::optional<Position> until;
    std::optional<std::int64_t> limit;
    Millis batchInterval = 4s;
    std::int64_t batchSize = 50'000;
    bool subscribe = false;
    std::string deadLetter;
    OnLoss onLoss = OnLoss::Stop;

    /// Sets what a job file calls `name`, from its text. `topics` adds one.
    Result<> set(std::string_view name, const std::string& value);
    /// Whether the settings make a whole job.
    Result<> check() const;
};

/// A job file's TOML; docs/jobs.md gives the format. An error names the line.
Result<JobSpec> parseJobFile(std::string_view text);
constexpr std::int64_t largestJobFile = 1 << 20;

} // namespace tidemark
