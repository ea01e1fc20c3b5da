#pragma once

#include "core/model/topic_choice.h"
#include "core/records/position.h"
#include "core/settings/profile.h"

namespace tidemark {

/// How records are decoded, which are kept, and what is taken from them.
struct Search {
    std::optional<std::string> key;
    std::string grep;
    std::string where;
    std::string select;
    std::string keyFormat = "auto";
    std::string valueFormat = "auto";
    std::string registry;

    /// Whether it can leave records out.
    bool narrows() const { return key || !grep.empty() || !where.empty(); }
};

/// Which records to look at.
struct Span {
    std::vector<TopicChoice> topics;
    Position from;
    std::optional<Position> until; ///< Exclusive. Nothing follows the log.
    StoreSpec store;               ///< With `group`, for the position `stored`.
    std::string group;
    bool uncommitted = false;
};

struct Query {
    Span span;
    Search search;
    std::optional<std::int64_t> limit; ///< Matches in all.
    bool newestFirst = false;
    std::int64_t bytesPerSecond = 0; ///< Of records once unpacked; 0 is no cap.
};

/// The `tail` command that reads the same records. It holds no secrets.
std::string commandFor(const Query& query, const Profile& profile, const std::string& command = "tail");

} // namespace tidemark
