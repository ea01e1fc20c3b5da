#pragma once

#include "core/model/wait.h"
#include "core/stores/store_spec.h"

#include <memory>
#include <span>

class QTcpSocket;
struct redisReader;
struct redisReply;

namespace tidemark {

/// A view of a reply, or of one of its elements.
class RedisValue {
public:
    explicit RedisValue(const redisReply* reply) : m_reply(reply) {}

    bool isNil() const;
    bool isError() const;
    std::string_view text() const;
    std::int64_t number() const;
    std::size_t size() const;
    /// Nil past the end, so that a reply of the wrong shape cannot crash.
    RedisValue operator[](std::size_t index) const;

private:
    const redisReply* m_reply;
};

class RedisReply : public RedisValue {
public:
    explicit RedisReply(redisReply* reply);

private:
    std::shared_ptr<redisReply> m_owner;
};

/// A blocking, pipelined connection, for the thread that opened it. hiredis parses the replies and
/// Qt carries them, because hiredis's own TLS checks no host name.
class RedisConnection {
public:
    /// Keys that a SCAN visits: few round trips on a VPN, yet Redis is held for only milliseconds.
    static constexpr std::string_view scanCount = "10000";

    /// To exactly the one server in `spec`.
    static Result<RedisConnection> open(const StoreSpec& spec, const Wait& wait);

    /// Queues a command; it leaves with the next receive().
    void send(std::span<const std::string_view> command);
    void send(std::initializer_list<std::string_view> command)
    {
        send(std::span(command.begin(), command.size()));
    }
    /// Failures then name the server, as one among several.
    void nameAs(const std::string& address) { m_name = "the node " + address + ": "; }
    void flush();
    /// The next SCAN has left before `onPage` gets the keys, so one more reply is due ahead of any command
    /// that it sends.
    Result<> scan(std::string_view pattern, const std::function<Result<>(RedisValue)>& onPage);
    /// The next reply, even if it is an error.
    Result<RedisReply> receiveAny();
    /// The next reply; an error reply is a failure.
    Result<RedisReply> receive();

private:
    Result<> logIn(const StoreSpec& spec);

    Wait m_wait;
    std::shared_ptr<QTcpSocket> m_socket;
    std::shared_ptr<redisReader> m_reader;
    std::string m_outgoing, m_name;
};

Error redisError(std::string_view reply);

} // namespace tidemark
