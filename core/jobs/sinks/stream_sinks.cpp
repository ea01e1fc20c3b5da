#include "core/jobs/sink.h"
#include "core/platform/platform.h"
#include "core/text/words.h"

#include <QProcess>

namespace tidemark {
namespace {

class OutputSink final : public Sink {
public:
    OutputSink(RecordFormat format, Output output, Ledger& ledger)
        : m_format(std::move(format)), m_output(std::move(output)), m_ledger(ledger)
    {
    }

    bool needsHeaders() const override { return m_format.needsHeaders(); }
    void add(const Match& match) override { m_format.append(m_text, match); }
    bool full() const override { return m_text.size() >= fullBatchBytes; }
    void clear() override { m_text.clear(); }

    Result<> commit(std::span<Change> changes) override
    {
        if (!m_text.empty()) {
            if (!std::exchange(m_started, true))
                m_text.insert(0, m_format.header());
            const auto written = m_output(m_text);
            if (!written && written.error().kind == Error::Kind::Cancelled)
                return fail(Error::Kind::Failed, "The output was closed, so the last batch is not committed");
            TRY(written);
        }
        return m_ledger.commit(changes);
    }

private:
    RecordFormat m_format;
    Output m_output;
    Ledger& m_ledger;
    std::string m_text;
    bool m_started = false;
};

Result<> pipeToCommand(const std::string& command, std::string_view input)
{
    QProcess process;
    process.setProcessChannelMode(QProcess::ForwardedChannels);
    process.setChildProcessModifier(platform::detachFromTerminalSignals); // Ctrl-C must let the batch finish
    process.start("/bin/sh", {"-c", qt(command)});
    process.write(input.data(), std::ssize(input));
    process.closeWriteChannel();
    process.waitForFinished(-1);
    if (process.error() == QProcess::FailedToStart || process.exitStatus() != QProcess::NormalExit)
        return fail(Error::Kind::Failed, "The sink's command did not finish, so its batch is not committed");
    if (process.exitCode() != 0)
        return fail(Error::Kind::Failed, "The sink's command exited with {}, so its batch is not committed",
                    process.exitCode());
    return {};
}

} // namespace

std::unique_ptr<Sink> outputSink(const RecordFormat& format, Output output, Ledger& ledger)
{
    return std::make_unique<OutputSink>(format, std::move(output), ledger);
}

std::unique_ptr<Sink> commandSink(const std::string& command, Ledger& ledger)
{
    return outputSink(RecordFormat(RecordFormat::Kind::Json), std::bind_front(pipeToCommand, command),
                      ledger);
}

} // namespace tidemark
