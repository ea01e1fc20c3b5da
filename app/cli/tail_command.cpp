#include "app/cli/record_options.h"
#include "core/platform/platform.h"
#include "core/records/estimate.h"
#include "core/text/numbers.h"
#include "core/text/words.h"

namespace tidemark::cli {
namespace {

class TailCommand final : public Command {
    void declare(Arguments& arguments) override
    {
        m_query.addTo(arguments);
        arguments.option("--limit", "N", m_limit, "Stop after this many matches");
        arguments.flag("--newest-first", m_newestFirst, "Read each partition backwards");
        arguments.option("--max-bandwidth", "BYTES", m_bandwidth,
                         "Read no more than this a second, such as 5MB");
        arguments.flag("--estimate", m_estimate, "Say how much would be read, and stop");
        m_format.addTo(arguments);
        m_connection.addTo(arguments);
    }

    Result<Query> queryFor(const Profile& profile) const
    {
        auto query = TRY(m_query.queryFor(profile));
        if (m_limit)
            query.limit = TRY(parseCount(*m_limit, "limit"));
        if (m_bandwidth)
            query.bytesPerSecond = TRY(parseByteSize(*m_bandwidth));
        query.newestFirst = m_newestFirst;
        if (m_estimate && !query.span.until)
            query.span.until = Position();
        return query;
    }

    Result<Exit> run() override
    {
        const auto format = TRY(m_format.forStandardOutput());
        auto connection = TRY(connect());
        const auto query = TRY(queryFor(connection.profile));
        const auto filter = TRY(Filter::compile(query, connection));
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
        if (!m_query.from && m_query.until)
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

    QueryOptions m_query;
    std::optional<std::string> m_limit, m_bandwidth;
    bool m_newestFirst = false, m_estimate = false;
    FormatOptions m_format;
};

} // namespace

std::unique_ptr<Command> tailCommand()
{
    return std::make_unique<TailCommand>();
}

} // namespace tidemark::cli
