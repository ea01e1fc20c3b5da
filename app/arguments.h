#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
} // namespace CLI

namespace tidemark {

/// A program's or a command's options. It keeps CLI11's header, which takes longer to compile than
/// any command, in one file.
class Arguments {
public:
    Arguments(const std::string& program, const std::string& description);

    /// `chosen` runs after parsing, if the command was given.
    Arguments command(const std::string& name, const std::string& description, std::function<void()> chosen);

    /// `names` is "-b,--bootstrap-server", or a bare word for a positional argument.
    void option(const std::string& names, const std::string& placeholder, std::optional<std::string>& value,
                const std::string& help);
    void option(const std::string& names, const std::string& placeholder, std::vector<std::string>& values,
                const std::string& help);
    void choice(const std::string& names, const std::vector<std::string>& allowed, std::string& value,
                const std::string& help);
    void flag(const std::string& names, bool& value, const std::string& help);

    /// The status to exit with after help or wrong usage; nothing when the program should go on.
    std::optional<int> parse(int argc, char** argv);

private:
    explicit Arguments(std::shared_ptr<CLI::App> app) : m_app(std::move(app)) {}

    std::shared_ptr<CLI::App> m_app;
};

} // namespace tidemark
