#include "tests/bench/bare/bare.h"

#include <cstdio>
#include <cstdlib>

rd_kafka_t* bare::connect(rd_kafka_type_t type, const char* brokers, Settings settings)
{
    auto* conf = rd_kafka_conf_new();
    const Settings common{{"bootstrap.servers", brokers},   {"enable.sparse.connections", "false"},
                          {"reconnect.backoff.ms", "10"},   {"socket.nagle.disable", "true"},
                          {"enable.metrics.push", "false"}, {"log_level", "0"}};
    for (const auto& layer : {common, settings}) {
        for (const auto& [name, value] : layer)
            rd_kafka_conf_set(conf, name, value, nullptr, 0);
    }
    return rd_kafka_new(type, conf, nullptr, 0);
}

void bare::print(std::string& text)
{
    std::ignore = std::fwrite(text.data(), 1, text.size(), stdout);
    text.clear();
}

int main(int argc, char** argv)
{
    const std::map<std::string_view, void (*)(bare::Words)> loops{
        {"lag", bare::lag}, {"search", bare::search}, {"job", bare::job}, {"replay", bare::replay}};
    if (argc < 3 || !loops.contains(argv[1]))
        return 2;
    loops.find(argv[1])->second({argv + 2, argv + argc});
    std::_Exit(std::fflush(stdout));
}
