#include "core/access/jump_host.h"

#include "core/platform/platform.h"
#include "core/text/words.h"

#include <QDir>
#include <QNetworkProxy>
#include <QProcess>
#include <QRegularExpression>
#include <QTcpServer>
#include <QUuid>

#include <future>

namespace tidemark {

/// A person may have to type a passphrase or touch a key.
constexpr Millis longestLogin = 2min;

static std::string lastWordsOf(QProcess& ssh)
{
    if (ssh.error() == QProcess::FailedToStart)
        return "ssh is not installed";
    const auto lines = QString::fromUtf8(ssh.readAllStandardError()).trimmed().split('\n');
    const auto cause = lines.filter("open failed");
    return printable(
        (cause.isEmpty() ? lines.last() : cause.first().section("open failed: ", 1)).trimmed().toStdString());
}

/// The master process. The system ends it with the thread that started it, however the program ends.
struct JumpHost::Login {
    Login(const std::string& destination, Millis timeout)
    {
        const auto seconds = std::chrono::ceil<std::chrono::seconds>(timeout).count();
        QStringList arguments{"-M", "-N", "-T", "-S", socket};
        for (const auto& option :
             {QString("ControlPersist=no"), QString("ClearAllForwardings=yes"), QString("RemoteCommand=none"),
              QString("ServerAliveInterval=5"), QString("ConnectTimeout=%1").arg(seconds)})
            arguments << "-o" << option;
        std::packaged_task<std::string(std::stop_token)> run(
            [arguments = arguments << "--" << qt(destination)](const std::stop_token& stop) {
                QProcess ssh;
                ssh.setStandardInputFile(QProcess::nullDevice());
                ssh.setChildProcessModifier(platform::endWithParent);
                ssh.start("ssh", arguments);
                while (!stop.stop_requested() && !ssh.waitForFinished(100) &&
                       ssh.state() != QProcess::NotRunning) {
                    if (ssh.setReadChannel(QProcess::StandardError); ssh.bytesAvailable() > 1 << 16)
                        ssh.skip(1 << 15);
                }
                ssh.terminate();
                ssh.waitForFinished(500);
                return lastWordsOf(ssh);
            });
        lastWords = run.get_future();
        thread = std::jthread(std::move(run));
    }

    bool ended() const { return lastWords.wait_for(0s) == std::future_status::ready; }

    /// The user's configuration stays out: it applies to the master, and its forwardings would be sent too.
    void tell(QProcess& ssh, const QStringList& request) const
    {
        ssh.start(
            "ssh",
            QStringList{"-F", QProcess::nullDevice(), "-S", socket, "-o", "ProxyCommand=false"} + request
                << "master");
    }

    QString socket = QDir::temp().filePath("tidemark-" + QUuid::createUuid().toString(QUuid::Id128).left(16));
    std::future<std::string> lastWords;
    std::jthread thread;
};

std::shared_ptr<JumpHost> JumpHost::named(const std::string& destination)
{
    static std::mutex mutex;
    static ByName<std::weak_ptr<JumpHost>> open;
    if (destination.empty())
        return nullptr;
    const std::scoped_lock lock(mutex);
    auto jump = open[destination].lock();
    if (!jump)
        open[destination] = jump = std::make_shared<JumpHost>(destination);
    return jump;
}

Result<> JumpHost::check(std::string_view destination)
{
    static const QRegularExpression form(
        R"(^(?:(?:ssh://)?(?:\w[\w.@-]*@)?(?:\w[\w.-]*|\[[\w:.]+\])(?::\d{1,5})?)?$)");
    if (!qt(destination).contains(form))
        return fail(Error::Kind::Usage,
                    "the jump host must be an ssh alias, host, user@host or user@host:port");
    return {};
}

JumpHost::JumpHost(std::string destination) : m_destination(std::move(destination)) {}

Result<> JumpHost::logIn(const Wait& wait)
{
    if (m_login && !m_login->ended())
        return {};
    // A host may ban whoever keeps failing to log in.
    if (m_failure && Clock::now() < m_retryAt)
        return std::unexpected(*m_failure);
    TRY(check(m_destination));
    m_forwards.clear();
    const bool needsScheme = m_destination.contains(':') && !m_destination.starts_with("ssh://");
    m_login = std::make_shared<Login>((needsScheme ? "ssh://" : "") + m_destination, wait.timeout);
    for (const auto began = Clock::now(); !m_login->ended() && since(began) < longestLogin;) {
        if (QFile::exists(m_login->socket))
            return {};
        if (!wait.pause(2ms)) {
            m_login.reset();
            return cancelled();
        }
    }
    const auto why = m_login->ended() ? m_login->lastWords.get() : "the login did not finish";
    m_login.reset();
    const bool denied =
        why.contains("denied") || why.contains("verification") || why.contains("authentication");
    m_failure = {denied ? Error::Kind::Denied : Error::Kind::Unreachable,
                 fmt::format("the jump host {}: {}", m_destination, why)};
    m_retryAt = Clock::now() + (denied ? 30s : 1s);
    return std::unexpected(*m_failure);
}

Result<> JumpHost::connect(const Wait& wait)
{
    const auto lock = TRY(wait.lock(m_mutex));
    return logIn(wait);
}

Result<std::string> JumpHost::forward(const std::string& address, const Wait& wait)
{
    // Brokers and sentinels supply addresses, and ssh reads one with a slash as a socket file.
    static const QRegularExpression form(R"(^([\w.-]+|\[[\w:.]+\]):\d{1,5}$)");
    if (!qt(address).contains(form))
        return fail(Error::Kind::Failed, "{} is not host:port", inQuotes(address));
    const auto lock = TRY(wait.lock(m_mutex));
    TRY(logIn(wait));
    if (const auto known = m_forwards.find(address); known != m_forwards.end())
        return known->second;
    QTcpServer free;
    free.setProxy(QNetworkProxy::NoProxy);
    free.listen(QHostAddress::LocalHost);
    const auto local = fmt::format("127.0.0.1:{}", free.serverPort());
    free.close();
    QProcess ssh;
    m_login->tell(ssh, {"-O", "forward", "-L", qt(local + ":" + address)});
    if (!ssh.waitForFinished(static_cast<int>(wait.timeout.count())) || ssh.exitCode() != 0)
        return fail(Error::Kind::Unreachable, "the jump host {} cannot forward to {}: {}", m_destination,
                    address, lastWordsOf(ssh));
    return m_forwards[address] = local;
}

Result<> JumpHost::probe(const std::string& address, const Wait& wait)
{
    auto lock = TRY(wait.lock(m_mutex));
    TRY(logIn(wait));
    const auto login = m_login;
    lock.unlock();
    QProcess ssh;
    ssh.setStandardInputFile(QProcess::nullDevice());
    login->tell(ssh, {"-W", qt(address)});
    // A server that waits for more, though the input has ended, has been reached all the same.
    if (ssh.waitForFinished(static_cast<int>(std::min<Millis>(wait.timeout, 2s).count())) &&
        ssh.exitCode() != 0)
        return fail(Error::Kind::Unreachable, "the jump host cannot connect to it, or may not forward");
    ssh.kill();
    ssh.waitForFinished();
    return {};
}

Result<std::string> addressToDial(const std::shared_ptr<JumpHost>& jump, const std::string& address,
                                  const Wait& wait)
{
    return jump ? jump->forward(address, wait) : address;
}

} // namespace tidemark
