#include "core/diagnosis/diagnosis.h"

#include "core/access/dial.h"
#include "core/decode/schema_registry.h"
#include "core/kafka/groups.h"
#include "core/lag/lag.h"
#include "core/lag/snapshot.h"
#include "core/text/words.h"

#include <QHostInfo>
#include <QRegularExpression>

#include <future>

namespace tidemark {
namespace {

using Went = Finding::Outcome;

constexpr auto adviceOnAdvertised =
    "Use a jump host that can reach the brokers' own addresses, or correct their advertised.listeners.";

Finding failedAt(std::string_view step, std::string text, std::string advice)
{
    return {step, Went::Failed, std::move(text), std::move(advice)};
}

/// Why a TCP connection cannot be made; nothing if it can.
std::optional<Finding> reachAddress(const std::string& address, const Connection& connection)
{
    if (const auto& jump = connection.cluster->jump()) {
        if (const auto reached = jump->probe(address, connection.wait); !reached)
            return failedAt(
                "connection", address + ": " + reached.error().message,
                "Check the name and the port as the jump host sees them, and its AllowTcpForwarding.");
        return std::nullopt;
    }
    const auto host = splitAddress(address).first;
    if (QHostAddress(qt(host)).isNull() && QHostInfo::fromName(qt(host)).addresses().isEmpty())
        return failedAt("name", host + " does not resolve",
                        "Check the spelling and the VPN, or use a jump host.");
    if (const auto socket = dial(address, {}, connection.wait); !socket)
        return failedAt("connection", address + ": " + socket.error().message,
                        "Check the port, the firewall and that the broker runs, or use a jump host.");
    return std::nullopt;
}

/// Only a handshake, to see whether there is a certificate at all.
bool speaksTls(const std::string& address, const Connection& connection)
{
    const auto socket = dial(address, {connection.cluster->jump(), true},
                             {std::min<Millis>(connection.wait.timeout, 3s), connection.wait.stop});
    return socket || socket.error().message.contains("certificate");
}

Finding explainRefusal(const Error& error, const std::string& address, const Connection& connection)
{
    const auto protocol = connection.profile.kafka.protocol();
    const bool tls = protocol.ends_with("SSL"), sasl = protocol.starts_with("SASL");
    const auto says = [&](const char* pattern) {
        return qt(error.message)
            .contains(QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption));
    };
    const auto& text = error.message;
    if (error.kind == Error::Kind::Usage)
        return failedAt(says("ssl") ? "TLS" : "login", text, "Correct that setting.");
    if (says("advertised address"))
        return failedAt("advertised address", text, adviceOnAdvertised);
    if (says("verify failed"))
        return failedAt("TLS", text,
                        "Give the authority that signed the broker's certificate as ssl.ca.location, and "
                        "connect by a name that the certificate has.");
    if (says("alert (bad cert|certificate|unknown ca|handshake failure)"))
        return failedAt("TLS", text,
                        "The broker wants a client certificate that it trusts: set ssl.certificate.location "
                        "and ssl.key.location.");
    if (says("token"))
        return failedAt("login", text,
                        "Check the token's command or endpoint, and the client's ID and secret.");
    if (says("unsupported SASL mechanism"))
        return failedAt("login", text, "Set sasl.mechanism to one that the broker offers.");
    if (says("GSSAPI|Kerberos"))
        return failedAt("login", text, "Check the service's name, the principal, and its keytab or ticket.");
    if (says("SASL authentication|authentication failed"))
        return failedAt("login", text, "Check the user, the password and sasl.mechanism.");
    if (speaksTls(address, connection) != tls)
        return failedAt("TLS", fmt::format("{} {} TLS", address, tls ? "does not speak" : "speaks"),
                        fmt::format("Set security.protocol to {}, or use another port.",
                                    tls ? "PLAINTEXT or SASL_PLAINTEXT" : "SSL or SASL_SSL"));
    // A listener that wants a login hangs up on any other request, and librdkafka tries again in silence.
    if (says("not valid (given|in current)|illegal") || (!sasl && says("disconnect|no answer")))
        return failedAt(
            "login", text,
            sasl ? "The broker takes no SASL login on this port: set security.protocol to SSL or PLAINTEXT."
                 : fmt::format("The broker may want a login: set security.protocol to {}. Or "
                               "this may not be Kafka's port.",
                               tls ? "SASL_SSL" : "SASL_PLAINTEXT"));
    return failedAt("connection", text, "Check that this is the port of a Kafka listener.");
}

std::vector<std::string> bootstrapAddresses(const std::string& bootstrap)
{
    std::vector<std::string> addresses;
    for (const auto entry : split(bootstrap, ',')) {
        const auto address = trimmed(entry.substr(entry.contains("://") ? entry.find("://") + 3 : 0));
        addresses.push_back(std::string(address) + (splitAddress(address).second == 0 ? ":9092" : ""));
    }
    return addresses;
}

std::vector<std::optional<Finding>> reachAll(const std::vector<std::string>& addresses,
                                             const Connection& connection)
{
    std::vector<std::future<std::optional<Finding>>> running;
    running.reserve(addresses.size());
    for (const auto& address : addresses)
        running.push_back(std::async(std::launch::async, [&] { return reachAddress(address, connection); }));
    std::vector<std::optional<Finding>> failures(running.size());
    std::ranges::transform(running, failures.begin(), [](auto& future) { return future.get(); });
    return failures;
}

void checkCluster(const ClusterFacts& facts, ClusterView& view, const Connection& connection,
                  std::vector<Finding>& findings)
{
    std::vector<std::string> addresses, unreachable;
    addresses.reserve(facts.brokers.size());
    for (const auto& [id, address] : facts.brokers)
        addresses.push_back(address);
    for (const auto& failure : reachAll(addresses, connection)) {
        if (failure)
            unreachable.push_back(failure->text);
    }
    if (!unreachable.empty()) {
        findings.push_back(
            failedAt("advertised address",
                     "The cluster sends clients on to its brokers' own addresses: " + someOf(unreachable),
                     adviceOnAdvertised));
        return;
    }
    findings.push_back(
        {"advertised address", Went::Passed, counted(std::ssize(addresses), "broker") + " can be reached"});
    const auto reading = kafka::readGroups(view, {});
    const auto seen = fmt::format("{} and {} can be seen", counted(std::ssize(facts.topics), "topic"),
                                  counted(reading ? std::ssize(reading->groups) : 0, "group"));
    if (!reading || !reading->problems.empty())
        findings.push_back(failedAt("permission",
                                    (reading ? reading->problems.front() : reading.error()).message,
                                    "Check that every broker's listener has the same security."));
    else if (reading->notes.empty())
        findings.push_back({"permission", Went::Passed, seen});
    else
        findings.push_back({"permission", facts.topics.empty() ? Went::Failed : Went::Warning, seen,
                            reading->notes.front()});
}

void diagnoseKafka(const Connection& connection, std::vector<Finding>& findings)
{
    const auto& kafka = connection.profile.kafka;
    if (const auto& jump = connection.cluster->jump()) {
        const auto ready = jump->connect(connection.wait);
        findings.push_back(ready ? Finding{"jump host", Went::Passed, "Logged in to " + kafka.jumpHost}
                                 : failedAt("jump host", ready.error().message,
                                            "Make this work in a terminal first: ssh " + kafka.jumpHost));
        if (!ready)
            return;
    }
    const auto addresses = bootstrapAddresses(kafka.bootstrap);
    const auto failures = reachAll(addresses, connection);
    const auto reached = std::ranges::find_if(failures, [](const auto& failure) { return !failure; });
    for (const auto& failure : failures) {
        if (failure)
            findings.emplace_back(*failure).outcome =
                reached == failures.end() ? Went::Failed : Went::Warning;
    }
    if (reached == failures.end())
        return;
    const auto& address = addresses[reached - failures.begin()];
    findings.push_back({"connection", Went::Passed, address + " accepts connections"});

    auto view = connection.view();
    const auto facts = view.facts();
    if (!facts)
        return findings.push_back(explainRefusal(facts.error(), address, connection));
    if (kafka.protocol().ends_with("SSL"))
        findings.push_back({"TLS", Went::Passed, "The handshake succeeded"});
    if (kafka.protocol().starts_with("SASL"))
        findings.push_back({"login", Went::Passed, "The broker accepted it"});
    checkCluster(**facts, view, connection, findings);
}

} // namespace

