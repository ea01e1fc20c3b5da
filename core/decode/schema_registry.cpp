#include "core/decode/schema_registry.h"

#include "core/access/jump_host.h"
#include "core/decode/avro.h"
#include "core/decode/protobuf.h"
#include "core/expr/json_text.h"
#include "core/text/words.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUrl>
#include <QtEndian>
#include <curl/curl.h>

namespace tidemark {
namespace {

constexpr std::size_t largestRegistryReply = 32 << 20;
constexpr std::size_t mostReferences = 1000, mostSchemas = 10'000;
/// Without a pause, every record would wait out the timeout of a registry that is down.
constexpr Millis pauseAfterOutage = 30s;

Result<QJsonObject> getJson(const RegistryAccess& access, const std::string& path)
{
    const auto& [base, caFile, jump, timeout] = access;
    const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
    std::string body;
    const curl_write_callback collect = [](char* data, std::size_t, std::size_t size, void* target) {
        return static_cast<std::string*>(target)->append(data, size).size() > largestRegistryReply ? 0 : size;
    };
    curl_easy_setopt(curl.get(), CURLOPT_URL, (base + path).c_str());
    curl_easy_setopt(curl.get(), CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count()));
    curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &body);
    const auto registry = "the schema registry at " + withoutPassword(base);
    if (!caFile.empty())
        curl_easy_setopt(curl.get(), CURLOPT_CAINFO, caFile.c_str());
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> route(nullptr, curl_slist_free_all);
    if (jump) {
        const QUrl url(qt(base));
        const auto local =
            jump->forward(joinAddress(url.host().toStdString(),
                                      fmt::to_string(url.port(url.scheme() == "https" ? 443 : 80))),
                          {timeout});
        if (!local)
            return within(registry, {Error::Kind::Unreachable, local.error().message});
        route.reset(curl_slist_append(nullptr, ("::" + *local).c_str()));
        curl_easy_setopt(curl.get(), CURLOPT_CONNECT_TO, route.get());
        curl_easy_setopt(curl.get(), CURLOPT_PROXY, "");
    }
    const auto code = curl_easy_perform(curl.get());
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
        return fail(Error::Kind::Denied, "{}: TLS failed: {}", registry,
                    code == CURLE_SSL_CACERT_BADFILE
                        ? "cannot read the CA file"
                        : "its certificate is not trusted, or is for another name");
    if (body.size() > largestRegistryReply)
        return fail(Error::Kind::Failed, "{}: its reply is over {} MB", registry, largestRegistryReply >> 20);
    if (code != CURLE_OK)
        return fail(Error::Kind::Unreachable, "{}: {}", registry, curl_easy_strerror(code));
    long status = 0;
    curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
    auto json = QJsonDocument::fromJson(QByteArray::fromStdString(body)).object();
    if (status == 200 && json.value("schema").isString())
        return json;
    if (status == 404)
        return fail(Error::Kind::Failed, "{} has no {}", registry, path);
    if (status == 401 || status == 403)
        return fail(Error::Kind::Denied, "{} refused the login (HTTP {})", registry, status);
    return fail(Error::Kind::Unreachable, "{} answered HTTP {} with no schema", registry, status);
}

struct References {
    ByName<std::string> byName;
    std::size_t bytes = 0;
    std::vector<std::string> inOrder; ///< Each after those that it needs.
};

Result<> collectReferences(const QJsonObject& schema, const RegistryAccess& access, References& found)
{
    for (const auto references = schema["references"].toArray(); const QJsonValue reference : references) {
        const auto [entry, added] = found.byName.try_emplace(reference["name"].toString().toStdString());
        if (!added)
            continue;
        if (found.byName.size() > mostReferences)
            return fail(Error::Kind::Failed, "the schema has over {} references", mostReferences);
        const auto subject = QUrl::toPercentEncoding(reference["subject"].toString()).toStdString();
        const auto referenced = TRY(getJson(access, fmt::format("/subjects/{}/versions/{}?deleted=true",
                                                                subject, reference["version"].toInt())));
        if (found.bytes += referenced["schema"].toString().size(); found.bytes > largestRegistryReply)
            return fail(Error::Kind::Failed, "the schema's references are over {} MB",
                        largestRegistryReply >> 20);
        TRY(collectReferences(referenced, access, found));
        found.inOrder.push_back(entry->second = referenced["schema"].toString().toStdString());
    }
    return {};
}

} // namespace

