#pragma once

#include "core/model/offsets.h"
#include "core/stores/name_template.h"

namespace tidemark {

enum class StoreKind { Kafka, Redis, ZooKeeper };

/// Where a job keeps each offset, and what the number means.
struct Layout {
    NameTemplate key;   ///< A Redis key or a ZooKeeper path.
    NameTemplate field; ///< Only for a Redis hash.
    /// Constants, for what the templates leave out.
    std::string group;
    std::string topic;
    std::optional<PartitionId> partition;
    bool storesLast = false; ///< The number is the last offset processed, not the next to read.

    Names constants() const { return {group, topic, partition}; }
    bool has(NameTemplate::Slot slot) const { return key.has(slot) || field.has(slot); }
};

/// A parsed store string; docs/stores.md has the syntax.
struct StoreSpec {
    StoreKind kind = StoreKind::Kafka;
    std::string text = "kafka"; ///< As it was written, less any password: safe to show and save.
    std::string servers;        ///< host:port, or ZooKeeper's list of them.
    bool tls = false;
    std::string caFile;
    int database = 0;
    std::string user;
    std::string password;
    std::string passwordEnv;
    Layout layout;
    bool settledOnly = false; ///< Kafka: wait for open transactions that hold an offset, as a job must.

    /// An error never repeats a part of the text that could be a password.
    static Result<StoreSpec> parse(std::string_view text);

    /// The password that was typed, else the one in the environment; empty when there is none.
    Result<std::string> secret() const;
    bool hasGroups() const;
    /// The group that a name, or none, means in this store. Empty where it has no groups.
    Result<std::string> groupFor(const std::string& given) const;
    /// "Kafka", "Redis at host:6379"
    std::string place() const;
    /// Equal for two strings that name the same cells, however they are spelled.
    std::string identity() const;
};

std::string_view nameOf(StoreKind kind);

} // namespace tidemark
