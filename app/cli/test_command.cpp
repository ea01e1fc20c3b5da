#include "app/cli/command.h"
#include "core/diagnosis/diagnosis.h"

namespace tidemark::cli {
namespace {

class TestCommand final : public Command {
    void declare(Arguments& arguments) override
    {
        m_connection.addTo(arguments);
        arguments.choice("--format", {"table", "json"}, m_format, "json is JSON Lines");
    }

    Result<Exit> run() override
    {
        const auto connection = TRY(connect());
        auto findings = diagnose(connection);
        const auto anyFailed = [&] {
            return std::ranges::count(findings, Finding::Outcome::Failed, &Finding::outcome) > 0;
        };
        auto view = connection.view();
        for (const auto& store : anyFailed() ? std::span<const StoreSpec>() : connection.profile.stores) {
            auto& finding = findings.emplace_back(diagnoseStore(store, view));
            if (!finding.text.starts_with(store.place()))
                finding.text = store.place() + ": " + finding.text;
        }
        RowWriter writer(rowFormat(m_format), {"step", "outcome", "detail", "advice"}, toStandardOutput());
        for (const auto& [step, outcome, text, advice] : findings) {
            writer.add({step,
                        std::array<std::string_view, 3>{"ok", "warning", "failed"}.at(
                            static_cast<std::size_t>(outcome)),
                        text, m_format == "json" ? Field(advice) : Field()});
        }
        if (const auto written = writer.finish(); !anyFailed())
            TRY(written);
        for (const auto& finding : m_format == "json" ? std::span<Finding>() : findings) {
            if (!finding.advice.empty())
                note(finding.advice);
        }
        return anyFailed() ? Exit::Failed : Exit::Done;
    }

    std::string m_format = "table";
};

} // namespace

std::unique_ptr<Command> testCommand()
{
    return std::make_unique<TestCommand>();
}

} // namespace tidemark::cli
