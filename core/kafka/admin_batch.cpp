#include "core/kafka/admin_batch.h"

#include "core/text/words.h"

namespace tidemark::kafka {

constexpr BrokerId anyBroker = -1;
/// Long enough for a broker that has come back to be dialled again.
constexpr Millis reconnectGrace = 1200ms;

AdminBatch::AdminBatch(ClusterView& view)
    : m_view(view), m_client(*view.m_client), m_queue(rd_kafka_queue_new(m_client.handle()))
{
}

void AdminBatch::submit(std::optional<BrokerId> broker, const Send& send, Receive receive)
{
    if (const auto silence = broker ? m_view.silenceOf(*broker) : std::nullopt)
        return receive(std::unexpected(*silence));

    const Owned<rd_kafka_AdminOptions_t, rd_kafka_AdminOptions_destroy> options(
        rd_kafka_AdminOptions_new(m_client.handle(), RD_KAFKA_ADMIN_OP_ANY));
    // An index and not a pointer: the reply to an abandoned request may still arrive.
    rd_kafka_AdminOptions_set_opaque(options.get(), reinterpret_cast<void*>(m_requests.size()));
    rd_kafka_AdminOptions_set_request_timeout(
        options.get(), std::min<Millis>(m_view.wait().timeout * 2, 1h).count(), nullptr, 0);
    if (broker)
        rd_kafka_AdminOptions_set_broker(options.get(), *broker, nullptr, 0);

    m_requests.push_back({broker.value_or(anyBroker), std::move(receive)});
    auto& line = m_lines[m_requests.back().broker];
    if (line.waiting++ == 0)
        line.lastHeard = Clock::now();
    send(m_client.handle(), options.get(), m_queue.get());
}

void AdminBatch::finish()
{
    while (!m_lines.empty()) {
        if (const Event event{rd_kafka_queue_poll(m_queue.get(), 50)}) {
            deliver(event.get());
            if (!m_view.wait().stopped())
                continue;
        }
        for (const auto& [broker, line] : std::map(m_lines)) {
            if (const auto why = reasonToAbandon(broker, line))
                abandon(broker, *why);
        }
    }
}

void AdminBatch::deliver(rd_kafka_event_t* event)
{
    auto& request = m_requests[reinterpret_cast<std::size_t>(rd_kafka_event_opaque(event))];
    const auto receive = std::exchange(request.receive, nullptr);
    if (!receive)
        return;
    auto& line = m_lines[request.broker];
    line.lastHeard = Clock::now();
    const bool last = --line.waiting == 0;
    if (last)
        m_lines.erase(request.broker);

    if (const auto code = rd_kafka_event_error(event))
        return receive(std::unexpected(errorOf(code, rd_kafka_event_error_string(event))));
    if (last)
        m_client.heardFrom(request.broker);
    receive(event);
}

std::optional<Error> AdminBatch::reasonToAbandon(BrokerId broker, const Line& line)
{
    if (m_view.wait().stopped())
        return cancelled().error();
    const auto& brokers = (*m_view.m_facts)->brokers;
    const auto name =
        brokers.contains(broker) ? fmt::format("broker {} ({})", broker, brokers.at(broker)) : "Kafka";
    const auto silence = since(line.lastHeard);
    if (const auto failure = m_client.failureOf(broker); failure && silence > reconnectGrace)
        return Error{Error::Kind::Unreachable,
                     fmt::format("{} cannot be reached: {}", name, failure->message)};
    // Among several brokers, half the timeout is kept for the steps that the others can answer.
    const auto patience = m_view.wait().timeout / (brokers.size() > 1 && broker != anyBroker ? 2 : 1);
    if (silence > patience)
        return Error{Error::Kind::Unreachable,
                     fmt::format("{} did not answer within {}", name, spoken(patience))};
    return std::nullopt;
}

void AdminBatch::abandon(BrokerId broker, const Error& why)
{
    m_lines.erase(broker);
    m_view.markSilent(broker, why);
    // NOLINTNEXTLINE(modernize-loop-convert): a receiver may add requests
    for (std::size_t index = 0, count = m_requests.size(); index < count; ++index) {
        if (m_requests[index].broker == broker && m_requests[index].receive)
            std::exchange(m_requests[index].receive, nullptr)(std::unexpected(why));
    }
}

} // namespace tidemark::kafka
