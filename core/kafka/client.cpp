#include "core/kafka/client.h"

#include "core/access/token_command.h"
#include "core/text/words.h"

#include <array>
#include <netdb.h>

namespace tidemark::kafka {

Error errorOf(rd_kafka_resp_err_t code, const char* detail)
{
    std::string_view text = detail && *detail ? detail : rd_kafka_err2str(code);
    for (const std::string_view prefix : {"Broker: ", "Local: "})
        text.remove_prefix(text.starts_with(prefix) ? prefix.size() : 0);
    text = text.substr(0, text.rfind(" (after "));
    switch (code) {
    case RD_KAFKA_RESP_ERR__AUTHENTICATION:
    case RD_KAFKA_RESP_ERR__SSL:
    case RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED: return {Error::Kind::Denied, std::string(text)};
    case RD_KAFKA_RESP_ERR__TRANSPORT:
    case RD_KAFKA_RESP_ERR__RESOLVE:
    case RD_KAFKA_RESP_ERR__TIMED_OUT:
    case RD_KAFKA_RESP_ERR__TIMED_OUT_QUEUE:
    case RD_KAFKA_RESP_ERR__DESTROY_BROKER:
    case RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT: return {Error::Kind::Unreachable, std::string(text)};
    default: return {Error::Kind::Failed, std::string(text)};
    }
}

/// librdkafka would wait for a token for ever, or complain about Kerberos.
static Result<> checkLogin(const KafkaSettings& settings)
{
    const auto value = [&](const char* name) {
        return settings.properties.contains(name) ? settings.properties.at(name) : "";
    };
    const auto mechanism = value("sasl.mechanism") + value("sasl.mechanisms");
    if (!settings.protocol().starts_with("SASL") || !settings.tokenCommand.empty())
        return {};
    if (mechanism.empty() && !value("sasl.username").empty())
        return fail(Error::Kind::Usage, "Set sasl.mechanism to PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512");
    if (qt(mechanism) != qt(mechanism).toUpper())
        return fail(Error::Kind::Usage, "Write sasl.mechanism in capitals");
    if (mechanism == "OAUTHBEARER" && qt(value("sasl.oauthbearer.method")).toLower() != "oidc" &&
        value("enable.sasl.oauthbearer.unsecure.jwt").empty())
        return fail(Error::Kind::Usage, "OAUTHBEARER needs a token: give --token-command, or "
                                        "sasl.oauthbearer.method=oidc with its endpoint");
    return {};
}

Result<std::shared_ptr<Client>> Client::create(rd_kafka_type_t type, const KafkaSettings& settings,
                                               const Properties& tuning, const Properties& fixed,
                                               const std::function<void(rd_kafka_conf_t*)>& addCallbacks,
                                               void* owner)
{
    TRY(checkLogin(settings));
    Properties defaults{
        {"client.id", "tidemark"},
        {"ssl.ca.location", "probe"},
        {"socket.nagle.disable", "true"},
        {"enable.metrics.push", "false"},
        // At its default, the first connection sleeps for 50 ms.
        {"reconnect.backoff.ms", "10"},
        {"reconnect.backoff.max.ms", "1000"},
    };
    if (!settings.tokenCommand.empty())
        defaults.insert({{"security.protocol", "SASL_SSL"}, {"sasl.mechanism", "OAUTHBEARER"}});
    Properties safety{{"bootstrap.servers", settings.bootstrap}, {"allow.auto.create.topics", "false"}};
    if (type == RD_KAFKA_CONSUMER)
        safety.insert({{"enable.auto.commit", "false"},
                       {"enable.auto.offset.store", "false"},
                       {"auto.offset.reset", "error"}});

    Owned<rd_kafka_conf_t, rd_kafka_conf_destroy> conf(rd_kafka_conf_new());
    std::array<char, 512> reason{};
    for (const auto* layer :
         {&std::as_const(defaults), &tuning, &settings.properties, &std::as_const(safety), &fixed}) {
        for (const auto& [name, value] : *layer) {
            if (rd_kafka_conf_set(conf.get(), name.c_str(), value.c_str(), reason.data(), reason.size()) !=
                RD_KAFKA_CONF_OK)
                return fail(Error::Kind::Usage, "Kafka settings: {}", reason.data());
        }
    }
    if (!settings.properties.contains("debug"))
        rd_kafka_conf_set_log_cb(conf.get(), nullptr);
    rd_kafka_conf_set_events(conf.get(), RD_KAFKA_EVENT_ERROR);

    if (addCallbacks)
        addCallbacks(conf.get());

    auto client = std::make_shared<Client>();
    client->m_owner = owner;
    client->m_jump = JumpHost::named(settings.jumpHost);
    client->m_tokenCommand = settings.tokenCommand;
    rd_kafka_conf_set_opaque(conf.get(), client.get());
    if (client->m_jump)
        client->routeThroughJumpHost(conf.get());
    if (!settings.tokenCommand.empty())
        client->logInByCommand(conf.get());
    client->m_handle = rd_kafka_new(type, conf.get(), reason.data(), reason.size());
    if (!client->m_handle)
        return fail(Error::Kind::Usage, "Kafka settings: {}", reason.data());
    std::ignore = conf.release(); // the handle owns it now
    client->m_mainQueue.reset(rd_kafka_queue_get_main(client->m_handle));
    if (!settings.tokenCommand.empty())
        rd_kafka_error_destroy(rd_kafka_sasl_background_callbacks_enable(client->m_handle));
    return client;
}

/// Only the address changes, so TLS still checks the name that the broker advertises.
void Client::routeThroughJumpHost(rd_kafka_conf_t* conf)
{
    rd_kafka_conf_set_resolve_cb(
        conf, [](const char* host, const char* port, const addrinfo* hints, addrinfo** found, void* opaque) {
            if (!host) {
                freeaddrinfo(*found);
                return 0;
            }
            auto& self = *static_cast<Client*>(opaque);
            const auto local =
                self.m_jump->forward(joinAddress(host, port), {.stop = self.m_closing.get_token()});
            return local ? getaddrinfo("127.0.0.1", fmt::to_string(splitAddress(*local).second).c_str(),
                                       hints, found)
                         : EAI_AGAIN;
        });
}

void Client::logInByCommand(rd_kafka_conf_t* conf)
{
    rd_kafka_conf_enable_sasl_queue(conf, 1);
    rd_kafka_conf_set_oauthbearer_token_refresh_cb(conf, [](rd_kafka_t* handle, const char*, void* opaque) {
        const auto& self = *static_cast<Client*>(opaque);
        const auto token = tokenFrom(self.m_tokenCommand, self.m_closing.get_token());
        std::array<char, 256> reason{};
        // librdkafka's reason may quote the token.
        if (!token || rd_kafka_oauthbearer_set_token(handle, token->text.c_str(), millisOf(token->expires),
                                                     "tidemark", nullptr, 0, reason.data(), reason.size()))
            rd_kafka_oauthbearer_set_token_failure(handle, token ? "the token is malformed or has expired"
                                                                 : token.error().message.c_str());
    });
}

Client::~Client()
{
    m_closing.request_stop();
    m_mainQueue.reset();
    if (m_handle)
        rd_kafka_destroy_flags(m_handle, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
}

void Client::lookUp(rd_kafka_topic_t* topic)
{
    const rd_kafka_metadata_t* metadata = nullptr;
    if (!rd_kafka_metadata(m_handle, topic ? 0 : 1, topic, &metadata, 1000))
        rd_kafka_metadata_destroy(metadata);
}

void Client::collectErrors()
{
    while (const Event event{rd_kafka_queue_poll(m_mainQueue.get(), 0)}) {
        const auto code = rd_kafka_event_error(event.get());
        if (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) {
            m_allDown = m_lastFailure.has_value();
            continue;
        }
        // A connection's errors read "host:port/ID: what happened", with "bootstrap" for no ID.
        auto error = errorOf(code, rd_kafka_event_error_string(event.get()));
        const auto colon = error.message.find(": ");
        const auto slash = error.message.rfind('/', colon);
        if (error.message.starts_with("Failed to acquire SASL OAUTHBEARER token")) {
            m_lastFailure = {Error::Kind::Denied, "no token: " + error.message.substr(colon + 2)};
            m_allDown = true;
        }
        if (colon == std::string::npos || slash == std::string::npos)
            continue;
        const auto broker = parseNumber<BrokerId>(error.message.substr(slash + 1, colon - slash - 1));
        error.message.erase(0, colon + 2);
        // Brokers close idle connections, which says nothing about the next one.
        if (broker && !error.message.starts_with("Disconnected"))
            m_failures[*broker] = error;
        m_lastFailure = std::move(error);
    }
}

std::optional<Error> Client::outage()
{
    const std::scoped_lock lock(m_mutex);
    collectErrors();
    return m_allDown ? m_lastFailure : std::nullopt;
}

std::optional<Error> Client::lastFailure()
{
    const std::scoped_lock lock(m_mutex);
    collectErrors();
    return m_lastFailure;
}

std::optional<Error> Client::failureOf(BrokerId broker)
{
    const std::scoped_lock lock(m_mutex);
    collectErrors();
    const auto found = m_failures.find(broker);
    return found == m_failures.end() ? std::nullopt : std::optional(found->second);
}

void Client::heardFrom(BrokerId broker)
{
    const std::scoped_lock lock(m_mutex);
    collectErrors();
    m_everAnswered = true;
    m_failures.erase(broker);
    m_lastFailure.reset();
    m_allDown = false;
}

} // namespace tidemark::kafka

bool tidemark::isKafkaProperty(const std::string& name)
{
    const kafka::Owned<rd_kafka_conf_t, rd_kafka_conf_destroy> conf(rd_kafka_conf_new());
    // Setting this one would load a library.
    return name == "plugin.library.paths" ||
           rd_kafka_conf_set(conf.get(), name.c_str(), "", nullptr, 0) != RD_KAFKA_CONF_UNKNOWN;
}
