#include "core/settings/keychain.h"

#include "core/text/words.h"

#include <QCoreApplication>
#include <QEventLoop>
#include <qt6keychain/keychain.h>

namespace tidemark::keychain {

/// QtKeychain's jobs run only on the main thread.
template <class Job>
static Result<std::string> runJob(const std::string& key, const std::optional<std::string>& text = {})
{
    QEventLoop waiting;
    Result<std::string> result;
    const auto start = [&] {
        auto* job = new Job("Tidemark");
        job->setKey(qt(key));
        if constexpr (std::is_same_v<Job, QKeychain::WritePasswordJob>)
            job->setTextData(qt(*text));
        QObject::connect(job, &QKeychain::Job::finished, job, [&, job] {
            if (job->error() != QKeychain::NoError)
                result = fail(Error::Kind::Failed, "{}", job->errorString().toStdString());
            else if constexpr (std::is_same_v<Job, QKeychain::ReadPasswordJob>)
                result = job->textData().toStdString();
            QMetaObject::invokeMethod(&waiting, &QEventLoop::quit, Qt::QueuedConnection);
        });
        job->start();
    };
    QMetaObject::invokeMethod(QCoreApplication::instance(), start, Qt::QueuedConnection);
    waiting.exec();
    return result;
}

Result<std::string> read(const std::string& key)
{
    return runJob<QKeychain::ReadPasswordJob>(key);
}

Result<> write(const std::string& key, const std::optional<std::string>& text)
{
    TRY(text ? runJob<QKeychain::WritePasswordJob>(key, text) : runJob<QKeychain::DeletePasswordJob>(key));
    return {};
}

} // namespace tidemark::keychain