std::optional<Frame> unframe(std::string_view bytes)
{
    if (bytes.size() < 5 || bytes.front() != 0)
        return std::nullopt;
    return Frame{qFromBigEndian<quint32>(bytes.data() + 1), bytes.substr(5)};
}

std::string withoutPassword(const std::string& url)
{
    return QUrl(qt(url)).toString(QUrl::RemovePassword).toStdString();
}

Result<std::shared_ptr<SchemaRegistry>> SchemaRegistry::open(RegistryAccess access)
{
    const QUrl parsed(qt(access.url));
    if (!parsed.isValid() || parsed.host().isEmpty() || parsed.toString(QUrl::RemoveUserInfo).contains('@') ||
        (parsed.scheme() != "http" && parsed.scheme() != "https"))
        return fail(Error::Kind::Usage, "The schema registry's address must be like https://host:8081 (in a "
                                        "password, write / as %2F, # as %23 and ? as %3F)");
    auto registry = std::make_shared<SchemaRegistry>();
    access.url.erase(access.url.find_last_not_of('/') + 1);
    registry->m_access = std::move(access);
    return registry;
}

Result<> SchemaRegistry::test() const
{
    if (const auto schema = getJson(m_access, "/schemas/ids/1");
        !schema && schema.error().kind != Error::Kind::Failed)
        return std::unexpected(schema.error());
    return {};
}

Result<SchemaRegistry::Decode> SchemaRegistry::fetch(std::uint32_t id) const
{
    const auto json = TRY(getJson(m_access, fmt::format("/schemas/ids/{}", id)));
    const auto type = json["schemaType"].toString("AVRO");
    if (type == "JSON") {
        return [](std::string_view bytes, std::string& out) -> Result<> {
            const auto problem = jsonProblem(out = bytes);
            return problem.empty() ? Result<>() : fail(Error::Kind::Failed, "{}", problem);
        };
    }
    References references;
    TRY(collectReferences(json, m_access, references));
    const auto text = json["schema"].toString().toStdString();
    if (type == "PROTOBUF")
        return std::bind_front(&ProtobufSchema::decodeIndexed,
                               TRY(ProtobufSchema::parse(text, references.byName)));
    references.inOrder.push_back(text);
    return std::bind_front(&AvroSchema::decode, TRY(AvroSchema::parse(references.inOrder)));
}

Result<> SchemaRegistry::decode(const Frame& frame, std::string& out)
{
    const Result<Decode>* schema = nullptr;
    {
        const std::shared_lock lock(m_mutex);
        const auto found = m_schemas.find(frame.schemaId);
        schema = found == m_schemas.end() ? nullptr : &found->second;
    }
    if (!schema) {
        const std::scoped_lock lock(m_mutex);
        if (!m_schemas.contains(frame.schemaId)) {
            // Any binary record that starts with a zero byte seems to name one.
            if (m_schemas.size() >= mostSchemas)
                return fail(Error::Kind::Failed, "the records name over {}", counted(mostSchemas, "schema"));
            if (m_outage && Clock::now() < m_retryAt)
                return std::unexpected(*m_outage);
            auto fetched = fetch(frame.schemaId);
            if (!fetched && (fetched.error().kind == Error::Kind::Unreachable ||
                             fetched.error().kind == Error::Kind::Denied)) {
                m_retryAt = Clock::now() + pauseAfterOutage;
                return std::unexpected(*(m_outage = fetched.error()));
            }
            m_schemas.emplace(frame.schemaId, std::move(fetched));
        }
        schema = &m_schemas.at(frame.schemaId);
    }
    if (!*schema)
        return fail(Error::Kind::Failed, "schema {}: {}", frame.schemaId, schema->error().message);
    return (**schema)(frame.payload, out);
}

} // namespace tidemark
