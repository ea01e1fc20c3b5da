#include "core/jobs/job_spec.h"

#include "core/expr/expression.h"
#include "core/text/numbers.h"
#include "core/text/times.h"
#include "core/text/words.h"

namespace tidemark {

static Result<Position> jobPosition(const std::string& text)
{
    auto position = TRY(Position::parse(text));
    if (position.kind == Position::Kind::Stored)
        return fail(Error::Kind::Usage,
                    "a job always resumes from its stored offsets; choose another position");
    return position;
}

Result<> JobSpec::set(std::string_view name, const std::string& value)
{
    const std::map<std::string_view, std::string*> texts{{"profile", &profile},
                                                         {"bootstrap", &bootstrap},
                                                         {"group", &group},
                                                         {"grep", &search.grep},
                                                         {"key_format", &search.keyFormat},
                                                         {"value_format", &search.valueFormat},
                                                         {"schema_registry", &search.registry},
                                                         {"dead_letter", &deadLetter}};
    const std::map<std::string, OnLoss> responses{
        {"stop", OnLoss::Stop}, {"earliest", OnLoss::Earliest}, {"latest", OnLoss::Latest}};
    if (const auto text = texts.find(name); text != texts.end()) {
        *text->second = value;
    } else if (name == "where" || name == "select") {
        (name == "where" ? search.where : search.select) = value;
        TRY(name == "where" ? Expressions::compile(value, "") : Expressions::compile("", value));
    } else if (name == "key") {
        search.key = value;
    } else if (name == "store") {
        store = TRY(StoreSpec::parse(value));
    } else if (name == "topics") {
        topics.push_back(TRY(TopicChoice::parse(value)));
    } else if (name == "sink") {
        sink = TRY(SinkSpec::parse(value));
    } else if (name == "format") {
        format = TRY(value.contains('%') ? RecordFormat::custom(value) : RecordFormat::named(value));
    } else if (name == "start") {
        start = TRY(jobPosition(value));
    } else if (name == "until") {
        until = TRY(jobPosition(value));
    } else if (name == "limit") {
        limit = TRY(parseCount(value, "limit"));
    } else if (name == "batch_interval") {
        batchInterval = TRY(parseDuration(value));
    } else if (name == "batch_size") {
        if (batchSize = TRY(parseCount(value, "batch size")); batchSize == 0)
            return fail(Error::Kind::Usage, "the batch size must be at least 1");
    } else if (name == "subscribe") {
        if (subscribe = value == "true"; !subscribe && value != "false")
            return fail(Error::Kind::Usage, "subscribe must be true or false");
    } else if (name == "on_data_loss") {
        if (!responses.contains(value))
            return fail(Error::Kind::Usage, "on_data_loss must be stop, earliest or latest");
        onLoss = responses.at(value);
    } else {
        return fail(Error::Kind::Usage, "a job has no setting {}", inQuotes(name));
    }
    return {};
}

Result<> JobSpec::check() const
{
    const auto reads = [&](const std::string& topic) {
        return std::ranges::count(topics, topic, &TopicChoice::topic) > 0;
    };
    if (topics.empty() || !sink)
        return fail(Error::Kind::Usage, "A job needs {}",
                    topics.empty() ? "a topic" : "a sink, such as stdout");
    if (reads(deadLetter) || (sink->kind == SinkSpec::Kind::Kafka && reads(sink->target) && !until))
        return fail(Error::Kind::Usage, "The job would read what it writes, for ever");
    if (subscribe &&
        std::ranges::any_of(topics, [](const TopicChoice& choice) { return !choice.partitions.empty(); }))
        return fail(Error::Kind::Usage,
                    "With subscribe, the group chooses the partitions; name whole topics");
    return {};
}

} // namespace tidemark
