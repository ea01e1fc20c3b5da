// Prints the same rows as `offsets --format json`. Live groups are described, but their members not printed.

#include "tests/bench/bare/bare.h"

#include <fmt/compile.h>
#include <hiredis/hiredis.h>

#include <algorithm>
#include <future>
#include <ranges>
#include <unordered_map>
#include <utility>

namespace bare {
namespace {

struct Commit {
    std::string_view group, topic;
    int partition;
    std::int64_t offset;
    auto operator<=>(const Commit&) const = default;
};

/// Sorted runs, one after another.
using Commits = std::map<std::string_view, std::vector<Commit>>;

struct Admin {
    rd_kafka_t* handle;
    rd_kafka_queue_t* queue = rd_kafka_queue_new(handle);
    std::map<int, rd_kafka_AdminOptions_t*> toBroker;
    const rd_kafka_metadata_t* metadata = nullptr;

    explicit Admin(const char* brokers) : handle(connect(RD_KAFKA_CONSUMER, brokers, {{"group.id", "bare"}}))
    {
        rd_kafka_clusterid(handle, 10'000);
        while (rd_kafka_metadata(handle, 1, nullptr, &metadata, 10'000)) {
        }
        for (const auto& broker : std::span(metadata->brokers, metadata->broker_cnt)) {
            toBroker[broker.id] = rd_kafka_AdminOptions_new(handle, RD_KAFKA_ADMIN_OP_ANY);
            rd_kafka_AdminOptions_set_broker(toBroker[broker.id], broker.id, nullptr, 0);
            rd_kafka_AdminOptions_set_opaque(toBroker[broker.id], toBroker[broker.id]);
        }
    }
    rd_kafka_event_t* reply() const { return rd_kafka_queue_poll(queue, -1); }
};

Commits fromKafka(const Admin& admin)
{
    for (const auto& [broker, options] : admin.toBroker)
        rd_kafka_ListConsumerGroups(admin.handle, options, admin.queue);
    std::map<std::string_view, std::pair<const rd_kafka_ConsumerGroupListing_t*, rd_kafka_AdminOptions_t*>>
        groups;
    std::size_t count = 0, requests = 0;
    for (auto left = admin.toBroker.size(); left > 0; --left) {
        auto* reply = admin.reply();
        const auto** listed = rd_kafka_ListConsumerGroups_result_valid(reply, &count);
        for (const auto* group : std::span(listed, count))
            groups[rd_kafka_ConsumerGroupListing_group_id(group)] = {
                group, static_cast<rd_kafka_AdminOptions_t*>(rd_kafka_event_opaque(reply))};
    }
    for (const auto& [group, coordinator] : groups | std::views::values) {
        const char* name = rd_kafka_ConsumerGroupListing_group_id(group);
        auto* request = rd_kafka_ListConsumerGroupOffsets_new(name, nullptr);
        rd_kafka_ListConsumerGroupOffsets(admin.handle, &request, 1, coordinator, admin.queue);
        const bool live = rd_kafka_ConsumerGroupListing_state(group) != RD_KAFKA_CONSUMER_GROUP_STATE_EMPTY;
        if (live)
            rd_kafka_DescribeConsumerGroups(admin.handle, &name, 1, coordinator, admin.queue);
        requests += live ? 2 : 1;
    }
    Commits sorted;
    while (requests-- > 0) {
        if (const auto* reply = rd_kafka_event_ListConsumerGroupOffsets_result(admin.reply())) {
            const auto* result = *rd_kafka_ListConsumerGroupOffsets_result_groups(reply, &count);
            const std::string_view group = rd_kafka_group_result_name(result);
            const auto* list = rd_kafka_group_result_partitions(result);
            auto& commits = sorted[group];
            commits.reserve(list->cnt);
            for (const auto& entry : std::span(list->elems, list->cnt))
                commits.push_back({group, entry.topic, entry.partition, entry.offset});
            std::ranges::sort(commits);
        }
    }
    return sorted;
}

Commits fromRedis(const char* port)
{
    auto* redis = redisConnect("127.0.0.1", std::stoi(port));
    const auto reply = [&] {
        void* next = nullptr;
        redisGetReply(redis, &next);
        return static_cast<redisReply*>(next);
    };
    std::vector<Commit> commits;
    redisAppendCommand(redis, "SCAN 0 MATCH *_*_[0-9]* COUNT 5000");
    for (bool more = true; more;) {
        const auto* page = reply();
        const std::span keys(page->element[1]->element, page->element[1]->elements);
        std::vector<const char*> command{"MGET"};
        for (const auto* key : keys)
            command.push_back(key->str);
        redisAppendCommandArgv(redis, static_cast<int>(command.size()), command.data(), nullptr);
        if (more = page->element[0]->str[0] != '0'; more)
            redisAppendCommand(redis, "SCAN %s MATCH *_*_[0-9]* COUNT 5000", page->element[0]->str);
        const auto* values = reply();
        for (std::size_t index = 0; index < keys.size(); ++index) {
            const std::string_view key(keys[index]->str, keys[index]->len);
            const auto first = key.find('_'), last = key.rfind('_');
            commits.push_back({key.substr(0, first), key.substr(first + 1, last - first - 1),
                               std::stoi(keys[index]->str + last + 1),
                               std::stoll(values->element[index]->str)});
        }
    }
    std::ranges::sort(commits);
    Commits all;
    all[""] = std::move(commits);
    return all;
}

using Marks = std::unordered_map<std::string_view, std::vector<std::int64_t>>;

Marks marksAt(const Admin& admin, rd_kafka_queue_t* queue, std::size_t requests)
{
    Marks marks;
    for (const auto& topic : std::span(admin.metadata->topics, admin.metadata->topic_cnt))
        marks[topic.topic].resize(topic.partition_cnt);
    for (std::size_t count = 0; requests-- > 0;) {
        const auto** infos = rd_kafka_ListOffsets_result_infos(rd_kafka_queue_poll(queue, -1), &count);
        for (const auto* info : std::span(infos, count)) {
            const auto* entry = rd_kafka_ListOffsetsResultInfo_topic_partition(info);
            marks[entry->topic][entry->partition] = entry->offset;
        }
    }
    return marks;
}

std::size_t askForMarks(const Admin& admin, rd_kafka_queue_t* queue, std::int64_t spec)
{
    std::size_t requests = 0;
    for (const auto& [broker, options] : admin.toBroker) {
        auto* list = rd_kafka_topic_partition_list_new(0);
        for (int left = admin.metadata->topic_cnt;
             const auto& topic : std::span(admin.metadata->topics, left)) {
            for (const auto& partition : std::span(topic.partitions, topic.partition_cnt)) {
                if (partition.leader == broker)
                    rd_kafka_topic_partition_list_add(list, topic.topic, partition.id)->offset = spec;
            }
            if (--left == 0 ? list->cnt > 0 : list->cnt >= 200) {
                rd_kafka_ListOffsets(admin.handle, std::exchange(list, rd_kafka_topic_partition_list_new(0)),
                                     options, queue);
                ++requests;
            }
        }
    }
    return requests;
}

} // namespace

void lag(Words words)
{
    auto redis =
        words.size() > 1 ? std::async(std::launch::async, fromRedis, words[1]) : std::future<Commits>();
    const Admin admin(words[0]);
    const auto commits = redis.valid() ? redis.get() : fromKafka(admin);
    auto* second = rd_kafka_queue_new(admin.handle);
    askForMarks(admin, admin.queue, RD_KAFKA_OFFSET_SPEC_EARLIEST);
    const auto requests = askForMarks(admin, second, RD_KAFKA_OFFSET_SPEC_LATEST);
    auto starts = marksAt(admin, admin.queue, requests), ends = marksAt(admin, second, requests);
    const auto store = words.size() > 1 ? fmt::format("redis://127.0.0.1:{}", words[1]) : "kafka";
    const std::string_view members =
        words.size() > 1 ? R"("group_state":null,"members":null)" : R"("group_state":"Empty","members":0)";
    std::vector<char> line(1024);
    std::string text;
    for (const auto& [group, topic, partition, offset] : commits | std::views::values | std::views::join) {
        const auto end = ends[topic][partition];
        text.append(
            line.data(),
            fmt::format_to(
                line.data(),
                FMT_COMPILE(R"({{"store":"{}","group":"{}","topic":"{}","partition":{},"offset":{},)"
                            R"("start":{},"end":{},"lag":{},"state":"ok","lost":null,"error":null,{},)"
                            R"("owner":null,"client_id":null,"host":null,"metadata":null,"stale":null}})"
                            "\n"),
                store, group, topic, partition, offset, starts[topic][partition], end, end - offset,
                members));
        if (text.size() > 65'536)
            print(text);
    }
    print(text);
}

} // namespace bare
