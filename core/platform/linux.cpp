#include "core/platform/platform.h"

#include <csignal>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

namespace tidemark::platform {

Readiness waitForSocket(int socket, Readiness wanted, Millis timeout)
{
    pollfd entry{socket, static_cast<short>((wanted.read ? POLLIN : 0) | (wanted.write ? POLLOUT : 0)), 0};
    poll(&entry, 1, static_cast<int>(timeout.count()));
    return {(entry.revents & (POLLIN | POLLHUP | POLLERR)) != 0,
            (entry.revents & (POLLOUT | POLLHUP | POLLERR)) != 0};
}

void corkSocket(int socket, bool corked)
{
    const int value = corked ? 1 : 0;
    setsockopt(socket, IPPROTO_TCP, TCP_CORK, &value, sizeof value);
}

void shutDownSocket(int socket)
{
    shutdown(socket, SHUT_RDWR);
}

void ignoreBrokenPipes()
{
    std::signal(SIGPIPE, SIG_IGN);
}

} // namespace tidemark::platform
