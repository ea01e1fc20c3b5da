#pragma once

// Everything that a port to another system must replace.

#include "core/model/wait.h"

#include <cstdio>
#include <memory>
#include <optional>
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

/// An exclusive lock that the system releases if the process dies; null if another holds it.
/// The file is removed when the lock is let go.
std::shared_ptr<void> tryLock(const std::string& path);

/// False if `to` exists, or on any other failure.
bool renameWithoutReplacing(const std::string& from, const std::string& to);
/// Makes the names in a folder outlast a power cut.
bool syncFolder(const std::string& path);

/// For a child process, between fork and exec.
void detachFromTerminalSignals();
/// For a helper process, between fork and exec: Ctrl-C passes it by, and it ends with the calling thread.
void endWithParent();
/// Lets the window's thread run ahead of this one, and of those that it starts.
void yieldToInteractiveThreads();

std::string userName();
bool isTerminal(std::FILE* stream);
/// Asks on the terminal, with no echo. Nothing unless a person is there.
std::optional<std::string> askSecret(const std::string& prompt);

/// From now on, the first SIGINT or SIGTERM requests this stop, and a second ends the process.
std::stop_token stopOnInterrupt();

/// Makes a closed pipe or socket an error to handle, not a signal that kills the process.
void ignoreBrokenPipes();

} // namespace tidemark::platform
