#include "core/kafka/reader.h"

#include "core/kafka/client.h"
#include "core/text/words.h"

namespace tidemark::kafka {
namespace {

constexpr std::size_t recordsPerPoll = 2000;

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
        // A fetch is unpacked whole, to many times its size, so these bound the memory. A larger
        // record still arrives, alone.
        {"fetch.max.bytes", peek ? "4194304" : "1048576"},
        {"max.partition.fetch.bytes", peek ? "32768" : "1048576"},
        {"queued.max.messages.kbytes", fmt::to_string(4096 / options.peers)},
        {"queued.min.messages", fmt::to_string(12000 / options.peers)},
    };
}

class LibraryReader final : public Reader {
public:
    LibraryReader(std::shared_ptr<Client> client, const ReaderOptions& options)
        : m_client(std::move(client)), m_queue(rd_kafka_queue_get_consumer(m_client->handle())),
          m_options(options)
    {
    }
    LibraryReader(const LibraryReader&) = delete;
    LibraryReader& operator=(const LibraryReader&) = delete;
    ~LibraryReader() override { releaseMessages(); }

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

    Result<std::span<const Chunk>> poll(Millis patience) override
    {
        releaseMessages();
        unassignFinished();
        const auto began = Clock::now();
        receive(patience);
        m_records.reserve(m_messages.size()); // chunks point into it
        for (std::size_t index = 0; index < m_messages.size(); ++index) {
            // Another core unpacked them, and the headers follow the value.
            if (constexpr std::size_t ahead = 8; m_options.headers && index + ahead < m_messages.size())
                __builtin_prefetch(static_cast<char*>(m_messages[index + ahead]->payload) +
                                   m_messages[index + ahead]->len);
            TRY(take(*m_messages[index]));
        }
        attachHeaders();
        if (m_chunks.empty())
            checkForStall(began);
        else
            m_lastProgress = Clock::now();
        m_lastPoll = Clock::now();
        return m_chunks;
    }

private:
    struct Cursor {
        Offset next = 0;
        std::optional<Offset> until;
        bool open = true;
    };
    using Entry = std::pair<const TopicPartition, Cursor>;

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

    void receive(Millis patience)
    {
        // The batch call would wait until the batch is full.
        auto* first = rd_kafka_consume_queue(m_queue.get(), static_cast<int>(patience.count()));
        if (!first)
            return;
        m_messages.resize(recordsPerPoll);
        m_messages[0] = first;
        m_messages.resize(1 +
                          std::max<ssize_t>(0, rd_kafka_consume_batch_queue(m_queue.get(), 0, &m_messages[1],
                                                                            recordsPerPoll - 1)));
    }

