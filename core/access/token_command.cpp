#include "core/access/token_command.h"

#include "core/model/cluster_facts.h"
#include "core/text/words.h"

#include <QDateTime>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>

namespace tidemark {

constexpr Millis longestTokenCommand = 1min, usualTokenLife = 5min, pauseAfterNoToken = 2s;
constexpr int longestTokenOutput = 1 << 20, longestComplaint = 4096;

static std::optional<Timestamp> expiryWithin(const QByteArray& token)
{
    const auto decoded = [](const QByteArray& part) {
        return QByteArray::fromBase64(part, QByteArray::Base64UrlEncoding);
    };
    if (const auto claims = QJsonDocument::fromJson(decoded(token.split('.').value(1)));
        claims["exp"].isDouble())
        return Timestamp(Millis(qRound64(claims["exp"].toDouble() * 1000)));
    // Amazon MSK's is a signed URL.
    static const QRegularExpression signedAt(R"(X-Amz-Date=(\d{8}T\d{6}))"), life(R"(X-Amz-Expires=(\d+))");
    const QString url = decoded(token);
    const auto start = QDateTime::fromString(signedAt.match(url).captured(1) + 'Z', "yyyyMMdd'T'HHmmsst");
    if (start.isValid())
        return Timestamp(Millis(start.addSecs(life.match(url).captured(1).toInt()).toMSecsSinceEpoch()));
    return std::nullopt;
}

static Result<Token> runTokenCommand(const std::string& command, const std::stop_token& stop)
{
    QProcess process;
    process.setStandardInputFile(QProcess::nullDevice());
    process.start("/bin/sh", {"-c", qt(command)});
    QByteArray complaint;
    for (const auto began = Clock::now();
         !process.waitForFinished(50) && process.state() != QProcess::NotRunning;) {
        complaint = (complaint + process.readAllStandardError()).right(longestComplaint);
        const bool tooMuch = process.bytesAvailable() > longestTokenOutput;
        if (stop.stop_requested() || since(began) > longestTokenCommand || tooMuch) {
            process.kill();
            process.waitForFinished();
            return stop.stop_requested() ? cancelled()
                                         : fail(Error::Kind::Denied, "the token command {}",
                                                tooMuch ? "printed over 1 MB" : "did not finish");
        }
    }
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
        static const QRegularExpression tokenLike(R"(\S*[\w+=-]{20}\S*)");
        const auto words = QString((complaint + process.readAllStandardError())
                                       .right(longestComplaint)
                                       .trimmed()
                                       .split('\n')
                                       .last())
                               .replace(tokenLike, "…");
        return fail(Error::Kind::Denied, "the token command exited with {}{}{}", process.exitCode(),
                    words.isEmpty() ? "" : ": ", printable(words.left(200).toStdString()));
    }
    const auto output = process.readAllStandardOutput().trimmed();
    const auto json = QJsonDocument::fromJson(output).object();
    const auto text =
        json.isEmpty() ? output : json[json.contains("token") ? "token" : "access_token"].toString().toUtf8();
    static const QRegularExpression bearer(R"(^[\w.~+/-]+=*$)");
    if (!QString(text).contains(bearer))
        return fail(Error::Kind::Denied,
                    "the token command must print one token, or JSON with access_token, and nothing else");
    const auto life = json.contains("expires_in") ? Millis(json["expires_in"].toVariant().toLongLong() * 1000)
                                                  : usualTokenLife;
    Token token{text.toStdString(), expiryWithin(text).value_or(wallClock() + life)};
    if (token.expires <= wallClock())
        return fail(Error::Kind::Denied, "the token command printed a token that has expired");
    return token;
}

Result<Token> tokenFrom(const std::string& command, const std::stop_token& stop)
{
    struct Kept {
        Result<Token> token;
        Timestamp until;
        std::mutex running;
    };
    static std::mutex mutex;
    static ByName<Kept> tokens;
    std::unique_lock lookingUp(mutex);
    auto& kept = tokens[command];
    lookingUp.unlock();
    const auto turn = TRY(Wait{.stop = stop}.lock(kept.running));
    if (const auto now = wallClock(); now >= kept.until) {
        kept.token = runTokenCommand(command, stop);
        kept.until = kept.token              ? now + (kept.token->expires - now) / 2
                     : stop.stop_requested() ? now
                                             : now + pauseAfterNoToken;
    }
    return kept.token;
}

} // namespace tidemark
