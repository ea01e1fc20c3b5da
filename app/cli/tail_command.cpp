#include "app/cli/record_options.h"
#include "core/platform/platform.h"
#include "core/text/numbers.h"
#include "core/text/words.h"

namespace tidemark::cli {
namespace {

class TailCommand final : public Command {
    void declare(Arguments& arguments) override
    {
        arguments.option("--topic", "TOPIC[:0,1]", m_topics, "A topic, or some of its partitions");
        arguments.option("--from", "POS", m_from,
                         "earliest, end (the default), an offset, -N, a time, 15m or stored");
        arguments.option("--until", "POS", m_until, "Where to stop, exclusive; without it, follows");
        arguments.option("--group", "GROUP", m_group, "Whose offsets `stored` means");
        m_search.addTo(arguments);
        arguments.option("--limit", "N", m_limit, "Stop after this many matches");
        arguments.flag("--newest-first", m_newestFirst, "Read each partition backwards");
        arguments.flag("--uncommitted", m_uncommitted, "Also show records of open and aborted transactions");
        arguments.option("--max-bandwidth", "BYTES", m_bandwidth,
                         "Read no more than this a second, such as 5MB");
        arguments.flag("--estimate", m_estimate, "Say how much would be read, and stop");
        m_format.addTo(arguments);
        m_connection.addTo(arguments);
    }

    Result<Query> queryFor(const Profile& profile) const
    {
        if (m_topics.empty())
            return fail(Error::Kind::Usage, "Name a topic with --topic");
        Query query{{.topics = TRY(TopicChoice::parseAll(m_topics)),
                     .from = TRY(positionIn("--from", m_from.value_or("end"))),
                     .group = m_group.value_or(""),
                     .uncommitted = m_uncommitted},
                    m_search.over({}, profile)};
        auto& span = query.span;
        if (m_until)
            span.until = TRY(positionIn("--until", *m_until));
        if (span.from.kind == Position::Kind::Stored ||
            (span.until && span.until->kind == Position::Kind::Stored))
            span.store = TRY(onlyStore(profile));
        else if (m_group)
            return fail(Error::Kind::Usage,
                        "--group is only for --from stored or --until stored; tail never joins a group");
        if (m_limit)
            query.limit = TRY(parseCount(*m_limit, "limit"));
        if (m_bandwidth)
            query.bytesPerSecond = TRY(parseByteSize(*m_bandwidth));
        query.newestFirst = m_newestFirst;
        if (m_estimate && !span.until)
            span.until = Position();
        return query;
    }

    Result<Exit> run() override
    {
        const auto format = TRY(m_format.forStandardOutput());
        auto connection = TRY(connect());
        const auto query = TRY(queryFor(connection.profile));
        const auto filter = TRY(Filter::compile(query, connection.wait.timeout));
        const auto plan = TRY(planRead(query.span, connection));

        constexpr std::int64_t offsetsWorthAnEstimate = 20'000'000;
        if (m_estimate || plan.offsets() > offsetsWorthAnEstimate) {
            const auto text = fmt::format("{}, about {} unpacked", counted(plan.offsets(), "offset"),
                                          byteSize(TRY(estimateBytes(plan, connection))));
            if (m_estimate) {
                TRY(toStandardOutput()(text + "\n"));
                return Exit::Done;
            }
            note(fmt::format("Reading {}. --newest-first, --limit and --max-bandwidth may help.", text));
        }
        if (!m_from && m_until)
            note("--from is the end unless it is given, so this reads nothing. Add --from earliest.");

        connection.wait.stop = platform::stopOnInterrupt();
        TRY(toStandardOutput()(format.header()));
        const auto result =
            scan(query, filter, plan, connection, lanesTo(format, toStandardOutput()), terminalListener());
        clearProgress();
        const bool cutShort = TRY(result).stopped && query.span.until;
        if (cutShort)
            note("Stopped early: " + result->progress.text());
        return result->gap || cutShort ? Exit::Partial : Exit::Done;
    }

    std::vector<std::string> m_topics;
    std::optional<std::string> m_from, m_until, m_group, m_limit, m_bandwidth;
    bool m_newestFirst = false, m_uncommitted = false, m_estimate = false;
    SearchOptions m_search;
    FormatOptions m_format;
};

} // namespace

std::unique_ptr<Command> tailCommand()
{
    return std::make_unique<TailCommand>();
}

} // namespace tidemark::cli
