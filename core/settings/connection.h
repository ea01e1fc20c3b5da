#pragma once

#include "core/kafka/cluster.h"
#include "core/settings/profile.h"

namespace tidemark {

class SchemaRegistry;

/// A profile that is in use. Copies share the cluster's connection, and can go to other threads.
struct Connection {
    Profile profile;
    std::shared_ptr<Cluster> cluster;
    Wait wait;

    /// Takes any passwords that the profile lacks from the environment or the keychain; see secrets.h.
    static Result<Connection> open(const Profile& profile, const Wait& wait);

    ClusterView view() const { return {*cluster, wait}; }
    Connection until(const std::stop_token& stop) const { return {profile, cluster, {wait.timeout, stop}}; }
    /// The store as this connection reaches it: through its jump host, and with the password that the
    /// profile has for that server and user.
    StoreSpec reach(StoreSpec store) const;
    /// The registry at `url`, or with none the profile's; null if there is neither.
    Result<std::shared_ptr<SchemaRegistry>> registry(const std::string& url = {}) const;
};

/// The start of a tidemark-cli command that reaches the same cluster. It holds no secrets.
std::vector<std::string> commandWords(const std::string& command, const Profile& profile);

/// What may be written to a cluster.
struct Policy {
    Safety safety = Safety::Normal;
    std::string profile; ///< The profile that sets `safety`.
    std::set<std::string, std::less<>> mirrors;

    /// Refuses under read-only, and under production unless every one of `names` was confirmed.
    Result<> permit(const std::set<std::string>& names, const std::vector<std::string>& confirmed) const;
};

/// A saved profile speaks for itself. Any other route gets the strictest profile of the same cluster.
Result<Policy> policyFor(const Profile& profile, const ClusterFacts& facts);

} // namespace tidemark
