#include "core/kafka/reader.h"

#include "core/kafka/fetch_sizer.h"
#include "core/text/words.h"

namespace tidemark::kafka {
namespace {

constexpr int recordsPerChunk = 2000;
/// Twice this can be held, when the records are taken slowly.
constexpr std::int64_t mostBytesUnpacked = 60 << 20;

Properties tuningFor(const ReaderOptions& options)
{
    using Pace = ReaderOptions::Pace;
    const bool peek = options.pace == Pace::Peek;
    return {
        {"group.id", "tidemark-observer"}, // assign() needs one; it is never joined
        {"enable.sparse.connections", "false"},
        // At their defaults, these two add whole seconds of sleep.
        {"fetch.wait.max.ms", options.pace == Pace::Follow ? "250" : "5"},
        {"fetch.queue.backoff.ms", "1"},
        {"fetch.error.backoff.ms", "100"},
        // A larger record still arrives, alone. FetchSizer takes over the first of these.
        {"fetch.max.bytes", peek ? "4194304" : "1048576"},
        {"max.partition.fetch.bytes", peek ? "32768" : "8388608"},
        // The library sleeps for a millisecond whenever a fetch leaves more than this waiting.
        {"queued.max.messages.kbytes", "3072"},
        {"queued.min.messages", options.slowly ? "2000" : "8000"},
    };
}

class LibraryReader final : public Reader {
public:
    explicit LibraryReader(const ReaderOptions& options)
        : m_sizer(mostBytesUnpacked / options.peers), m_options(options)
    {
    }

    Result<> connect(KafkaSettings settings)
    {
        m_sizing =
            m_options.pace != ReaderOptions::Pace::Peek && !settings.properties.contains("fetch.max.bytes");
        // It is for writing, but librdkafka refuses a fetch size below it.
        settings.properties.erase("message.max.bytes");
        const Properties fixed{
            {"enable.partition.eof", "true"},
            {"isolation.level", m_options.uncommitted ? "read_uncommitted" : "read_committed"}};
        m_client = TRY(Client::create(RD_KAFKA_CONSUMER, settings, tuningFor(m_options), fixed,
                                      [this](rd_kafka_conf_t* conf) { m_sizer.watch(conf); }));
        m_queue.reset(rd_kafka_queue_get_consumer(m_client->handle()));
        resizeFetches();
        return {};
    }

    Result<> add(std::span<const Range> ranges) override
    {
        unassignFinished();
        const auto list = newPartitionList(ranges.size());
        for (const auto& [partition, from, until] : ranges) {
            if (until && from >= *until)
                continue;
            m_cursors[partition] = {from, until};
            rd_kafka_topic_partition_list_add(list.get(), partition.topic.c_str(), partition.partition)
                ->offset = from;
            ++m_open;
        }
        introduceTopics(ranges);
        m_lastProgress = Clock::now();
        const Owned<rd_kafka_error_t, rd_kafka_error_destroy> error(
            rd_kafka_incremental_assign(m_client->handle(), list.get()));
        if (error)
            return std::unexpected(
                errorOf(rd_kafka_error_code(error.get()), rd_kafka_error_string(error.get())));
        return {};
    }

    void drop(std::span<const TopicPartition> partitions) override
    {
        for (const auto& partition : partitions) {
            if (const auto found = m_cursors.find(partition); found != m_cursors.end() && found->second.open)
                close(*found);
        }
    }

    bool idle() const override { return m_open == 0; }

    Result<> poll(Millis patience, const Receiver& receiver) override
    {
        unassignFinished();
        resizeFetches();
        m_receiver = &receiver;
        m_progressed = false;
        const auto began = Clock::now();
        // It takes the whole queue at once, which lets the next fetch begin.
        rd_kafka_consume_callback_queue(
            m_queue.get(), static_cast<int>(patience.count()),
            [](rd_kafka_message_t* message, void* reader) {
                auto& self = *static_cast<LibraryReader*>(reader);
                if (auto taken = self.take(*message); !taken) {
                    self.m_failure = std::move(taken.error());
                    rd_kafka_yield(self.m_client->handle());
                }
            },
            this);
        if (m_failure)
            return std::unexpected(*m_failure);
        TRY(endChunk());
        if (m_progressed)
            m_lastProgress = Clock::now();
        else
            TRY(checkForStall(began));
        m_lastPoll = Clock::now();
        return {};
    }

private:
    struct Cursor {
        Offset next = 0;
        std::optional<Offset> until;
        bool open = true;
    };
    using Entry = std::pair<const TopicPartition, Cursor>;

    void resizeFetches()
    {
        if (m_sizing)
            m_sizer.adjust(m_client->handle(), m_queue.get());
    }

    void introduceTopics(std::span<const Range> ranges)
    {
        std::vector<rd_kafka_topic_t*> added;
        for (const auto& range : ranges) {
            if (auto& topic = m_topics[range.partition.topic]; !topic)
                topic.reset(added.emplace_back(
                    rd_kafka_topic_new(m_client->handle(), range.partition.topic.c_str(), nullptr)));
        }
        if (!added.empty())
            m_client->lookUp(added.size() == 1 ? added.front() : nullptr);
    }

    Entry* entryOf(const rd_kafka_message_t& message)
    {
        if (!m_current || message.rkt != m_currentTopic || message.partition != m_current->first.partition) {
            const auto found = message.rkt
                                   ? m_cursors.find({rd_kafka_topic_name(message.rkt), message.partition})
                                   : m_cursors.end();
            m_current = found == m_cursors.end() ? nullptr : &*found;
            m_currentTopic = message.rkt;
        }
        return m_current;
    }

