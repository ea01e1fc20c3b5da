#pragma once

#include "core/journal/journal.h"
#include "core/model/record.h"
#include "core/settings/connection.h"

namespace tidemark {

/// A topic that records are about to be written to, and who will read them.
struct Destination {
    Connection connection;
    std::string topic;
    PartitionId partitions = 0;
    std::string clusterId;
    Policy policy;
    std::string readers; ///< A sentence naming the groups that will receive the records.

    /// It looks in Kafka and the profile's stores, and never writes.
    static Result<Destination> inspect(const Connection& connection, const std::string& topic);

    /// The record's own partition when the counts agree; otherwise Java's partitioner, and for a record
    /// with no key a spread that keeps its partition's order.
    PartitionId partitionFor(const Record& record, PartitionId sourcePartitions) const;
    /// Checks the policy, which on production wants the topic's name confirmed, and journals the intent.
    Result<Journal::Running> begin(Journal& journal, const std::string& action, const std::string& reason,
                                   const std::vector<std::string>& confirmed) const;
};

} // namespace tidemark
