#include "core/platform/platform.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pwd.h>
#include <semaphore.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>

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

std::shared_ptr<void> tryLock(const std::string& path)
{
    const int file = open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
    if (file < 0)
        return nullptr;
    if (flock(file, LOCK_EX | LOCK_NB) != 0) {
        close(file);
        return nullptr;
    }
    return std::shared_ptr<int>(new int(file), [path](const int* held) {
        unlink(path.c_str());
        close(*held);
        delete held;
    });
}

bool renameWithoutReplacing(const std::string& from, const std::string& to)
{
    if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0)
        return true;
    // Network file systems lack that flag, and a link is as exclusive.
    return errno == EINVAL && link(from.c_str(), to.c_str()) == 0 && unlink(from.c_str()) == 0;
}

bool syncFolder(const std::string& path)
{
    const int folder = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const bool synced = folder >= 0 && fsync(folder) == 0;
    close(folder);
    return synced;
}

void detachFromTerminalSignals()
{
    setpgid(0, 0);
    std::signal(SIGPIPE, SIG_DFL);
}

void endWithParent()
{
    std::signal(SIGINT, SIG_IGN);
    // librdkafka's threads block every signal, and a child inherits that.
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
    std::signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

void yieldToInteractiveThreads()
{
    setpriority(PRIO_PROCESS, gettid(), 5);
}

std::string userName()
{
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> buffer{};
    getpwuid_r(geteuid(), &entry, buffer.data(), buffer.size(), &found);
    return found ? found->pw_name : std::to_string(geteuid());
}

bool isTerminal(std::FILE* stream)
{
    return isatty(fileno(stream)) != 0;
}

std::optional<std::string> askSecret(const std::string& prompt)
{
    // NOLINTNEXTLINE(concurrency-mt-unsafe): only the main thread asks
    const char* typed = isTerminal(stderr) ? getpass(prompt.c_str()) : nullptr;
    return typed && *typed != 0 ? std::optional(typed) : std::nullopt;
}

std::stop_token stopOnInterrupt()
{
    // A handler may do little more than post a semaphore, so a thread does the rest.
    static sem_t interrupted;
    sem_init(&interrupted, 0, 0);
    struct sigaction action{};
    action.sa_handler = [](int) { sem_post(&interrupted); };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    const std::stop_source source;
    std::thread([source] {
        while (sem_wait(&interrupted) != 0) {
        }
        source.request_stop();
    }).detach();
    return source.get_token();
}

void ignoreBrokenPipes()
{
    std::signal(SIGPIPE, SIG_IGN);
}

} // namespace tidemark::platform
