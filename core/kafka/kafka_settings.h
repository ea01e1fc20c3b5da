#pragma once

#include "core/model/cluster_facts.h"

#include <algorithm>

namespace tidemark {

/// librdkafka's properties by name.
using Properties = ByName<std::string>;

struct KafkaSettings {
    std::string bootstrap;
    Properties properties;
    std::string jumpHost;     ///< As ssh names it.
    std::string tokenCommand; ///< Prints a token for OAUTHBEARER.

    /// In capitals: PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.
    std::string protocol() const
    {
        const auto given = properties.find("security.protocol");
        auto name = given != properties.end() ? given->second
                    : tokenCommand.empty()    ? "PLAINTEXT"
                                              : "SASL_SSL";
        std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
        return name;
    }
    bool logsIn() const { return protocol() != "PLAINTEXT"; }
    bool operator==(const KafkaSettings&) const = default;
};

/// Whether librdkafka has a property of this name.
bool isKafkaProperty(const std::string& name);

} // namespace tidemark
