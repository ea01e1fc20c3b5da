#pragma once

#include "core/model/error.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace tidemark {

using namespace std::chrono_literals;
using Millis = std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;
using Timestamp = std::chrono::sys_time<Millis>;

inline Timestamp wallClock()
{
    return std::chrono::floor<Millis>(std::chrono::system_clock::now());
}

inline std::int64_t millisOf(Timestamp time)
{
    return time.time_since_epoch().count();
}

inline Millis since(Clock::time_point start)
{
    return std::chrono::duration_cast<Millis>(Clock::now() - start);
}

/// How a blocking call waits. The timeout bounds a server's silence, not the whole call, so a
/// large store on a slow link still loads.
struct Wait {
    Millis timeout = 10s;
    std::stop_token stop;

    bool stopped() const { return stop.stop_requested(); }

    /// False when it was cut short by a stop request.
    bool pause(Millis duration) const
    {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
        return !stopped();
    }

    /// For a mutex that is held over a slow call.
    Result<std::unique_lock<std::mutex>> lock(std::mutex& mutex) const
    {
        std::unique_lock turn(mutex, std::defer_lock);
        while (!turn.try_lock()) {
            if (!pause(2ms))
                return cancelled();
        }
        return turn;
    }
};

} // namespace tidemark
