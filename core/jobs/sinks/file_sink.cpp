// Each partition's batch is claimed by a receipt named after its first offset, which appears by a
// rename that never replaces. The receipt holds the batch's `until` and names its data, written
// beforehand; whoever finds the receipt can finish moving that data into the folder.

#include "core/jobs/sink.h"
#include "core/platform/platform.h"
#include "core/text/words.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUuid>

namespace tidemark {
namespace {

constexpr int receiptVersion = 1;

class FileSink final : public Sink {
public:
    FileSink(const SinkSpec& spec, Ledger& ledger)
        : m_folder(spec.target), m_receipts(m_folder + "/.tidemark"),
          m_format(spec.csv ? RecordFormat::Kind::Csv : RecordFormat::Kind::Json),
          m_ending(spec.csv ? ".csv" : ".jsonl"), m_ledger(ledger)
    {
    }

    bool exactlyOnce() const override { return true; }
    std::string condition() const override
    {
        return "a batch is published once under its first offset; nobody may prune the folder";
    }

    Result<> open() override
    {
        if (!QDir().mkpath(qt(m_receipts)))
            return fail(Error::Kind::Failed, "Cannot create the folder {}", m_receipts);
        return {};
    }

    Result<std::map<TopicPartition, Published>> recover(std::span<const TopicPartition> partitions) override
    {
        const auto names = QDir(qt(m_receipts)).entryList(QDir::Files, QDir::Name);
        std::map<TopicPartition, Published> latest;
        for (const auto& partition : partitions) {
            const auto prefix = qt(stemOf(partition, 0)).chopped(20);
            std::optional<Offset> last;
            for (auto name = std::ranges::lower_bound(names, prefix);
                 name != names.end() && name->startsWith(prefix); ++name) {
                if (const auto from = parseNumber<Offset>(name->mid(prefix.size()).toStdString());
                    from && name->size() == prefix.size() + 20)
                    last = from;
            }
            if (last)
                latest[partition] = {*last, TRY(honour(stemOf(partition, *last)))};
        }
        // Once a batch has its receipt, and that has been honoured, any other draft of it is a loser's.
        for (const auto& draft : names.filter("~")) {
            if (const auto stem = draft.section('~', 0, 0);
                std::ranges::binary_search(names, stem) && honour(stem.toStdString()))
                QFile::remove(qt(m_receipts) + '/' + draft);
        }
        TRY(sync(m_folder));
        return latest;
    }

    void add(const Match& match) override
    {
        if (!m_current || m_current->first.partition != match.raw->partition ||
            m_current->first.topic != match.raw->topic)
            m_current =
                &*m_texts
                      .try_emplace({std::string(match.raw->topic), match.raw->partition}, m_format.header())
                      .first;
        const auto before = m_current->second.size();
        m_format.append(m_current->second, match);
        m_bytes += m_current->second.size() - before;
    }
    bool full() const override { return m_bytes >= fullBatchBytes; }
    void clear() override
    {
        m_texts.clear();
        m_current = nullptr;
        m_bytes = 0;
    }

    Result<> commit(std::span<Change> changes) override
    {
        const auto stem = [](const Change& change) {
            return stemOf({change.key.topic, change.key.partition}, *change.expected.offset);
        };
        // An empty batch needs its receipt too, or a stale runner could claim the same offsets.
        for (const auto& change : changes)
            TRY(claim(stem(change), *change.offset, m_texts[{change.key.topic, change.key.partition}]));
        TRY(sync(m_receipts));
        for (auto& change : changes)
            change.offset = TRY(honour(stem(change)));
        TRY(sync(m_folder));
        return m_ledger.commit(changes);
    }

private:
    static std::string stemOf(const TopicPartition& partition, Offset from)
    {
        return fmt::format("{}-{}-{:020}", partition.topic, partition.partition, from);
    }

    static Result<> sync(const std::string& folder)
    {
        return platform::syncFolder(folder) ? Result<>()
                                            : fail(Error::Kind::Failed, "Cannot sync the folder {}", folder);
    }

    Result<> claim(const std::string& stem, Offset until, std::string_view text) const
    {
        const auto draft =
            fmt::format("{}~{}", stem, QUuid::createUuid().toString(QUuid::Id128).toStdString());
        const auto data = m_receipts + "/" + draft, receipt = data + ".receipt";
        if (!text.empty())
            TRY(saveFile(data, text));
        const QJsonObject json{{"version", receiptVersion},
                               {"group", qt(m_ledger.group())},
                               {"until", qint64(until)},
                               {"draft", text.empty() ? "" : qt(draft)},
                               {"file", qt(stem + m_ending)}};
        TRY(saveFile(receipt, QJsonDocument(json).toJson(QJsonDocument::Compact).toStdString()));
        if (!platform::renameWithoutReplacing(receipt, m_receipts + "/" + stem)) {
            QFile::remove(qt(data));
            QFile::remove(qt(receipt));
        }
        return {};
    }

    /// Publishes the batch that a receipt names, unless that is done, and gives its `until`.
    Result<Offset> honour(const std::string& stem) const
    {
        const auto path = m_receipts + "/" + stem;
        const auto json = QJsonDocument::fromJson(QByteArray::fromStdString(TRY(loadText(path, 1 << 20))));
        if (json["version"].toInt() != receiptVersion || json["until"].toInteger(-1) < 0)
            return fail(Error::Kind::Refused, "{} is damaged, or a newer Tidemark wrote it", path);
        if (json["group"].toString() != qt(m_ledger.group()))
            return fail(Error::Kind::Refused,
                        "{} holds the batches of the group {}. Give this job a folder of its own", m_folder,
                        inQuotes(json["group"].toString().toStdString()));
        const auto inside = [](const std::string& folder, const QJsonValue& name) {
            return folder + "/" + name.toString().section('/', -1).toStdString();
        };
        const auto draft = inside(m_receipts, json["draft"]), file = inside(m_folder, json["file"]);
        if (!json["draft"].toString().isEmpty() && !platform::renameWithoutReplacing(draft, file) &&
            QFile::exists(qt(draft)))
            return fail(Error::Kind::Failed, "Cannot publish {}; a file of that name may be in the way",
                        file);
        return json["until"].toInteger();
    }

    std::string m_folder, m_receipts;
    RecordFormat m_format;
    std::string m_ending;
    Ledger& m_ledger;
    std::map<TopicPartition, std::string> m_texts;
    std::pair<const TopicPartition, std::string>* m_current = nullptr;
    std::size_t m_bytes = 0;
};

} // namespace

std::unique_ptr<Sink> fileSink(const SinkSpec& spec, Ledger& ledger)
{
    return std::make_unique<FileSink>(spec, ledger);
}

} // namespace tidemark
