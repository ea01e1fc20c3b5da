#pragma once

#include "core/model/cluster_facts.h"
#include "core/model/error.h"
#include "core/model/wait.h"

#include <memory>
#include <thread>

namespace tidemark {

/// One login with the user's own ssh, through which any number of servers are reached, each on a
/// loopback port. It logs in when first used and again after a failure. Thread-safe.
class JumpHost {
public:
    /// Null for no destination. Connections that name the same one share a login.
    static std::shared_ptr<JumpHost> named(const std::string& destination);
    /// An alias, user@host or ssh://user@host:port.
    static Result<> check(std::string_view destination);

    explicit JumpHost(std::string destination);

    Result<> connect(const Wait& wait);
    /// The loopback address that leads to host:port, whose name the jump host resolves.
    Result<std::string> forward(const std::string& address, const Wait& wait);
    /// A forwarded port accepts every connection, so only this tells why a server cannot be reached.
    Result<> probe(const std::string& address, const Wait& wait);

private:
    struct Login;

    Result<> logIn(const Wait& wait);

    std::string m_destination;
    std::mutex m_mutex;
    std::shared_ptr<Login> m_login;
    ByName<std::string> m_forwards;
    std::optional<Error> m_failure;
    Clock::time_point m_retryAt;
};

/// What to dial for host:port: itself, or its forwarded port.
Result<std::string> addressToDial(const std::shared_ptr<JumpHost>& jump, const std::string& address,
                                  const Wait& wait);

} // namespace tidemark
