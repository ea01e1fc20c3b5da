#include "core/kafka/log_offsets.h"

#include "core/kafka/admin_batch.h"

namespace tidemark::kafka {
namespace {

struct OffsetQuery {
    const std::string* topic;
    PartitionId partition;
    std::int64_t spec; ///< A time in milliseconds, or one of librdkafka's RD_KAFKA_OFFSET_SPEC values.
    bool committedOnly = false;
    Result<std::optional<Offset>> answer =
        fail(Error::Kind::Unreachable, "the leader left this partition out of its reply");
    bool leaderMoved = false;
};

/// librdkafka merges one request's results in quadratic time.
constexpr std::size_t partitionsPerRequest = 250;

void recordAnswer(OffsetQuery& query, const rd_kafka_topic_partition_t& entry)
{
    query.leaderMoved = entry.err == RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION ||
                        entry.err == RD_KAFKA_RESP_ERR_OFFSET_NOT_AVAILABLE ||
                        entry.err == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
    if (entry.err)
        query.answer = std::unexpected(errorOf(entry.err));
    else if (entry.offset >= 0)
        query.answer = entry.offset;
    else if (entry.offset == -1 && query.spec >= 0)
        query.answer = std::nullopt;
    else // librdkafka reports success for a leader that it could not reach
        query.answer = fail(Error::Kind::Unreachable, "the partition's leader did not answer");
}

void submitChunk(AdminBatch& batch, BrokerId leader, std::span<OffsetQuery* const> chunk)
{
    const auto send = [&](rd_kafka_t* handle, auto* options, auto* queue) {
        const auto list = newPartitionList(chunk.size());
        for (const auto* query : chunk)
            rd_kafka_topic_partition_list_add(list.get(), query->topic->c_str(), query->partition)->offset =
                query->spec;
        if (chunk.front()->committedOnly)
            rd_kafka_AdminOptions_set_isolation_level(options, RD_KAFKA_ISOLATION_LEVEL_READ_COMMITTED);
        rd_kafka_ListOffsets(handle, list.get(), options, queue);
    };
    batch.submit(leader, send, [chunk](const Result<rd_kafka_event_t*>& event) {
        if (!event) {
            for (auto* query : chunk)
                query->answer = std::unexpected(event.error());
            return;
        }
        const auto infos =
            arrayOf(rd_kafka_ListOffsets_result_infos, rd_kafka_event_ListOffsets_result(*event));
        for (std::size_t index = 0; index < std::min(infos.size(), chunk.size()); ++index) {
            const auto& entry = *rd_kafka_ListOffsetsResultInfo_topic_partition(infos[index]);
            if (entry.topic == *chunk[index]->topic && entry.partition == chunk[index]->partition)
                recordAnswer(*chunk[index], entry);
        }
    });
}

void askLeaders(ClusterView& view, std::span<OffsetQuery* const> queries)
{
    const auto facts = *view.facts();
    // One request cannot ask twice about a partition, so each kind travels apart. The stable offset
    // goes last: if it is then short of the high watermark, a transaction really is open.
    std::map<std::pair<int, BrokerId>, std::vector<OffsetQuery*>> byLeader;
    for (auto* query : queries) {
        query->leaderMoved = false;
        const auto* topic = facts->topic(*query->topic);
        if (!topic || query->partition >= std::ssize(topic->partitions))
            query->answer = fail(Error::Kind::Failed, "the partition does not exist");
        else if (const auto leader = topic->partitions[query->partition].leader)
            byLeader[{query->spec == RD_KAFKA_OFFSET_SPEC_EARLIEST ? 0
                      : query->committedOnly                       ? 2
                                                                   : 1,
                      *leader}]
                .push_back(query);
        else
            query->answer = fail(Error::Kind::Unreachable, "the partition has no leader");
    }
    AdminBatch batch(view);
    for (const auto& [key, all] : byLeader) {
        for (std::size_t first = 0; first < all.size(); first += partitionsPerRequest)
            submitChunk(batch, key.second,
                        std::span(all).subspan(first, std::min(partitionsPerRequest, all.size() - first)));
    }
    batch.finish();
}

void answerQueries(ClusterView& view, std::span<OffsetQuery> queries)
{
    std::vector<OffsetQuery*> open;
    for (auto& query : queries)
        open.push_back(&query);
    askLeaders(view, open);
    // An election, or a topic that has only just been created, settles in moments.
    for (const auto delay : {50ms, 200ms, 500ms}) {
        std::erase_if(open, [](const auto* query) { return !query->leaderMoved; });
        ClusterView later(view.cluster(), view.wait());
        if (open.empty() || !view.wait().pause(delay) || !later.facts())
            return;
        askLeaders(later, open);
    }
}

} // namespace

WatermarkTable watermarks(ClusterView& view, const TopicNames& topics, bool withStable)
{
    const auto facts = *view.facts();
    WatermarkTable table;
    std::vector<OffsetQuery> queries;
    for (const auto& name : topics) {
        const auto* topic = facts->topic(name);
        if (!topic)
            continue;
        table[name].resize(topic->partitions.size());
        for (PartitionId partition = 0; partition < std::ssize(topic->partitions); ++partition) {
            queries.push_back({&name, partition, RD_KAFKA_OFFSET_SPEC_EARLIEST});
            queries.push_back({&name, partition, RD_KAFKA_OFFSET_SPEC_LATEST});
            if (withStable)
                queries.push_back({&name, partition, RD_KAFKA_OFFSET_SPEC_LATEST, true});
        }
    }
    answerQueries(view, queries);
    auto query = queries.begin();
    for (auto& [name, partitions] : table) {
        for (auto& marks : partitions) {
            const auto& start = query++->answer;
            const auto& end = query++->answer;
            const auto& stable = withStable ? query++->answer : end;
            if (start && end && stable)
                marks = {std::min(*start, *end),
                         *end,
                         {},
                         withStable ? std::clamp(*stable, std::min(*start, *end), *end) : std::nullopt};
            else
                marks.error = (!end ? end : !start ? start : stable).error().message;
        }
    }
    return table;
}

std::vector<Result<std::optional<Offset>>> offsetsAtTimes(ClusterView& view,
                                                          std::span<const TimeQuery> queries)
{
    std::vector<OffsetQuery> asked;
    for (const auto& [partition, time] : queries)
        asked.push_back({&partition.topic, partition.partition, std::max<std::int64_t>(0, millisOf(time))});
    answerQueries(view, asked);
    std::vector<Result<std::optional<Offset>>> answers;
    answers.reserve(asked.size());
    for (auto& query : asked)
        answers.push_back(std::move(query.answer));
    return answers;
}

Result<ByName<std::string>> topicIds(ClusterView& view, const TopicNames& topics)
{
    const auto facts = TRY(view.facts());
    std::vector<const char*> names;
    for (const auto& name : topics) {
        if (facts->topic(name))
            names.push_back(name.c_str());
    }
    Result<ByName<std::string>> ids;
    if (names.empty())
        return ids;
    const auto send = [&](rd_kafka_t* handle, auto* options, auto* queue) {
        const Owned<rd_kafka_TopicCollection_t, rd_kafka_TopicCollection_destroy> collection(
            rd_kafka_TopicCollection_of_topic_names(names.data(), names.size()));
        rd_kafka_DescribeTopics(handle, collection.get(), options, queue);
    };
    AdminBatch batch(view);
    batch.submit(facts->source, send, [&](const Result<rd_kafka_event_t*>& event) {
        if (!event) {
            ids = within("Cannot read the topics' IDs", event.error());
            return;
        }
        for (const auto* topic :
             arrayOf(rd_kafka_DescribeTopics_result_topics, rd_kafka_event_DescribeTopics_result(*event))) {
            const auto* id = rd_kafka_TopicDescription_topic_id(topic);
            if (!rd_kafka_TopicDescription_error(topic) && rd_kafka_Uuid_most_significant_bits(id) != 0)
                (*ids)[rd_kafka_TopicDescription_name(topic)] = rd_kafka_Uuid_base64str(id);
        }
    });
    batch.finish();
    return ids;
}

} // namespace tidemark::kafka
