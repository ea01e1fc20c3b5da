#include "core/stores/redis/redis_connection.h"

#include "core/access/dial.h"
#include "core/text/words.h"

#include <QTcpSocket>
#include <hiredis/hiredis.h>

namespace tidemark {

constexpr qsizetype largestReply = 256 << 20;
/// hiredis frees a reply by recursion, so it is fed too little at once to nest past the stack.
constexpr qsizetype mostFedAtOnce = 128 << 10;
constexpr int deepestReply = 100;

bool RedisValue::isNil() const
{
    return !m_reply || m_reply->type == REDIS_REPLY_NIL;
}

bool RedisValue::isError() const
{
    return m_reply && m_reply->type == REDIS_REPLY_ERROR;
}

std::string_view RedisValue::text() const
{
    return m_reply ? std::string_view(m_reply->str, m_reply->len) : std::string_view();
}

std::int64_t RedisValue::number() const
{
    return m_reply ? m_reply->integer : 0;
}

std::size_t RedisValue::size() const
{
    return m_reply ? m_reply->elements : 0;
}

RedisValue RedisValue::operator[](std::size_t index) const
{
    return RedisValue(index < size() ? m_reply->element[index] : nullptr);
}

RedisReply::RedisReply(redisReply* reply) : RedisValue(reply), m_owner(reply, freeReplyObject) {}

Error redisError(std::string_view reply)
{
    if (reply.starts_with("NOAUTH"))
        return {Error::Kind::Denied, "it needs a password"};
    if (reply.starts_with("WRONGPASS"))
        return {Error::Kind::Denied, "the user or the password is wrong"};
    if (reply.starts_with("MOVED") || reply.starts_with("ASK ") || reply.starts_with("TRYAGAIN"))
        return {Error::Kind::Unreachable, "the cluster is moving a key to another node"};
    for (const auto* passing : {"LOADING", "BUSY ", "MASTERDOWN", "CLUSTERDOWN", "READONLY"}) {
        if (reply.starts_with(passing))
            return {Error::Kind::Unreachable, printable(reply)};
    }
    // Redis repeats the arguments of a command that it does not know, and AUTH's are secret.
    reply = reply.substr(0, reply.find(", with args"));
    return {reply.starts_with("NOPERM") ? Error::Kind::Denied : Error::Kind::Failed, printable(reply)};
}

Result<RedisConnection> RedisConnection::open(const StoreSpec& spec, const Wait& wait)
{
    RedisConnection connection;
    connection.m_wait = wait;
    connection.m_socket = TRY(dial(spec.servers, {spec.jump, spec.tls, spec.caFile}, wait));
    connection.m_reader = {redisReaderCreate(), redisReaderFree};
    connection.m_reader->maxelements = largestReply / 16;
    TRY(connection.logIn(spec));
    return connection;
}

Result<> RedisConnection::logIn(const StoreSpec& spec)
{
    const auto password = TRY(spec.secret());
    if (!spec.user.empty())
        send({"AUTH", spec.user, password});
    else if (!password.empty())
        send({"AUTH", password});
    if (spec.database != 0)
        send({"SELECT", fmt::to_string(spec.database)});
    // Nothing may be sent ahead of these replies: it would run as the wrong user or in database 0.
    for (int replies = (!spec.user.empty() || !password.empty()) + (spec.database != 0); replies > 0;
         --replies)
        TRY(receive());
    return {};
}

void RedisConnection::send(std::span<const std::string_view> command)
{
    std::vector<const char*> words;
    std::vector<std::size_t> sizes;
    for (const auto word : command) {
        words.push_back(word.empty() ? "" : word.data());
        sizes.push_back(word.size());
    }
    char* encoded = nullptr;
    const auto size =
        redisFormatCommandArgv(&encoded, static_cast<int>(words.size()), words.data(), sizes.data());
    m_outgoing.append(encoded, size);
    redisFreeCommand(encoded);
}

void RedisConnection::flush()
{
    if (!m_outgoing.empty()) {
        m_socket->write(m_outgoing.data(), std::ssize(m_outgoing));
        m_socket->flush();
        m_outgoing.clear();
    }
}

Result<> RedisConnection::scan(std::string_view pattern, const std::function<Result<>(RedisValue)>& onPage)
{
    for (send({"SCAN", "0", "MATCH", pattern, "COUNT", scanCount});;) {
        const auto page = TRY(receive());
        const auto cursor = page[0].text();
        const bool more = !cursor.empty() && cursor != "0";
        if (more)
            send({"SCAN", cursor, "MATCH", pattern, "COUNT", scanCount});
        flush();
        TRY(onPage(page[1]));
        if (!more)
            return {};
    }
}

Result<RedisReply> RedisConnection::receiveAny()
{
    flush();
    auto lastHeard = Clock::now();
    for (qsizetype received = 0;;) {
        void* reply = nullptr;
        if (redisReaderGetReply(m_reader.get(), &reply) != REDIS_OK)
            return fail(Error::Kind::Failed, "the server does not speak Redis's protocol");
        if (m_reader->ridx > deepestReply)
            return fail(Error::Kind::Failed, "{}a reply nests over {} deep", m_name, deepestReply);
        if (reply)
            return RedisReply(static_cast<redisReply*>(reply));
        const auto unsent = m_socket->bytesToWrite();
        if (m_socket->bytesAvailable() > 0 || m_socket->waitForReadyRead(50)) {
            const auto bytes = m_socket->read(mostFedAtOnce);
            if (received += bytes.size(); received > largestReply)
                return fail(Error::Kind::Failed, "{}a reply is over the limit of {} MB", m_name,
                            largestReply >> 20);
            redisReaderFeed(m_reader.get(), bytes.data(), bytes.size());
            lastHeard = Clock::now();
        } else if (m_socket->state() != QAbstractSocket::ConnectedState) {
            return fail(Error::Kind::Unreachable, "{}the server closed the connection", m_name);
        } else if (m_socket->bytesToWrite() < unsent) {
            lastHeard = Clock::now();
        } else if (since(lastHeard) > m_wait.timeout) {
            return fail(Error::Kind::Unreachable, "{}no answer within {}", m_name, spoken(m_wait.timeout));
        }
        if (m_wait.stopped())
            return cancelled();
    }
}

Result<RedisReply> RedisConnection::receive()
{
    auto reply = TRY(receiveAny());
    if (reply.isError())
        return std::unexpected(redisError(reply.text()));
    return reply;
}

} // namespace tidemark
