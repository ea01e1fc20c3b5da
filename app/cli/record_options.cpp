#include "app/cli/record_options.h"

#include "core/platform/platform.h"

namespace tidemark::cli {

void SearchOptions::addTo(Arguments& arguments)
{
    arguments.option("--key", "KEY", key, "Only records with exactly this key");
    arguments.option("--grep", "TEXT", grep, "Only records with this text in the key, the value or a header");
    arguments.option("--where", "EXPR", where, "Only records for which the expression holds");
    arguments.option("--select", "LIST", select, "Make each value one flat JSON object of these fields");
    arguments.option("--key-format", "FORMAT", keyFormat, "As --value-format");
    arguments.option(
        "--value-format", "FORMAT", valueFormat,
        "auto, text, json, hex, int32, int64, avro[:FILE], protobuf[:FILE[#MESSAGE]], json-schema");
}

Search SearchOptions::over(const Search& search, const Profile& profile) const
{
    return {key ? key : search.key,
            grep.value_or(search.grep),
            where.value_or(search.where),
            select.value_or(search.select),
            keyFormat.value_or(search.keyFormat),
            valueFormat.value_or(search.valueFormat),
            profile.registry};
}

static Result<Position> positionIn(std::string_view option, std::string_view text)
{
    auto position = Position::parse(text);
    if (!position)
        return within(option, position.error());
    return position;
}

void QueryOptions::addTo(Arguments& arguments, bool mayFollow)
{
    arguments.option("--topic", "TOPIC[:0,1]", topics, "A topic, or some of its partitions");
    arguments.option("--from", "POS", from,
                     mayFollow ? "earliest, end (the default), an offset, -N, a time, 15m or stored"
                               : "earliest, an offset, -N, a time, 15m or stored");
    arguments.option("--until", "POS", until,
                     mayFollow ? "Where to stop, exclusive; without it, follows"
                               : "Where to stop, exclusive");
    arguments.option("--group", "GROUP", group, "Whose offsets `stored` means");
    search.addTo(arguments);
    arguments.flag("--uncommitted", uncommitted, "Also read records of open and aborted transactions");
}

Result<Query> QueryOptions::queryFor(const Profile& profile) const
{
    if (topics.empty())
        return fail(Error::Kind::Usage, "Name a topic with --topic");
    Query query{{.topics = TRY(TopicChoice::parseAll(topics)),
                 .from = TRY(positionIn("--from", from.value_or("end"))),
                 .group = group.value_or(""),
                 .uncommitted = uncommitted},
                search.over({}, profile)};
    auto& span = query.span;
    if (until)
        span.until = TRY(positionIn("--until", *until));
    if (span.from.kind == Position::Kind::Stored ||
        (span.until && span.until->kind == Position::Kind::Stored))
        span.store = TRY(profile.onlyStore());
    else if (group)
        return fail(Error::Kind::Usage,
                    "--group is only for --from stored or --until stored; reading never joins a group");
    return query;
}

void WriteOptions::addTo(Arguments& arguments)
{
    arguments.flag("--execute", execute, "Write; without it, only preview");
    arguments.option("--reason", "TEXT", reason, "Why, for the journal");
    arguments.option("--confirm", "TOPIC", confirmed, "The written topic's name again, as production needs");
}

void FormatOptions::addTo(Arguments& arguments)
{
    arguments.choice("--format", {"value", "json", "csv"}, name,
                     "value by default; json is JSON Lines, with exact bytes");
    arguments.option("-f", "FORMAT", pattern, "kcat's format: %t %p %o %k %K %s %S %T %h");
}

Result<RecordFormat> FormatOptions::forStandardOutput() const
{
    if (pattern && !name.empty())
        return fail(Error::Kind::Usage, "Give --format or -f, not both");
    auto format =
        TRY(pattern ? RecordFormat::custom(*pattern) : RecordFormat::named(name.empty() ? "value" : name));
    if (platform::isTerminal(stdout))
        format.makeSafeForTerminal();
    return format;
}

static bool progressShown = false;

void clearProgress()
{
    if (std::exchange(progressShown, false))
        std::fputs("\r\x1b[K", stderr);
}

ScanListener terminalListener()
{
    const bool watched = platform::isTerminal(stderr), mixed = platform::isTerminal(stdout);
    return {[](const Note& entry) {
                clearProgress();
                note(entry.text);
            },
            [=](const ScanProgress& progress) {
                if (mixed && progress.matches > 0)
                    return clearProgress();
                if (watched && progress.total > 0 && progress.elapsed > 700ms) {
                    // The cursor goes back to the line's start, so that a record prints over it.
                    std::fputs(("\x1b[K" + progress.text() + "\r").c_str(), stderr);
                    progressShown = true;
                }
            }};
}

} // namespace tidemark::cli
