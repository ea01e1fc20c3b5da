#include "core/edit/plan_file.h"

#include "core/text/escape.h"
#include "core/text/output.h"
#include "core/text/words.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace tidemark {
namespace {

constexpr int planVersion = 1;
constexpr std::int64_t largestPlan = 256 << 20;

QJsonValue jsonOf(std::optional<std::int64_t> number)
{
    return number ? QJsonValue(qint64(*number)) : QJsonValue();
}

QJsonObject jsonOf(const Stored& stored)
{
    return {{"bytes_base64", qt(toBase64(stored.bytes))},
            {"version", stored.version},
            {"error", qt(stored.error)}};
}

Stored storedFrom(std::optional<Offset> offset, const QJsonValue& json)
{
    return {offset, QByteArray::fromBase64(json["bytes_base64"].toString().toLatin1()).toStdString(),
            json["version"].toInt(-1), json["error"].toString().toStdString(), true};
}

Result<std::optional<std::int64_t>> numberIn(const QJsonValue& row, const char* name)
{
    if (row[name].isNull())
        return std::nullopt;
    // A missing "after" must not read as a deletion.
    if (row[name].toInteger(-1) < 0)
        return fail(Error::Kind::Usage, "\"{}\" must be null or a whole number from 0", name);
    return row[name].toInteger();
}

Result<PlanRow> planRowFrom(const QJsonValue& json)
{
    PlanRow row{.start = TRY(numberIn(json, "start")),
                .end = TRY(numberIn(json, "end")),
                .note = json["note"].toString().toStdString()};
    row.change = {{json["group"].toString().toStdString(), json["topic"].toString().toStdString(),
                   json["partition"].toInt(-1)},
                  storedFrom(TRY(numberIn(json, "before")), json["replaces"]),
                  TRY(numberIn(json, "after"))};
    if (!isTopicName(row.key().topic) || row.key().partition < 0 || row.start > row.end)
        return fail(Error::Kind::Usage,
                    "it needs a topic, a partition, and a start that is not past its end");
    if (json["restores"].isObject())
        row.change.restore = storedFrom(row.after(), json["restores"]);
    return row;
}

Result<Plan> planFrom(const QByteArray& text)
{
    QJsonParseError error;
    const auto json = QJsonDocument::fromJson(text, &error);
    if (error.error != QJsonParseError::NoError)
        return fail(Error::Kind::Usage, "line {}: {}",
                    text.first(std::min<qsizetype>(error.offset, text.size())).count('\n') + 1,
                    error.errorString().toStdString());
    if (json["tidemark_plan"].toInt() > planVersion)
        return fail(Error::Kind::Usage, "a newer Tidemark wrote it");
    if (json["tidemark_plan"].toInt() < 1 || json["rows"].toArray().isEmpty())
        return fail(Error::Kind::Usage, "it is not a plan saved by --save-plan");

    Plan plan{json["action"].toString().toStdString(),
              TRY(StoreSpec::parse(json["store"].toString().toStdString())),
              json["cluster_id"].toString().toStdString()};
    if (json["undoes"].isDouble())
        plan.undoes = json["undoes"].toInteger();
    for (const auto ids = json["topic_ids"].toObject(); const auto& topic : ids.keys())
        plan.topicIds[topic.toStdString()] = ids[topic].toString().toStdString();
    for (const auto rows = json["rows"].toArray(); const auto& entry : rows) {
        const auto row = planRowFrom(entry);
        if (!row)
            return within(fmt::format("row {}", plan.rows.size() + 1), row.error());
        plan.rows.push_back(*row);
    }
    std::ranges::sort(plan.rows, {}, &PlanRow::key);
    if (const auto twice = std::ranges::adjacent_find(plan.rows, {}, &PlanRow::key); twice != plan.rows.end())
        return fail(Error::Kind::Usage, "{} has two rows", describe(twice->key()));
    return plan;
}

} // namespace

Result<> savePlan(const Plan& plan, const std::string& path)
{
    QJsonArray rows;
    for (const auto& row : plan.rows) {
        QJsonObject json{{"group", qt(row.key().group)},     {"topic", qt(row.key().topic)},
                         {"partition", row.key().partition}, {"before", jsonOf(row.before())},
                         {"after", jsonOf(row.after())},     {"start", jsonOf(row.start)},
                         {"end", jsonOf(row.end)},           {"note", qt(row.note)}};
        if (!row.change.expected.error.empty())
            json["replaces"] = jsonOf(row.change.expected);
        if (row.change.restore)
            json["restores"] = jsonOf(*row.change.restore);
        rows << json;
    }
    QJsonObject ids;
    for (const auto& [topic, id] : plan.topicIds)
        ids[qt(topic)] = qt(id);
    const QJsonObject json{{"tidemark_plan", planVersion},
                           {"action", qt(plan.action)},
                           {"store", qt(plan.store.text)},
                           {"cluster_id", qt(plan.clusterId)},
                           {"topic_ids", ids},
                           {"undoes", jsonOf(plan.undoes)},
                           {"rows", rows}};
    const auto text = QJsonDocument(json).toJson();
    if (text.size() > largestPlan)
        return fail(Error::Kind::Usage, "The plan would be over the limit of {} MB", largestPlan >> 20);
    return saveFile(path, text.toStdString());
}

Result<Plan> loadPlan(const std::string& path)
{
    auto plan = planFrom(QByteArray::fromStdString(TRY(loadText(path, largestPlan))));
    if (!plan)
        return within(path, plan.error());
    return plan;
}

} // namespace tidemark
