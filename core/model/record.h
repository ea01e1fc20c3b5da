#pragma once

#include "core/model/cluster_facts.h"
#include "core/model/wait.h"

#include <span>

namespace tidemark {

/// Nothing is Kafka's null, which is not the same as empty.
using Bytes = std::optional<std::string_view>;

struct Header {
    std::string_view name;
    Bytes value;
};

/// A view of one record. Whoever hands it out says how long it lasts.
struct Record {
    std::string_view topic;
    PartitionId partition = 0;
    Offset offset = 0;
    std::optional<Timestamp> timestamp;
    Bytes key;
    Bytes value;
    std::span<const Header> headers;

    /// Of its key, value and headers.
    std::int64_t size() const
    {
        auto bytes = key.value_or("").size() + value.value_or("").size();
        for (const auto& header : headers)
            bytes += header.name.size() + header.value.value_or("").size();
        return static_cast<std::int64_t>(bytes);
    }
};

struct Range {
    TopicPartition partition;
    Offset from = 0;
    std::optional<Offset> until; ///< Exclusive. Nothing follows the log for ever.

    /// 0 for one with no end.
    Offset length() const { return until.value_or(from) - from; }
};

/// A stretch of one partition that has been read. `until` also passes markers and gaps, so a chunk with
/// no records still makes progress.
struct Chunk {
    const TopicPartition* partition = nullptr;
    Offset from = 0;
    Offset until = 0;
    bool finished = false;   ///< The range has no more chunks.
    bool atEnd = false;      ///< The log has nothing more for now.
    bool outOfRange = false; ///< The log no longer holds `until`.
    std::string failure;     ///< Why the range finished short.
};

} // namespace tidemark
