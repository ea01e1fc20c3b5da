#pragma once

#include "core/model/cluster_facts.h"

namespace tidemark {

/// librdkafka's properties by name.
using Properties = ByName<std::string>;

struct KafkaSettings {
    std::string bootstrap;
    Properties properties;

    bool operator==(const KafkaSettings&) const = default;
};

} // namespace tidemark
