#pragma once

#include "core/kafka/kafka_settings.h"
#include "core/model/wait.h"
#include "core/stores/store_spec.h"

namespace tidemark {

/// Ordered from lax to strict.
enum class Safety { Normal, Production, ReadOnly };

/// "normal", "production", "read-only"
std::string_view nameOf(Safety safety);
Result<Safety> parseSafety(std::string_view name);

/// A cluster and its stores. It may hold secrets in memory; saving leaves them out.
struct Profile {
    std::string name; ///< Empty for a connection that was given on the command line.
    KafkaSettings kafka;
    std::string passwordEnv; ///< The variable that holds sasl.password.
    std::string registry;    ///< A Schema Registry's URL.
    std::string registryCa;
    std::vector<StoreSpec> stores;
    /// The names of the secrets that it had when it was saved; see secrets.h.
    std::set<std::string> secrets;
    std::optional<Millis> stallAfter; ///< For jobs that commit rarely.
    Safety safety = Safety::Normal;
    std::string
        clusterId; ///< Learned on connecting, so that `safety` also guards other routes to the cluster.
    std::set<std::string, std::less<>> mirrors; ///< Groups whose offsets only copy a checkpoint.

    const std::string& title() const { return name.empty() ? kafka.bootstrap : name; }
    /// Fails, listing them, if there are several.
    Result<StoreSpec> onlyStore() const;
    void setMirror(const std::string& group, bool mirror);
    /// Fails for a property or a registry that is mistyped, and so might hide a password.
    Result<> check() const;
    /// What connecting would run on this machine, one line each.
    std::vector<std::string> commands() const;
};

bool isSecretProperty(std::string_view name);

} // namespace tidemark
