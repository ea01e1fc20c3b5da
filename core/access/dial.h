#pragma once

#include "core/access/jump_host.h"

class QTcpSocket;

namespace tidemark {

struct Dialling {
    std::shared_ptr<JumpHost> jump;
    bool tls = false;
    std::string caFile; ///< In place of the system's authorities.
};

/// A blocking socket for the calling thread. TLS checks the name in `address`, also through a jump host.
/// Error::Kind::Denied means that TLS failed.
Result<std::shared_ptr<QTcpSocket>> dial(const std::string& address, const Dialling& how, const Wait& wait);

} // namespace tidemark
