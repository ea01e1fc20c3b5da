#pragma once

#include "core/kafka/kafka_settings.h"
#include "core/model/error.h"
#include "core/model/record.h"

#include <functional>
#include <memory>

namespace tidemark::kafka {

struct ReaderOptions {
    enum class Pace {
        Peek,   ///< A record or two from each of many partitions.
        Bulk,   ///< Ranges that are already in the log.
        Follow, ///< Waits at the end of the log.
    };
    Pace pace = Pace::Bulk;
    bool uncommitted = false;
    bool headers = true;  ///< Parsing them costs an allocation or two a record.
    Millis timeout = 10s; ///< A bounded range fails when nothing moves for this long.
    int peers = 1;        ///< How many readers share the memory for reading ahead.
    bool slowly = false;  ///< Records are taken slower than they come, so a second fetch would only go cold.
};

/// Takes each record while it is still in the processor's cache. What it is given lasts for the call.
struct Receiver {
    std::function<Result<>(const TopicPartition&, const Record&)> record;
    /// Follows the records that it covers, at most 2,000 of them.
    std::function<Result<>(const Chunk&)> chunk = [](const Chunk&) { return Result<>(); };
};

/// Reads ranges of partitions. It joins no group and commits nothing. For one thread; to use more
/// cores, give several readers different partitions.
class Reader {
public:
    /// Starts connecting, and returns at once.
    static Result<std::unique_ptr<Reader>> open(const KafkaSettings& settings, const ReaderOptions& options);
    virtual ~Reader() = default;

    /// A partition can have one range at a time. An empty range yields no chunk.
    virtual Result<> add(std::span<const Range> ranges) = 0;
    virtual void drop(std::span<const TopicPartition> partitions) = 0;
    /// Whether every range has finished or been dropped.
    virtual bool idle() const = 0;
    /// Hands over what has arrived, in order within each partition, or nothing after `patience`. The
    /// receiver must not call the reader; its error ends the poll, and the reader's use.
    virtual Result<> poll(Millis patience, const Receiver& receiver) = 0;
};

} // namespace tidemark::kafka
