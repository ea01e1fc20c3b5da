#include "core/edit/request.h"

#include "core/settings/connection.h"
#include "core/text/escape.h"
#include "core/text/numbers.h"
#include "core/text/times.h"

namespace tidemark {

using Words = std::vector<std::string>;

std::string_view Strategy::flagOf(Kind kind)
{
    constexpr std::array flags{"--to-earliest", "--to-latest",    "--to-offset",
                               "--shift-by",    "--skip-through", "--to-datetime",
                               "--by-duration", "--to-current",   "--from-file"};
    return flags.at(static_cast<std::size_t>(kind));
}

bool Strategy::takesArgument(Kind kind)
{
    return kind != Kind::Earliest && kind != Kind::Latest && kind != Kind::Current;
}

Result<Strategy> Strategy::parse(Kind kind, std::string_view argument)
{
    Strategy strategy{kind, takesArgument(kind) ? std::string(argument) : ""};
    if (kind == Kind::Offset || kind == Kind::SkipThrough)
        strategy.number = TRY(parseCount(argument, "offset"));
    else if (kind == Kind::Shift)
        strategy.number = TRY(parseWhole(argument, "shift"));
    else if (kind == Kind::Time)
        strategy.number = TRY(parseTime(argument)).time_since_epoch().count();
    else if (kind == Kind::Duration)
        strategy.number = TRY(parseDuration(argument)).count();
    return strategy;
}

static void addActionWords(Words& words, const EditRequest& request)
{
    if (const auto* reset = std::get_if<ResetRequest>(&request.action)) {
        words.emplace_back(Strategy::flagOf(reset->strategy.kind));
        if (Strategy::takesArgument(reset->strategy.kind))
            words.push_back(reset->strategy.argument);
        if (reset->onlyMissing)
            words.emplace_back("--only-missing");
    } else if (const auto* copy = std::get_if<CopyRequest>(&request.action)) {
        if (copy->toStore)
            words.insert(words.end(), {"--to-store", copy->toStore->text});
        if (copy->toGroup)
            words.insert(words.end(), {"--to-group", *copy->toGroup});
        if (copy->toProfile)
            words.insert(words.end(), {"--to-profile", copy->toProfile->name});
    }
}

std::string commandFor(const EditRequest& request, const Profile& profile)
{
    constexpr std::array names{"reset", "copy", "delete", "undo", "apply"};
    auto common = commandWords(names.at(request.action.index()), profile);
    if (const auto* undo = std::get_if<UndoRequest>(&request.action)) {
        if (undo->id)
            common.push_back(fmt::to_string(*undo->id));
        if (undo->rewind)
            common.emplace_back("--rewind");
    } else if (const auto* saved = std::get_if<SavedPlanRequest>(&request.action)) {
        common.push_back(saved->path);
    } else {
        common.insert(common.end(), {"--store", request.store.text});
    }

    // Groups with the same topics share a command.
    std::map<Words, Words> groupsByTopics;
    for (const auto& scope : request.scopes) {
        Words topics;
        for (const auto& choice : scope.topics)
            topics.insert(topics.end(), {"--topic", choice.text()});
        if (topics.empty() && std::holds_alternative<ResetRequest>(request.action))
            topics.emplace_back("--all-topics");
        auto& groups = groupsByTopics[topics];
        if (!scope.group)
            groups.emplace_back("--all-groups");
        else if (!scope.group->empty())
            groups.insert(groups.end(), {"--group", *scope.group});
    }
    if (groupsByTopics.empty())
        groupsByTopics.emplace();
    Words lines;
    for (const auto& [topics, groups] : groupsByTopics) {
        auto words = common;
        words.insert(words.end(), groups.begin(), groups.end());
        words.insert(words.end(), topics.begin(), topics.end());
        addActionWords(words, request);
        lines.push_back(shellCommand(words));
    }
    return fmt::to_string(fmt::join(lines, "\n"));
}

} // namespace tidemark
