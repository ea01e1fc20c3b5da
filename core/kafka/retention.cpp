#include "core/kafka/retention.h"

#include "core/kafka/admin_batch.h"
#include "core/text/words.h"

namespace tidemark::kafka {

ByName<Millis> retentionTimes(ClusterView& view, const TopicNames& topics)
{
    ByName<Millis> times;
    if (topics.empty())
        return times;
    const auto send = [&](rd_kafka_t* handle, auto* options, auto* queue) {
        std::vector<rd_kafka_ConfigResource_t*> resources;
        for (const auto& topic : topics)
            resources.push_back(rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic.c_str()));
        rd_kafka_DescribeConfigs(handle, resources.data(), resources.size(), options, queue);
        rd_kafka_ConfigResource_destroy_array(resources.data(), resources.size());
    };
    AdminBatch batch(view);
    batch.submit((*view.facts())->source, send, [&](const Result<rd_kafka_event_t*>& event) {
        if (!event)
            return;
        for (const auto* resource : arrayOf(rd_kafka_DescribeConfigs_result_resources,
                                            rd_kafka_event_DescribeConfigs_result(*event))) {
            std::map<std::string_view, std::string_view> settings;
            for (const auto* entry : arrayOf(rd_kafka_ConfigResource_configs, resource)) {
                if (const auto* value = rd_kafka_ConfigEntry_value(entry))
                    settings[rd_kafka_ConfigEntry_name(entry)] = value;
            }
            if (const auto time = parseNumber<std::int64_t>(settings["retention.ms"]);
                time >= 0 && settings["cleanup.policy"].contains("delete"))
                times[rd_kafka_ConfigResource_name(resource)] = Millis(*time);
        }
    });
    batch.finish();
    return times;
}

} // namespace tidemark::kafka