    void releaseMessages()
    {
        std::ranges::for_each(m_messages, rd_kafka_message_destroy);
        m_messages.clear();
        m_records.clear();
        m_headers.clear();
        m_headerCounts.clear();
        m_chunks.clear();
        m_current = nullptr;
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

    Chunk& chunkOf(const Entry& entry)
    {
        if (m_chunks.empty() || m_chunks.back().partition != &entry.first)
            m_chunks.push_back({&entry.first,
                                entry.second.next,
                                entry.second.next,
                                {m_records.data() + m_records.size(), 0}});
        return m_chunks.back();
    }

    void advance(Entry& entry, Offset next)
    {
        auto& cursor = entry.second;
        auto& chunk = chunkOf(entry);
        chunk.until = cursor.next = std::max(cursor.next, std::min(next, cursor.until.value_or(next)));
        if (cursor.next == cursor.until)
            finish(entry, {});
    }

    void finish(Entry& entry, std::string failure)
    {
        auto& chunk = chunkOf(entry);
        chunk.finished = true;
        chunk.failure = std::move(failure);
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
        auto* entry = entryOf(message);
        if (!entry || !entry->second.open) // such as being denied the group that is never joined
            return {};
        if (message.err) {
            takeEvent(*entry, message);
        } else if (message.offset >= entry->second.next) {
            if (!entry->second.until || message.offset < entry->second.until)
                addRecord(*entry, message);
            advance(*entry, message.offset + 1);
        }
        return {};
    }

    void takeEvent(Entry& entry, const rd_kafka_message_t& message)
    {
        if (message.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
            // Its offset is the end itself. The library's own position would be one too far.
            advance(entry, message.offset);
            m_chunks.back().atEnd = true;
            if (entry.second.open && entry.second.until)
                finish(entry, "the log ends early; a transaction may be open");
        } else if (message.err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET) {
            finish(entry, fmt::format("offset {} is no longer in the log", entry.second.next));
            m_chunks.back().outOfRange = true;
        } else if (const auto error = errorOf(message.err, rd_kafka_message_errstr(&message));
                   error.kind != Error::Kind::Unreachable) {
            finish(entry, error.message);
        }
    }

    void addRecord(Entry& entry, rd_kafka_message_t& message)
    {
        const auto bytes = [](const void* data, std::size_t size) {
            return data ? Bytes({static_cast<const char*>(data), size}) : std::nullopt;
        };
        auto& chunk = chunkOf(entry);
        const auto time = rd_kafka_message_timestamp(&message, nullptr);
        m_records.push_back({entry.first.topic, message.partition, message.offset,
                             time >= 0 ? std::optional(Timestamp(Millis(time))) : std::nullopt,
                             bytes(message.key, message.key_len), bytes(message.payload, message.len)});
        chunk.records = {chunk.records.data(), chunk.records.size() + 1};

        rd_kafka_headers_t* headers = nullptr;
        if (!m_options.headers || rd_kafka_message_headers(&message, &headers) != RD_KAFKA_RESP_ERR_NO_ERROR)
            return;
        const char* name = nullptr;
        const void* value = nullptr;
        std::size_t size = 0, count = 0;
        for (; rd_kafka_header_get_all(headers, count, &name, &value, &size) == RD_KAFKA_RESP_ERR_NO_ERROR;
             ++count)
            m_headers.push_back({name, bytes(value, size)});
        m_headerCounts.emplace_back(&m_records.back(), count);
    }

    /// Only now has the list of headers stopped moving.
    void attachHeaders()
    {
        const Header* next = m_headers.data();
        for (const auto& [record, count] : m_headerCounts)
            record->headers = {std::exchange(next, next + count), count};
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
    void checkForStall(Clock::time_point pollBegan)
    {
        m_lastProgress +=
            pollBegan - std::max(m_lastPoll, m_lastProgress); // the caller's time is not silence
        const auto failure = m_client->lastFailure();
        if (since(m_lastProgress) < m_options.timeout)
            return;
        for (auto& entry : m_cursors) {
            if (entry.second.open && entry.second.until)
                finish(entry, fmt::format("no records arrived for {}{}", spoken(m_options.timeout),
                                          failure ? " (" + failure->message + ")" : ""));
        }
    }

    std::shared_ptr<Client> m_client;
    ByName<Topic> m_topics;
    Queue m_queue;
    ReaderOptions m_options;
    std::map<TopicPartition, Cursor> m_cursors;
    std::vector<const TopicPartition*> m_finished; ///< Still assigned in librdkafka.
    std::size_t m_open = 0;
    Clock::time_point m_lastProgress, m_lastPoll;

    std::vector<rd_kafka_message_t*> m_messages;
    std::vector<Record> m_records;
    std::vector<Header> m_headers;
    std::vector<std::pair<Record*, std::size_t>> m_headerCounts;
    std::vector<Chunk> m_chunks;
    Entry* m_current = nullptr;
    const rd_kafka_topic_t* m_currentTopic = nullptr;
};

} // namespace

Result<std::unique_ptr<Reader>> Reader::open(const KafkaSettings& settings, const ReaderOptions& options)
{
    const Properties fixed{{"enable.partition.eof", "true"},
                           {"isolation.level", options.uncommitted ? "read_uncommitted" : "read_committed"}};
    return std::make_unique<LibraryReader>(
        TRY(Client::create(RD_KAFKA_CONSUMER, settings, tuningFor(options), fixed)), options);
}

} // namespace tidemark::kafka
