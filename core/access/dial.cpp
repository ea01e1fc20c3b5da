#include "core/access/dial.h"

#include "core/text/output.h"
#include "core/text/words.h"

#include <QNetworkProxy>
#include <QSslConfiguration>
#include <QSslSocket>

namespace tidemark {

Result<std::shared_ptr<QTcpSocket>> dial(const std::string& address, const Dialling& how, const Wait& wait)
{
    const auto [name, port] = splitAddress(TRY(addressToDial(how.jump, address, wait)));
    const auto host = qt(name);
    const auto patience = static_cast<int>(std::min<Millis>(wait.timeout, 1h).count());

    const auto secure = how.tls ? std::make_shared<QSslSocket>() : nullptr;
    auto socket = secure ? std::shared_ptr<QTcpSocket>(secure) : std::make_shared<QTcpSocket>();
    socket->setProxy(QNetworkProxy::NoProxy);
    if (secure && !how.caFile.empty()) {
        const auto authorities = QSslCertificate::fromData(TRY(loadBytes(how.caFile, 16 << 20)));
        if (authorities.isEmpty())
            return fail(Error::Kind::Usage, "cannot read a PEM certificate from {}", how.caFile);
        auto configuration = secure->sslConfiguration();
        configuration.setCaCertificates(authorities);
        secure->setSslConfiguration(configuration);
    }
    if (secure)
        secure->connectToHostEncrypted(host, port, qt(splitAddress(address).first));
    else
        socket->connectToHost(host, port);
    if (secure ? secure->waitForEncrypted(patience) : socket->waitForConnected(patience)) {
        socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
        return socket;
    }
    if (socket->error() == QAbstractSocket::SocketTimeoutError)
        return fail(Error::Kind::Unreachable, "no answer within {}", spoken(wait.timeout));
    const bool untrusted = socket->error() == QAbstractSocket::SslHandshakeFailedError;
    return fail(untrusted ? Error::Kind::Denied : Error::Kind::Unreachable, "{}{}",
                untrusted ? "TLS failed: " : "", socket->errorString().toStdString());
}

} // namespace tidemark
