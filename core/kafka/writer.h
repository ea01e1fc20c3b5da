#pragma once

#include "core/kafka/kafka_settings.h"
#include "core/model/change.h"
#include "core/model/record.h"

#include <memory>

namespace tidemark::kafka {

/// A group member's identity at one moment. A commit made with an old one is fenced.
using Generation = std::shared_ptr<void>;

/// An idempotent producer that creates no topics. For one thread.
class Writer {
public:
    /// With a `transactionalId`, this fences earlier writers with that ID and settles their transactions.
    static Result<std::unique_ptr<Writer>> open(const KafkaSettings& settings, Millis timeout,
                                                const std::string& transactionalId = {});
    virtual ~Writer() = default;

    /// Keeps the record's key, value, headers and timestamp. With no partition, Java's partitioner chooses.
    virtual Result<> write(const std::string& topic, std::optional<PartitionId> partition,
                           const Record& record) = 0;
    /// Succeeds only if the brokers have acknowledged everything written so far.
    virtual Result<> flush() = 0;

    virtual Result<> begin() = 0;
    /// Commits the records and these offsets together. Error::Kind::Moved means that nothing was
    /// committed, and Unreachable that it is unknown and this writer is spent.
    virtual Result<> commit(std::span<const Change> offsets, const Generation& generation) = 0;
};

} // namespace tidemark::kafka
