#include "app/cli/record_options.h"
#include "core/platform/platform.h"
#include "core/replay/produce.h"
#include "core/text/numbers.h"
#include "core/text/words.h"

namespace tidemark::cli {
namespace {

class ProduceCommand final : public Command {
    void declare(Arguments& arguments) override
    {
        arguments.option("--topic", "TOPIC[:N]", m_topic,
                         "The topic to write, which must exist; for one record, with its partition");
        arguments.option("--from-file", "FILE", m_file, "An export, as `tail --format json` writes it");
        arguments.option("--key", "TEXT", m_key, "One record's key");
        arguments.option("--value", "TEXT", m_value, "One record's value");
        arguments.flag("--tombstone", m_tombstone, "One record with a null value");
        arguments.option("--header", "NAME=VALUE", m_headers, "One of its headers");
        m_write.addTo(arguments);
        m_connection.addTo(arguments);
    }

    Result<ProduceRequest> request() const
    {
        if (!m_topic || m_file.has_value() + m_value.has_value() + m_tombstone != 1)
            return fail(Error::Kind::Usage, "Give --topic, and one of --from-file, --value and --tombstone");
        const auto choice = TRY(TopicChoice::parse(*m_topic));
        if (choice.partitions.size() > (m_file ? 0U : 1U) || (m_file && (m_key || !m_headers.empty())))
            return fail(Error::Kind::Usage, "One record has one partition, and a file's records bring their "
                                            "own keys, headers and partitions");
        std::vector<Header> headers;
        for (const std::string_view header : m_headers) {
            const auto equals = header.find('=');
            headers.push_back({header.substr(0, equals),
                               equals == std::string_view::npos ? Bytes() : header.substr(equals + 1)});
        }
        const Record record{choice.topic,
                            choice.partitions.empty() ? -1 : *choice.partitions.begin(),
                            0,
                            std::nullopt,
                            m_key,
                            m_value,
                            headers};
        ProduceRequest request{choice.topic, m_file.value_or("")};
        RecordFormat(RecordFormat::Kind::Json).append(request.line, {&record, record.key, record.value});
        return request;
    }

    Result<Exit> run() override
    {
        const auto preview = TRY(previewProduce(TRY(request()), TRY(connect())));
        std::ranges::for_each(preview.sentences(), note);
        if (!m_write.execute) {
            note("This was a dry run. Add --execute to write.");
            return Exit::Done;
        }
        const auto written = TRY(
            runProduce(preview, platform::stopOnInterrupt(), m_write.reason.value_or(""), m_write.confirmed));
        note(fmt::format("Wrote {}.", counted(written, "record")));
        return written == preview.records ? Exit::Done : Exit::Partial;
    }

    std::optional<std::string> m_topic, m_file, m_key, m_value;
    std::vector<std::string> m_headers;
    bool m_tombstone = false;
    WriteOptions m_write;
};

} // namespace

std::unique_ptr<Command> produceCommand()
{
    return std::make_unique<ProduceCommand>();
}

} // namespace tidemark::cli
