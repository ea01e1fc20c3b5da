#include "core/expr/plain_json.h"
#include "core/text/words.h"
#include "tests/bench/bare/bare.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <thread>

namespace bare {
namespace {

/// Reads a share of the topic's partitions to their ends. `take` may add to the text that is printed.
void readShare(Words words, int share, int readers, const auto& take)
{
    auto* consumer = connect(RD_KAFKA_CONSUMER, words[0],
                             {{"enable.partition.eof", "true"},
                              {"enable.auto.offset.store", "false"},
                              {"fetch.wait.max.ms", "5"},
                              {"fetch.queue.backoff.ms", "1"},
                              {"fetch.max.bytes", "360000"},
                              {"message.max.bytes", "360000"},
                              {"queued.min.messages", "8000"}});
    auto* topic = rd_kafka_topic_new(consumer, words[1], nullptr);
    const rd_kafka_metadata_t* metadata = nullptr;
    while (rd_kafka_metadata(consumer, 0, topic, &metadata, 10'000)) {
    }
    auto* queue = rd_kafka_queue_new(consumer);
    int open = 0;
    for (int partition = share; partition < metadata->topics[0].partition_cnt; partition += readers, ++open)
        rd_kafka_consume_start_queue(topic, partition, 0, queue);
    std::string text;
    auto onMessage = [&](const rd_kafka_message_t& message) {
        if (message.err)
            --open;
        else
            take(message, std::string_view(static_cast<char*>(message.payload), message.len), text);
    };
    while (open > 0) { // NOLINT(bugprone-infinite-loop): the callback counts down
        rd_kafka_consume_callback_queue(
            queue, 5, [](auto* message, void* call) { (*static_cast<decltype(onMessage)*>(call))(*message); },
            &onMessage);
        print(text);
    }
}

void onEachReader(Words words, const auto& run)
{
    const int readers = std::stoi(words[2]);
    std::vector<std::jthread> threads;
    threads.reserve(readers);
    for (int share = 0; share < readers; ++share)
        threads.emplace_back(
            [&, share] { run([&](const auto& take) { readShare(words, share, readers, take); }); });
}

} // namespace

void search(Words words)
{
    const std::string_view wanted(words[3]);
    onEachReader(words, [&](const auto& read) {
        read([&](const rd_kafka_message_t& message, std::string_view value, std::string& text) {
            // A search covers headers too. The logs have none, which takes this call to find out.
            rd_kafka_headers_t* headers = nullptr;
            if (tidemark::containsText(value, wanted) || !rd_kafka_message_headers(&message, &headers))
                text.append(value).push_back('\n');
        });
    });
}

/// The reference job, less its commits. Like any job, it checks that every record is JSON.
void job(Words words)
{
    onEachReader(words, [&](const auto& read) {
        simdjson::dom::parser outer, inner;
        tidemark::expr::PlainJson plain;
        read([&](const rd_kafka_message_t&, std::string_view value, std::string& text) {
            if (!tidemark::containsText(value, "021003") && plain.accepts(value))
                return;
            const auto record = outer.parse(value.data(), value.size());
            if (record["@fields"]["request"].get_string().value() != words[3])
                return;
            const auto encoded = record["request_body"].get_string().value();
            const auto body = inner.parse(encoded.data(), encoded.size()).at(0);
            if (body["cmd"].get_string().value() != "021003")
                return;
            const auto data = body["data"];
            fmt::format_to(
                std::back_inserter(text),
                R"({{"device_code":"{}","temperature1":{},"battery":{},"run_time":{},"time":{}}}{})",
                body["device_code"].get_string().value(), data["temperature1"].get_int64().value(),
                data["battery"].get_int64().value(), data["run_time"].get_int64().value(),
                body["time"].get_int64().value(), '\n');
        });
    });
}

/// Keeps each record's partition, key, headers and time, with the idempotence that keeps their order.
void replay(Words words)
{
    onEachReader(words, [&](const auto& read) {
        auto* producer = connect(RD_KAFKA_PRODUCER, words[0],
                                 {{"compression.type", "lz4"},
                                  {"linger.ms", "2"},
                                  {"enable.idempotence", "true"},
                                  {"retry.backoff.ms", "10"},
                                  {"queue.buffering.max.kbytes", "3072"}});
        auto* topic = rd_kafka_topic_new(producer, words[3], nullptr);
        const rd_kafka_metadata_t* metadata = nullptr;
        // Only a reply from a broker that the cluster has named ends the half-second wait for a producer ID.
        while (rd_kafka_metadata(producer, 0, topic, &metadata, 10'000) || metadata->orig_broker_id < 0) {
        }
        read([&](const rd_kafka_message_t& message, std::string_view, std::string&) {
            rd_kafka_headers_t* headers = nullptr;
            rd_kafka_message_detach_headers(const_cast<rd_kafka_message_t*>(&message), &headers);
            const std::array<rd_kafka_vu_t, 7> fields{
                {{RD_KAFKA_VTYPE_RKT, {.rkt = topic}},
                 {RD_KAFKA_VTYPE_PARTITION, {.i32 = message.partition}},
                 {RD_KAFKA_VTYPE_MSGFLAGS, {.i = RD_KAFKA_MSG_F_COPY | RD_KAFKA_MSG_F_BLOCK}},
                 {RD_KAFKA_VTYPE_KEY, {.mem = {message.key, message.key_len}}},
                 {RD_KAFKA_VTYPE_HEADERS, {.headers = headers}},
                 {RD_KAFKA_VTYPE_VALUE, {.mem = {message.payload, message.len}}},
                 {RD_KAFKA_VTYPE_TIMESTAMP, {.i64 = rd_kafka_message_timestamp(&message, nullptr)}}}};
            rd_kafka_produceva(producer, fields.data(), fields.size());
        });
        rd_kafka_flush(producer, -1);
    });
}

} // namespace bare
