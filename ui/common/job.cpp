#include "ui/common/job.h"

#include "core/platform/platform.h"

#include <QCoreApplication>
#include <QThreadPool>

namespace tidemark::ui {

static QThreadPool& jobPool()
{
    // Jobs wait on servers, so the limit is not the number of cores. Never destroyed: quitting does
    // not wait for a frozen server.
    static auto* pool = [] {
        auto* created = new QThreadPool;
        created->setMaxThreadCount(256);
        return created;
    }();
    return *pool;
}

void runInBackground(std::function<void()> work)
{
    jobPool().start([work = std::move(work)] {
        platform::yieldToInteractiveThreads();
        work();
    });
}

void runOnGuiThread(std::function<void()> work)
{
    QMetaObject::invokeMethod(QCoreApplication::instance(), std::move(work), Qt::QueuedConnection);
}

void waitForBackgroundWork()
{
    jobPool().waitForDone();
}

} // namespace tidemark::ui
