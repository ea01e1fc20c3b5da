#include "app/cli/watch_options.h"
#include "core/health/incident_report.h"
#include "core/health/verdict.h"
#include "core/records/scan.h"
#include "core/text/numbers.h"
#include "core/text/times.h"
#include "core/text/words.h"

namespace tidemark::cli {
namespace {

using KeptRecords = std::vector<std::shared_ptr<const KeptMatch>>;

class KeepingLane final : public Lane {
public:
    explicit KeepingLane(KeptRecords& records) : m_records(records) {}
    Result<> add(const Match& match) override
    {
        m_records.push_back(std::make_shared<const KeptMatch>(match));
        return {};
    }
    Result<> flush() override { return {}; }

private:
    KeptRecords& m_records;
};

class ReportCommand final : public Command {
    void declare(Arguments& arguments) override
    {
        arguments.option("--group", "GROUP", m_group, "The group");
        arguments.option("--record", "TOPIC:PARTITION:OFFSET", m_records, "A record to include");
        arguments.option("--output", "FILE", m_output, "The HTML file; standard output by default");
        arguments.option("--max-wait", "DURATION", m_longest, "How long to watch for a status (30s)");
        m_connection.addTo(arguments);
    }

    static Result<> readRecord(const std::string& name, const Connection& connection, KeptRecords& records)
    {
        const auto colon = name.rfind(':');
        const auto choice = TopicChoice::parse(name.substr(0, colon));
        if (!choice || choice->partitions.size() != 1)
            return fail(Error::Kind::Usage, "--record takes TOPIC:PARTITION:OFFSET, not {}", inQuotes(name));
        const auto offset = std::min(TRY(parseCount(name.substr(colon + 1), "offset")),
                                     std::numeric_limits<Offset>::max() - 1);
        const Query query{
            {{*choice}, {Position::Kind::Offset, offset}, Position{Position::Kind::Offset, offset + 1}},
            {.registry = connection.profile.registry}};
        const auto found =
            TRY(scan(query, TRY(Filter::compile(query, connection)), TRY(planRead(query.span, connection)),
                     connection, {[&] { return std::make_unique<KeepingLane>(records); }}));
        return found.progress.matches > 0 ? Result<>()
                                          : fail(Error::Kind::Failed, "The log has no record {}", name);
    }

    Result<Exit> run() override
    {
        const auto longest = TRY(parseDuration(m_longest.value_or("30s")));
        auto connection = TRY(connect());
        auto& profile = connection.profile;
        profile.stores = {TRY(profile.onlyStore())};
        const auto name = TRY(profile.stores.front().groupFor(m_group.value_or("")));
        auto view = connection.view();
        profile.clusterId = TRY(view.facts())->id;
        auto monitors = monitorsFor(profile, {{name}});
        const auto snapshot =
            watch(monitors, connection, longest, [](std::span<const SharedSnapshot> latest) {
                return std::ranges::none_of(latest.front()->reading.groups, [&](const GroupRows& group) {
                    return verdictOf({latest.front().get(), &group}).status == Status::TooEarly;
                });
            }).front();
        const auto* group = findGroup(snapshot->reading, name);
        if (!group)
            return std::unexpected(snapshot->failure.value_or(
                Error{Error::Kind::Failed, "No offsets found for the group " + inQuotes(name)}));
        KeptRecords records;
        for (const auto& record : m_records)
            TRY(readRecord(record, connection, records));
        const auto page = TRY(incidentReport({snapshot.get(), group}, profile, records));
        TRY(m_output ? saveFile(*m_output, page) : toStandardOutput()(page));
        return Exit::Done;
    }

    std::optional<std::string> m_group, m_output, m_longest;
    std::vector<std::string> m_records;
};

} // namespace

std::unique_ptr<Command> reportCommand()
{
    return std::make_unique<ReportCommand>();
}

} // namespace tidemark::cli