    /// Makes the chunk in hand one of this partition.
    Result<> turnTo(const Entry& entry)
    {
        if (m_chunk.partition == &entry.first && m_chunkRecords < recordsPerChunk)
            return {};
        TRY(endChunk());
        m_chunk = {&entry.first, entry.second.next, entry.second.next};
        return {};
    }

    Result<> endChunk()
    {
        if (!m_chunk.partition)
            return {};
        m_progressed = true;
        m_chunkRecords = 0;
        return m_receiver->chunk(std::exchange(m_chunk, {}));
    }

    void advance(Entry& entry, Offset next)
    {
        auto& cursor = entry.second;
        m_chunk.until = cursor.next = std::max(cursor.next, std::min(next, cursor.until.value_or(next)));
        if (cursor.next == cursor.until)
            finish(entry, {});
    }

    void finish(Entry& entry, std::string failure)
    {
        m_chunk.finished = true;
        m_chunk.failure = std::move(failure);
        close(entry);
    }

    void close(Entry& entry)
    {
        entry.second.open = false;
        m_finished.push_back(&entry.first);
        --m_open;
    }

    Result<> take(rd_kafka_message_t& message)
    {
        if (message.err == RD_KAFKA_RESP_ERR__FATAL)
            return std::unexpected(errorOf(message.err, rd_kafka_message_errstr(&message)));
        m_sizer.countRecord(message.len + message.key_len);
        auto* entry = entryOf(message);
        if (!entry || !entry->second.open) // such as being denied the group that is never joined
            return {};
        if (message.err)
            return takeEvent(*entry, message);
        if (message.offset < entry->second.next)
            return {};
        TRY(turnTo(*entry));
        if (!entry->second.until || message.offset < entry->second.until)
            TRY(handOver(entry->first, message));
        advance(*entry, message.offset + 1);
        return {};
    }

    [[gnu::cold]] Result<> takeEvent(Entry& entry, const rd_kafka_message_t& message)
    {
        const auto error = errorOf(message.err, rd_kafka_message_errstr(&message));
        if (error.kind == Error::Kind::Unreachable)
            return {};
        TRY(turnTo(entry));
        if (message.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
            // Its offset is the end itself. The library's own position would be one too far.
            advance(entry, message.offset);
            m_chunk.atEnd = true;
            if (entry.second.open && entry.second.until)
                finish(entry, "the log ends early; a transaction may be open");
        } else if (message.err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET) {
            finish(entry, fmt::format("offset {} is no longer in the log", entry.second.next));
            m_chunk.outOfRange = true;
        } else {
            finish(entry, error.message);
        }
        return endChunk();
    }

    Result<> handOver(const TopicPartition& partition, rd_kafka_message_t& message)
    {
        const auto bytes = [](const void* data, std::size_t size) {
            return data ? Bytes({static_cast<const char*>(data), size}) : std::nullopt;
        };
        m_headers.clear();
        if (rd_kafka_headers_t* headers = nullptr;
            m_options.headers && !rd_kafka_message_headers(&message, &headers)) {
            const char* name = nullptr;
            const void* value = nullptr;
            for (std::size_t size = 0;
                 !rd_kafka_header_get_all(headers, m_headers.size(), &name, &value, &size);)
                m_headers.push_back({name, bytes(value, size)});
        }
        const auto time = rd_kafka_message_timestamp(&message, nullptr);
        ++m_chunkRecords;
        return m_receiver->record(
            partition, {partition.topic, message.partition, message.offset,
                        time >= 0 ? std::optional(Timestamp(Millis(time))) : std::nullopt,
                        bytes(message.key, message.key_len), bytes(message.payload, message.len), m_headers});
    }

    void unassignFinished()
    {
        if (m_finished.empty())
            return;
        const auto list = newPartitionList(m_finished.size());
        for (const auto* partition : std::exchange(m_finished, {}))
            rd_kafka_topic_partition_list_add(list.get(), partition->topic.c_str(), partition->partition);
        rd_kafka_error_destroy(rd_kafka_incremental_unassign(m_client->handle(), list.get()));
    }

    /// librdkafka retries a leaderless partition for ever, and says nothing.
    Result<> checkForStall(Clock::time_point pollBegan)
    {
        m_lastProgress +=
            pollBegan - std::max(m_lastPoll, m_lastProgress); // the caller's time is not silence
        const auto failure = m_client->lastFailure();
        if (since(m_lastProgress) < m_options.timeout)
            return {};
        for (auto& entry : m_cursors) {
            if (!entry.second.open || !entry.second.until)
                continue;
            TRY(turnTo(entry));
            finish(entry, fmt::format("no records arrived for {}{}", spoken(m_options.timeout),
                                      failure ? " (" + failure->message + ")" : ""));
        }
        return endChunk();
    }

    FetchSizer m_sizer;
    bool m_sizing = false;
    std::shared_ptr<Client> m_client;
    ByName<Topic> m_topics;
    Queue m_queue;
    ReaderOptions m_options;
    std::map<TopicPartition, Cursor> m_cursors;
    std::vector<const TopicPartition*> m_finished; ///< Still assigned in librdkafka.
    std::size_t m_open = 0;
    Clock::time_point m_lastProgress, m_lastPoll;

    const Receiver* m_receiver = nullptr;
    std::optional<Error> m_failure;
    std::vector<Header> m_headers;
    Chunk m_chunk;
    int m_chunkRecords = 0;
    bool m_progressed = false;
    Entry* m_current = nullptr;
    const rd_kafka_topic_t* m_currentTopic = nullptr;
};

} // namespace

Result<std::unique_ptr<Reader>> Reader::open(const KafkaSettings& settings, const ReaderOptions& options)
{
    auto reader = std::make_unique<LibraryReader>(options);
    TRY(reader->connect(settings));
    return reader;
}

} // namespace tidemark::kafka
