#include "app/connection_options.h"

#include "core/settings/client_properties.h"
#include "core/settings/profile_file.h"
#include "core/text/times.h"

#include <algorithm>

namespace tidemark {

void ConnectionOptions::addTo(Arguments& arguments)
{
    arguments.option("-b,--bootstrap-server", "HOSTS", bootstrap, "Kafka brokers, as host:port,host:port");
    arguments.option("-X", "KEY=VALUE", properties, "A librdkafka property");
    arguments.option("--command-config", "FILE", commandConfig, "A file of client properties");
    arguments.option("--profile", "NAME", profile, "A saved connection");
    arguments.option("-J,--jump-host", "HOST", jumpHost, "Reach every server through this SSH host");
    arguments.option("--token-command", "COMMAND", tokenCommand, "Prints a token for Kafka's OAUTHBEARER");
    arguments.option("--timeout", "DURATION", timeout, "How long a server may stay silent (10s)");
    arguments.option("--store", "STORE", stores,
                     "kafka (the default), redis://…, zk://…, an SQL string or checkpoint://…");
    arguments.option("--schema-registry", "URL", registry, "A Confluent-style Schema Registry");
    arguments.option("--schema-registry-ca", "FILE", registryCa, "The PEM authority to trust for it");
    arguments.option("--stall-after", "DURATION", stallAfter, "How long a job may go without a commit");
}

Result<Profile> ConnectionOptions::resolve() const
{
    auto result = profile ? TRY(loadProfile(*profile)) : Profile();
    auto& kafka = result.kafka;
    if (commandConfig) {
        if (const auto remark = TRY(importClientProperties(*commandConfig, result)); !remark.empty())
            fmt::print(stderr, "{}\n", remark);
    }
    for (const auto& property : properties) {
        const auto equals = property.find('=');
        if (equals == std::string::npos)
            return fail(Error::Kind::Usage, "-X takes KEY=VALUE");
        kafka.properties[property.substr(0, equals)] = property.substr(equals + 1);
    }
    kafka.jumpHost = jumpHost.value_or(kafka.jumpHost);
    kafka.tokenCommand = tokenCommand.value_or(kafka.tokenCommand);
    if (const auto servers = kafka.properties.extract("bootstrap.servers"))
        kafka.bootstrap = servers.mapped();
    kafka.bootstrap = bootstrap.value_or(kafka.bootstrap);
    if (kafka.bootstrap.empty())
        return fail(Error::Kind::Usage, "Name a cluster with -b HOST:PORT or --profile NAME");

    result.registry = registry.value_or(result.registry);
    result.registryCa = registryCa.value_or(result.registryCa);
    if (stallAfter) {
        result.stallAfter = TRY(parseDuration(*stallAfter));
        if (result.stallAfter <= 0s)
            return fail(Error::Kind::Usage, "--stall-after must be more than 0");
    }
    if (!stores.empty()) {
        result.stores.clear();
        for (const auto& text : stores) {
            auto store = TRY(StoreSpec::parse(text));
            if (std::ranges::count(result.stores, store.text, &StoreSpec::text) == 0)
                result.stores.push_back(std::move(store));
        }
    }
    if (result.stores.empty())
        result.stores.emplace_back();
    TRY(result.check());
    return result;
}

Result<Wait> ConnectionOptions::wait() const
{
    const auto duration = TRY(parseDuration(timeout.value_or("10s")));
    if (duration <= 0s || duration > 1h)
        return fail(Error::Kind::Usage, "--timeout must be between 1ms and 1h");
    return Wait{duration};
}

} // namespace tidemark
