#include "core/jobs/sink.h"

namespace tidemark {

Result<std::unique_ptr<Sink>> Sink::create(const JobSpec& job, Ledger& ledger, const Output& standardOutput)
{
    auto spec = *job.sink;
    spec.server = ledger.connection().reach(spec.server);
    switch (job.sink->kind) {
    case SinkSpec::Kind::Command: return commandSink(job.sink->target, ledger);
    case SinkSpec::Kind::Files: return fileSink(*job.sink, ledger);
    case SinkSpec::Kind::Kafka: return kafkaSink(job, ledger);
    case SinkSpec::Kind::RedisStream:
    case SinkSpec::Kind::RedisCounter: return redisSink(spec, job.topics, ledger);
    case SinkSpec::Kind::Sql: return sqlSink(spec, ledger);
    case SinkSpec::Kind::Stdout: break;
    }
    return outputSink(job.format, standardOutput, ledger);
}

Result<> writeDeadLetters(kafka::Writer& writer, const std::string& topic,
                          std::span<const DeadLetter> letters)
{
    for (const auto& [kept, reason] : letters) {
        auto record = kept->record();
        const auto partition = fmt::to_string(record.partition), offset = fmt::to_string(record.offset);
        std::vector headers(record.headers.begin(), record.headers.end());
        headers.insert(headers.end(), {{"tidemark.topic", record.topic},
                                       {"tidemark.partition", partition},
                                       {"tidemark.offset", offset},
                                       {"tidemark.error", reason}});
        record.headers = headers;
        TRY(writer.write(topic, std::nullopt, record));
    }
    return writer.flush();
}

} // namespace tidemark
