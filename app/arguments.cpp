#include "app/arguments.h"

#include "app/manual.h"

#include <CLI/CLI.hpp>

namespace tidemark {

Arguments::Arguments(const std::string& program, const std::string& description)
    : m_app(std::make_shared<CLI::App>(description, program))
{
    m_app->set_version_flag("--version", program + " " TIDEMARK_VERSION);
    m_app
        ->add_option_function<std::string>("--print",
                                           [app = m_app.get()](const std::string& what) {
                                               std::cout << (what == "manual" ? manualPageOf(*app)
                                                                              : bashCompletionOf(*app));
                                               throw CLI::Success();
                                           })
        ->check(CLI::IsMember({"manual", "completion"}))
        ->group("");
    m_app->get_formatter()->column_width(36);
    m_app->failure_message([](const CLI::App* app, const CLI::Error& error) {
        std::string message = error.what();
        // CLI11 would repeat the stray words, and one may be a store string with its password.
        if (dynamic_cast<const CLI::ExtrasError*>(&error)) {
            const auto stray = app->remaining(true).front();
            const auto name = stray.substr(0, stray.find_first_of("=:"));
            message =
                stray.starts_with('-') ? "There is no option " + name
                : app->get_subcommands().empty() && !app->get_subcommands({}).empty()
                    ? "There is no command " + name
                    : "An argument follows no option. One with spaces needs quotes, and -X takes KEY=VALUE";
        }
        return app->get_name() + ": " + message + "\nRun with --help for the options.\n";
    });
}

Arguments Arguments::command(const std::string& name, const std::string& description,
                             std::function<void()> chosen)
{
    m_app->require_subcommand(0, 1);
    return Arguments(std::shared_ptr<CLI::App>(
        m_app, m_app->add_subcommand(name, description)->callback(std::move(chosen))));
}

void Arguments::option(const std::string& names, const std::string& placeholder,
                       std::optional<std::string>& value, const std::string& help)
{
    m_app->add_option_function<std::string>(
             names, [&value](const std::string& text) { value = text; }, help)
        ->type_name(placeholder);
}

void Arguments::option(const std::string& names, const std::string& placeholder,
                       std::vector<std::string>& values, const std::string& help)
{
    m_app->add_option(names, values, help)->type_name(placeholder)->allow_extra_args(false);
}

void Arguments::choice(const std::string& names, const std::vector<std::string>& allowed, std::string& value,
                       const std::string& help)
{
    m_app->add_option(names, value, help)
        ->check(CLI::IsMember(allowed).description(""))
        ->type_name(CLI::detail::join(allowed, "|"));
}

void Arguments::flag(const std::string& names, bool& value, const std::string& help)
{
    m_app->add_flag(names, value, help);
}

std::optional<int> Arguments::parse(int argc, char** argv)
{
    try {
        m_app->parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return m_app->exit(error) == 0 ? 0 : 2;
    }
    if (m_app->get_require_subcommand_max() == 1 && m_app->get_subcommands().empty()) {
        std::cerr << m_app->help();
        return 2;
    }
    return std::nullopt;
}

} // namespace tidemark
