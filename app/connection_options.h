#pragma once

#include "app/arguments.h"
#include "core/model/wait.h"
#include "core/settings/profile.h"

namespace tidemark {

/// The options that say where to connect, shared by the window and every command.
struct ConnectionOptions {
    std::optional<std::string> bootstrap;
    std::vector<std::string> properties;
    std::optional<std::string> commandConfig;
    std::optional<std::string> profile;
    std::optional<std::string> timeout;
    std::vector<std::string> stores;
    std::optional<std::string> registry, registryCa;
    std::optional<std::string> jumpHost, tokenCommand;
    std::optional<std::string> stallAfter;

    void addTo(Arguments& arguments);
    bool given() const
    {
        return bootstrap || commandConfig || profile || !properties.empty() || !stores.empty() || registry ||
               registryCa || jumpHost || tokenCommand || stallAfter;
    }
    /// The profile, then the file, then the flags. With no store named anywhere, the store is Kafka.
    Result<Profile> resolve() const;
    Result<Wait> wait() const;
};

} // namespace tidemark
