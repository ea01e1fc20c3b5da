#include "ui/common/job.h"

#include "core/platform/platform.h"

#include <QCoreApplication>

#include <deque>
#include <thread>

namespace tidemark::ui {
namespace {

/// Jobs wait on servers, so each gets a thread. The hand-overs use no lock of Qt's, which TSan cannot see.
class Dispatcher final : public QObject {
public:
    /// First called on the GUI thread. Never destroyed: quitting does not wait for a frozen server.
    static Dispatcher& instance()
    {
        static auto* dispatcher = new Dispatcher;
        return *dispatcher;
    }

    void startThread(std::function<void()> work)
    {
        ++m_threads;
        std::thread([this, work = std::move(work)]() mutable {
            platform::yieldToInteractiveThreads();
            std::exchange(work, {})();
            if (--m_threads == 0)
                m_threads.notify_all();
        }).detach();
    }

    void awaitThreads() const
    {
        while (const int running = m_threads)
            m_threads.wait(running);
    }

    void post(std::function<void()> work)
    {
        const std::scoped_lock lock(m_mutex);
        m_posted.push_back(std::move(work));
        QCoreApplication::postEvent(this, new QEvent(QEvent::User));
    }

private:
    void customEvent(QEvent*) override
    {
        std::unique_lock lock(m_mutex);
        const auto work = std::move(m_posted.front());
        m_posted.pop_front();
        lock.unlock();
        work();
    }

    std::atomic<int> m_threads = 0;
    std::mutex m_mutex;
    std::deque<std::function<void()>> m_posted;
};

} // namespace

void runInBackground(std::function<void()> work)
{
    Dispatcher::instance().startThread(std::move(work));
}

void runOnGuiThread(std::function<void()> work)
{
    Dispatcher::instance().post(std::move(work));
}

void waitForBackgroundWork()
{
    Dispatcher::instance().awaitThreads();
}

} // namespace tidemark::ui
