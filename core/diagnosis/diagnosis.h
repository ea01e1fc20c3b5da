#pragma once

#include "core/settings/connection.h"

namespace tidemark {

/// One step of connecting, and how it went.
struct Finding {
    enum class Outcome { Passed, Warning, Failed };
    /// "jump host", "name", "connection", "TLS", "login", "permission", "advertised address", "store" or
    /// "registry"
    std::string_view step;
    Outcome outcome = Outcome::Passed;
    std::string text;
    std::string advice; ///< What to change.
};

/// Tries Kafka step by step, up to the first that fails, and then the registry. It never writes.
std::vector<Finding> diagnose(const Connection& connection);
/// Reads the store, and says what it found there.
Finding diagnoseStore(const StoreSpec& store, ClusterView& view);

} // namespace tidemark
