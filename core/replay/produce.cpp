#include "core/replay/produce.h"

#include "core/kafka/writer.h"
#include "core/text/words.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <deque>

namespace tidemark {
namespace {

/// The record's partition is -1 where the line names none.
using VisitRecord = std::function<Result<>(const Record&)>;

Result<> visitLine(const QByteArray& line, const VisitRecord& visit)
{
    QJsonParseError error;
    const auto json = QJsonDocument::fromJson(line, &error).object();
    if (error.error != QJsonParseError::NoError)
        return fail(Error::Kind::Usage, "not JSON: {}", error.errorString().toStdString());
    if (!json.contains("value") && !json.contains("value_base64"))
        return fail(Error::Kind::Usage,
                    "it has no \"value\"; the file must be as `tail --format json` writes it");
    std::deque<QByteArray> storage;
    const auto bytesOf = [&](const QJsonValue& text, const QJsonValue& base64) -> Result<Bytes> {
        if (base64.isString()) {
            const auto decoded = QByteArray::fromBase64Encoding(base64.toString().toLatin1(),
                                                                QByteArray::AbortOnBase64DecodingErrors);
            if (!decoded)
                return fail(Error::Kind::Usage, "bad base64");
            storage.push_back(*decoded);
        } else if (text.isString()) {
            storage.push_back(text.toString().toUtf8());
        } else if (text.isNull() || text.isUndefined()) {
            return std::nullopt;
        } else {
            return fail(Error::Kind::Usage, "a key, a value or a header must be text or null");
        }
        return std::string_view(storage.back().constData(), storage.back().size());
    };
    std::vector<Header> headers;
    for (const auto entries = json["headers"].toArray(); const QJsonValue entry : entries) {
        if (!entry[0].isString())
            return fail(Error::Kind::Usage, "a header must be [name, value]");
        headers.push_back({*TRY(bytesOf(entry[0], {})), TRY(bytesOf(entry[1], entry[2]))});
    }
    const auto topic = json["topic"].toString().toStdString();
    const auto time = json["timestamp"].toInteger(-1);
    return visit({topic, json["partition"].toInt(-1), 0,
                  time >= 0 ? std::optional(Timestamp(Millis(time))) : std::nullopt,
                  TRY(bytesOf(json["key"], json["key_base64"])),
                  TRY(bytesOf(json["value"], json["value_base64"])), headers});
}

Result<QByteArray> nextLine(QFile& file)
{
    constexpr qsizetype longestLine = 256 << 20, piece = 16 << 10;
    QByteArray line;
    for (bool more = true; more && !line.endsWith('\n');) {
        const auto part = file.readLine(piece);
        if (line.size() + part.size() > longestLine)
            return fail(Error::Kind::Usage, "it is over the limit of {} MB", longestLine >> 20);
        line += part;
        more = !part.isEmpty();
    }
    return std::move(line).trimmed();
}

Result<> visitRecords(const ProduceRequest& request, const std::stop_token& stop, const VisitRecord& visit)
{
    if (request.path.empty())
        return visitLine(QByteArray::fromStdString(request.line), visit);
    QFile file(qt(request.path));
    if (!file.open(QIODevice::ReadOnly) || file.isSequential())
        return fail(Error::Kind::Usage, "Cannot read {}: {}", request.path,
                    file.isOpen() ? "it is checked first, so it must be a file"
                                  : file.errorString().toStdString());
    for (std::int64_t number = 1; !file.atEnd() && !stop.stop_requested(); ++number) {
        const auto line = nextLine(file);
        const auto visited = !line             ? std::unexpected(line.error())
                             : line->isEmpty() ? Result<>()
                                               : visitLine(*line, visit);
        if (!visited)
            return within(fmt::format("{}: line {}", request.path, number), visited.error());
    }
    return {};
}

} // namespace

Result<ProducePreview> previewProduce(const ProduceRequest& request, const Connection& connection)
{
    ProducePreview preview{request, TRY(Destination::inspect(connection, request.topic))};
    PartitionId highest = -1;
    bool fromHere = true;
    TRY(visitRecords(request, connection.wait.stop, [&](const Record& record) -> Result<> {
        ++preview.records;
        highest = std::max(highest, record.partition);
        fromHere &= record.topic.empty() || record.topic == request.topic;
        return {};
    }));
    const auto partitions = preview.destination.partitions;
    if (preview.records == 0)
        return fail(Error::Kind::Usage, "{} holds no records", request.path);
    if (request.path.empty() && fromHere && highest >= partitions)
        return fail(Error::Kind::Usage, "The topic {} has no partition {}", request.topic, highest);
    preview.keepsPartitions =
        highest >= 0 && (highest + 1 == partitions || (fromHere && highest < partitions));
    return preview;
}

std::vector<std::string> ProducePreview::sentences() const
{
    return {fmt::format("Writes {} to {} on {}, {}.", counted(records, "record"), destination.topic,
                        destination.connection.profile.title(),
                        keepsPartitions ? "keeping the partition" : "placed by key as Java's producer would"),
            destination.readers};
}

Result<std::int64_t> runProduce(const ProducePreview& preview, const std::stop_token& stop,
                                const std::string& reason, const std::vector<std::string>& confirmed)
{
    const auto& to = preview.destination;
    const auto journal = TRY(Journal::open());
    const auto action = fmt::format("produce {}{}", counted(preview.records, "record"),
                                    preview.request.path.empty() ? "" : " from " + preview.request.path);
    const auto writer =
        TRY(kafka::Writer::open(to.connection.cluster->settings(), to.connection.wait.timeout));
    const auto running = TRY(to.begin(*journal, action, reason, confirmed));
    std::int64_t written = 0;
    const auto sent = visitRecords(preview.request, stop, [&](const Record& record) {
        ++written;
        return writer->write(to.topic,
                             record.partition < 0 ? std::nullopt
                                                  : std::optional(to.partitionFor(
                                                        record, preview.keepsPartitions ? to.partitions : 0)),
                             record);
    });
    const auto flushed = writer->flush();
    TRY(journal->finish(
        running.id, sent && flushed && written == preview.records ? EditStatus::Applied : EditStatus::Partial,
        {}));
    if (!sent || !flushed)
        return fail(Error::Kind::Failed, "{}. Up to {} may have been written",
                    (sent ? flushed : sent).error().message, counted(written, "record"));
    return written;
}

} // namespace tidemark
