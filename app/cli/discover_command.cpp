#include "app/cli/command.h"
#include "core/discovery/discovery.h"
#include "core/edit/request.h"
#include "core/platform/platform.h"
#include "core/text/escape.h"
#include "core/text/words.h"

namespace tidemark::cli {
namespace {

class DiscoverCommand final : public Command {
    void declare(Arguments& arguments) override
    {
        m_connection.addTo(arguments);
        arguments.choice("--format", {"strings", "json"}, m_format,
                         "json adds each layout's groups, topics and confidence");
    }

    Result<Exit> run() override
    {
        if (m_connection.stores.size() != 1)
            return fail(Error::Kind::Usage,
                        "Give one server, as in --store redis://host or --store zk://host/path");
        const auto address = TRY(StoreSpec::parseAddress(std::exchange(m_connection.stores, {}).front()));
        const auto connection = TRY(connect());
        auto view = connection.view();
        const bool live = platform::isTerminal(stderr);
        const auto discovered = discover(
            connection.reach(address), view, [live](std::int64_t visited, std::optional<std::int64_t> total) {
                if (live)
                    fmt::print(stderr, "\rLooked at {}{} names", grouped(visited),
                               total ? " of " + grouped(*total) : "");
            });
        if (live)
            fmt::print(stderr, "\r\x1b[K");
        const auto found = TRY(discovered);
        for (const auto& proposal : found.proposals) {
            TRY(show(proposal));
            offerCopy(proposal, connection.profile);
        }
        for (const auto& proposal : found.doubtful)
            note(fmt::format("Left out {}\n    {}. {}", proposal.store.text, proposal.summary(),
                             fmt::join(proposal.remarks, " ")));
        std::ranges::for_each(found.notes, note);
        if (found.proposals.empty())
            note(fmt::format("Found no offsets of this cluster's topics among {}.",
                             counted(found.visited, "name")));
        else if (!address.password.empty())
            note("The password is left out. Add password_env=NAME to a string to use it.");
        return found.whole ? Exit::Done : Exit::Partial;
    }

    Result<> show(const Proposal& proposal) const
    {
        if (m_format == "strings") {
            TRY(toStandardOutput()(proposal.store.text + '\n'));
            note(fmt::format("    {}: {}. {}", nameOf(proposal.confidence), proposal.summary(),
                             fmt::join(proposal.remarks, " ")));
            return {};
        }
        const auto list = [](const auto& texts) {
            std::string json = "[";
            for (const auto& text : texts)
                appendJsonString(json += json.size() > 1 ? "," : "", text);
            return json + "]";
        };
        std::string store;
        appendJsonString(store, proposal.store.text);
        return toStandardOutput()(fmt::format(
            R"({{"store":{},"confidence":"{}","groups":{},"topics":{},"offsets":{},"remarks":{}}})"
            "\n",
            store, nameOf(proposal.confidence), list(proposal.groups), list(proposal.topics),
            proposal.offsets, list(proposal.remarks)));
    }

    static void offerCopy(const Proposal& proposal, const Profile& profile)
    {
        const auto doubled = doubledKeyIn(proposal.store);
        for (const auto& group : doubled ? proposal.groups : std::set<std::string>())
            note("    To copy them: " +
                 commandFor({CopyRequest{doubled->readByJob}, proposal.store, {{group}}}, profile));
    }

    std::string m_format = "strings";
};

} // namespace

std::unique_ptr<Command> discoverCommand()
{
    return std::make_unique<DiscoverCommand>();
}

} // namespace tidemark::cli
