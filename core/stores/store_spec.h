#pragma once

#include "core/model/offsets.h"
#include "core/stores/values/java.h"
#include "core/stores/values/value_template.h"

namespace tidemark {

class JumpHost;

enum class StoreKind { Kafka, Redis, ZooKeeper, Sql, Checkpoint };

/// Where a job keeps each offset, and what the number means.
struct Layout {
    NameTemplate key;                           ///< A Redis key or a ZooKeeper path.
    NameTemplate field;                         ///< Only for a Redis hash.
    std::shared_ptr<const ValueTemplate> value; ///< Null when the value is just the number.
    std::optional<Wrapper> wrapper;             ///< For new values; they otherwise take after the others.
    /// Constants, for what the templates leave out.
    std::string group;
    std::string topic;
    std::optional<PartitionId> partition;
    bool storesLast = false; ///< The number is the last offset processed, not the next to read.

    Names constants() const { return {group, topic, partition}; }
    bool has(NameTemplate::Slot slot) const
    {
        return key.has(slot) || field.has(slot) || (value && value->has(slot));
    }
    bool isList() const { return value && value->isList(); }
};

enum class SqlDialect { Sqlite, PostgreSql, MySql };

/// The user's table. A column that is not named has its role's name, except the group's.
struct SqlTable {
    SqlDialect dialect = SqlDialect::Sqlite;
    std::string name;
    std::string groupColumn, topicColumn, partitionColumn, offsetColumn;
    std::string sslMode;
};

/// A parsed store string; docs/stores.md has the syntax.
struct StoreSpec {
    StoreKind kind = StoreKind::Kafka;
    std::string text = "kafka"; ///< As it was written, less any password: safe to show and save.
    std::string servers;        ///< host:port, or a list of them.
    std::string path;           ///< A file, a folder, an SQL database's name, or what follows the server.
    std::string origin;         ///< The start of `text`, up to the end of the servers.
    std::vector<std::string> accessOptions; ///< The options of `text` that are about connecting.
    bool tls = false;
    std::string caFile;
    int database = 0;
    std::string user;
    std::string password;
    std::string passwordEnv;
    std::string sentinel; ///< The primary's name, when `servers` are Redis Sentinels.
    std::string sentinelPasswordEnv;
    std::shared_ptr<JumpHost> jump; ///< Set by Connection::reach().
    Layout layout;
    SqlTable table;
    std::optional<int> source; ///< Which of a checkpoint's sources, from 0.
    bool settledOnly = false;  ///< Kafka: wait for open transactions that hold an offset, as a job must.

    /// An error never repeats a part of the text that could be a password.
    static Result<StoreSpec> parse(std::string_view text);

    /// By its scheme alone.
    static std::optional<StoreKind> kindOf(std::string_view text);
    /// A server with no layout yet, as discovery takes it.
    static Result<StoreSpec> parseAddress(std::string_view text);
    /// Another layout on the same server, with the same login. Both arguments are percent-encoded.
    Result<StoreSpec> withLayout(std::string_view encodedPath, std::vector<std::string> options) const;

    /// The password that was typed, else the one in the environment; empty when there is none.
    Result<std::string> secret() const;
    bool hasGroups() const;
    /// The group that a name, or none, means in this store. Empty where it has no groups.
    Result<std::string> groupFor(const std::string& given) const;
    /// Fails if the store has no place for this offset.
    Result<> admit(const OffsetKey& key) const;
    Result<> requireWritable() const;
    /// "Kafka", "Redis", "PostgreSQL"
    std::string_view product() const;
    /// The key, path or table, with what `names` gives filled in.
    std::string pattern(const Names& names = {}) const;
    /// "host:6379/1", "/offsets.db"
    std::string address() const;
    /// "Kafka", "Redis at host:6379"
    std::string place() const;
    /// Equal for two strings that name the same cells, however they are spelled.
    std::string identity() const;
};

std::string_view nameOf(StoreKind kind);

} // namespace tidemark