std::vector<Finding> diagnose(const Connection& connection)
{
    std::vector<Finding> findings;
    diagnoseKafka(connection, findings);
    if (const auto registry = connection.registry(); !registry || *registry) {
        const auto tried = registry ? (*registry)->test() : std::unexpected(registry.error());
        findings.push_back(
            tried ? Finding{"registry", Went::Passed, "It answers"}
                  : failedAt("registry", tried.error().message,
                             "Check its address, its CA file, and the user:password@ in its URL."));
    }
    return findings;
}

Finding diagnoseStore(const StoreSpec& store, ClusterView& view)
{
    const auto snapshot = takeSnapshot(*openStore(store), {}, view);
    if (snapshot.failure)
        return {"store", Went::Failed, snapshot.failure->message};
    if (!snapshot.reading.problems.empty())
        return {"store", Went::Warning, snapshot.reading.problems.front().message};
    LagTotal total;
    std::vector<std::string> names;
    for (const auto& group : snapshot.reading.groups) {
        total.add(totalOf(group));
        for (const auto& topic : group.topics)
            names.push_back(group.name.empty() ? topic.name
                                               : fmt::format("{} on {}", printable(group.name), topic.name));
    }
    if (names.empty())
        return {"store", Went::Warning, "Connected, but found no offsets"};
    return {"store", total.known > 0 ? Went::Passed : Went::Warning,
            fmt::format("Found {}: {}{}", counted(total.rows, "partition"), someOf(names),
                        total.complete()
                            ? ""
                            : fmt::format(". No lag for {} of them", grouped(total.rows - total.known)))};
}

} // namespace tidemark
