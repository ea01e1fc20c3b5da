#include "app/manual.h"

#include "core/text/words.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace tidemark {

static std::string roff(const std::string& text)
{
    return "\\&" + qt(text).replace('\\', "\\e").replace('-', "\\-").replace("…", "...").toStdString();
}

static std::vector<const CLI::Option*> optionsOf(const CLI::App& app)
{
    return app.get_options([](const CLI::Option* option) { return !option->get_group().empty(); });
}

std::string manualPageOf(const CLI::App& app)
{
    const auto commands = app.get_subcommands({});
    auto page = fmt::format(
        ".TH {0} 1 \"\" \"Tidemark {1}\"\n.SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n.B {0}\n{3}[OPTION]...\n",
        app.get_name(), TIDEMARK_VERSION, app.get_description(), commands.empty() ? "" : "COMMAND ");
    const auto addOptions = [&](const CLI::App& owner) {
        for (const auto* option : optionsOf(owner))
            page += fmt::format(".TP\n\\fB{}\\fR {}\n{}\n",
                                roff(option->get_name(option->get_positional(), true)),
                                roff(option->get_type_name()), roff(option->get_description()));
    };
    page += ".SH OPTIONS\n";
    addOptions(app);
    page += commands.empty() ? "" : ".SH COMMANDS\n";
    for (const auto* command : commands) {
        page += fmt::format(".SS {}\n{}.\n", command->get_name(), roff(command->get_description()));
        addOptions(*command);
    }
    if (!commands.empty())
        page += ".SH EXIT STATUS\n0 done; 1 failed or refused; 2 wrong usage; 3 done in part.\n";
    return page + ".SH SEE ALSO\nThe manual, in share/doc/tidemark/docs.\n";
}

std::string bashCompletionOf(const CLI::App& app)
{
    const auto casesOf = [](const CLI::App& owner, const std::string& pattern, std::string words) {
        std::string cases;
        for (const auto* option : optionsOf(owner)) {
            for (const auto& name : option->get_lnames()) {
                words += " --" + name;
                const auto type = option->get_type_name();
                if (option->get_expected_min() > 0)
                    cases += fmt::format("    {}/--{}) words='{}' ;;\n", pattern, name,
                                         type.contains('|') ? qt(type).replace('|', ' ').toStdString() : "");
            }
        }
        return cases + fmt::format("    {}/*) words='{}' ;;\n", pattern, words);
    };
    std::string cases, names;
    for (const auto* command : app.get_subcommands({})) {
        cases += casesOf(*command, command->get_name(), "");
        names += " " + command->get_name();
    }
    return fmt::format(R"(_{0}() {{
    local words
    case ${{COMP_WORDS[1]}}/${{COMP_WORDS[COMP_CWORD - 1]}} in
{2}    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "${{COMP_WORDS[COMP_CWORD]}}")
}}
complete -o default -F _{0} {1}
)",
                       qt(app.get_name()).replace('-', '_').toStdString(), app.get_name(),
                       cases + casesOf(app, "*", names));
}

} // namespace tidemark
