#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <utility>

namespace tidemark::ui {

void runInBackground(std::function<void()> work);
void runOnGuiThread(std::function<void()> work);
/// For tests, which must not exit under running work.
void waitForBackgroundWork();

/// Lets go of something on another thread, where freeing or closing it cannot stall the window.
template <class T>
void releaseInBackground(std::shared_ptr<T> owner)
{
    runInBackground([owner = std::move(owner)]() mutable { owner.reset(); });
}

/// One piece of background work at a time. Starting another, or destroying the job, asks the running
/// one to stop and drops its result, so a slow old answer never replaces a newer one.
class Job {
public:
    Job() = default;
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job() { cancel(); }

    /// `work(stop_token)` runs on another thread and must own all it uses. `done(result)` runs on the
    /// GUI thread, and may use the job's owner.
    template <class Work, class Done>
    void start(Work work, Done done)
    {
        cancel();
        m_running = true;
        runInBackground(
            [this, stop = m_stop.get_token(), work = std::move(work), done = std::move(done)]() mutable {
                auto result = std::make_shared<decltype(work(stop))>(work(stop));
                runOnGuiThread([this, stop, result = std::move(result), done = std::move(done)]() mutable {
                    if (stop.stop_requested())
                        return releaseInBackground(std::move(result));
                    m_running = false;
                    done(std::move(*result));
                });
            });
    }

    void cancel()
    {
        std::exchange(m_stop, {}).request_stop();
        m_running = false;
    }
    bool running() const { return m_running; }

private:
    std::stop_source m_stop;
    bool m_running = false;
};

} // namespace tidemark::ui
