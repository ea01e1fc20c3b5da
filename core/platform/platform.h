#pragma once

// Everything that a port to another system must replace.

#include "core/model/wait.h"

#include <string>

namespace tidemark::platform {

struct Readiness {
    bool read = false;
    bool write = false;
};

Readiness waitForSocket(int socket, Readiness wanted, Millis timeout);
/// While corked, small writes gather into full packets.
void corkSocket(int socket, bool corked);
void shutDownSocket(int socket);

/// Makes a closed pipe or socket an error to handle, not a signal that kills the process.
void ignoreBrokenPipes();

} // namespace tidemark::platform
