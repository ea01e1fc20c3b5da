// Linked into the TSan build only. QProcess starts a child that shares the parent's memory, which TSan takes
// for a fork and aborts on. This gives it a real fork.

#include <cstdarg>
#include <sys/syscall.h>
#include <unistd.h>

extern "C" int clone(int (*child)(void*), void* /*stack*/, int /*flags*/, void* argument, ...) noexcept
{
    const pid_t process = fork();
    if (process == 0)
        _exit(child(argument));
    va_list rest;
    va_start(rest, argument);
    *va_arg(rest, int*) = static_cast<int>(syscall(SYS_pidfd_open, process, 0));
    va_end(rest);
    return process;
}
