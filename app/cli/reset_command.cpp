#include "app/cli/edit_command.h"

namespace tidemark::cli {
namespace {

class ResetCommand final : public EditCommand {
    using Kind = Strategy::Kind;

    void declareOwn(Arguments& arguments) override
    {
        declareScope(arguments);
        arguments.flag("--all-groups", m_allGroups, "Every group that has offsets on the topics");
        arguments.flag("--all-topics", m_allTopics, "Every partition that the group has an offset for");
        const auto flag = [&](Kind kind, const char* help) {
            arguments.flag(std::string(Strategy::flagOf(kind)), m_flags[kind], help);
        };
        const auto option = [&](Kind kind, const char* placeholder, const char* help) {
            arguments.option(std::string(Strategy::flagOf(kind)), placeholder, m_arguments[kind], help);
        };
        flag(Kind::Earliest, "To the start of the log");
        flag(Kind::Latest, "To the end of the log");
        flag(Kind::Current, "To where it is; to the end where nothing is stored");
        option(Kind::Offset, "N", "To this offset");
        option(Kind::Shift, "N", "Forward by N, or back if N is negative");
        option(Kind::SkipThrough, "N", "To just after record N of one partition");
        option(Kind::Time, "TIME", "To the first record at or after this time (UTC if it has no zone)");
        option(Kind::Duration, "DURATION", "To the first record of the last PT15M, or 15m");
        option(Kind::File, "FILE", "To the offsets in a CSV file");
        arguments.flag("--only-missing", m_onlyMissing, "Only the partitions with nothing stored");
        arguments.flag("--export", m_export, "Print the new offsets as Apache's CSV");
    }

    Result<EditRequest> request(const Profile& profile) const override
    {
        std::vector<Strategy> strategies;
        for (const auto& [kind, given] : m_flags) {
            if (given)
                strategies.push_back({kind});
        }
        for (const auto& [kind, argument] : m_arguments) {
            const auto strategy = argument ? Strategy::parse(kind, *argument) : Strategy();
            if (!strategy)
                return within(Strategy::flagOf(kind), strategy.error());
            if (argument)
                strategies.push_back(*strategy);
        }
        if (strategies.size() != 1)
            return fail(
                Error::Kind::Usage,
                "Say where to, with exactly one of --to-earliest, --to-latest, --to-offset and the like");
        if (m_allTopics ? !m_topics.empty() : m_topics.empty() && strategies[0].kind != Kind::File)
            return fail(Error::Kind::Usage, "Give either --topic or --all-topics");
        auto request = TRY(scopedRequest(profile));
        request.action = ResetRequest{strategies[0], m_onlyMissing};
        return request;
    }

    std::map<Kind, bool> m_flags;
    std::map<Kind, std::optional<std::string>> m_arguments;
    bool m_allTopics = false;
    bool m_onlyMissing = false;
};

} // namespace

std::unique_ptr<Command> resetCommand()
{
    return std::make_unique<ResetCommand>();
}

} // namespace tidemark::cli
