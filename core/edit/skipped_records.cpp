#include "core/edit/skipped_records.h"

#include "core/records/scan.h"
#include "core/settings/folders.h"
#include "core/text/words.h"

#include <QDateTime>
#include <QFile>

#include <ranges>

namespace tidemark {

Result<std::string> saveSkippedRecords(const Plan& plan, const Connection& connection,
                                       const std::string& path)
{
    // Several groups may skip parts of one partition; one range covers them all.
    std::map<TopicPartition, Range> skipped;
    for (const auto& row : plan.rows) {
        if (!row.after() || !row.start)
            continue;
        // With nothing stored, anything before the new offset may be unread.
        const Range range{{row.key().topic, row.key().partition},
                          std::max(row.before().value_or(0), *row.start),
                          std::min(row.after(), row.end)};
        if (range.until <= range.from)
            continue;
        auto& all = skipped.try_emplace(range.partition, range).first->second;
        all = {range.partition, std::min(all.from, range.from), std::max(all.until, range.until)};
    }
    const auto ranges = skipped | std::views::values;
    const Query query{{.until = Position(), .uncommitted = true}};
    const auto saved = scanToFile(query, {}, {{ranges.begin(), ranges.end()}}, connection, path,
                                  RecordFormat(RecordFormat::Kind::Json));
    if (!saved)
        return within("Cannot save the skipped records", saved.error());
    if (saved->gap) {
        QFile::remove(qt(path));
        return fail(Error::Kind::Refused, "Cannot save the skipped records: {}", *saved->gap);
    }
    return fmt::format("Saved the {} that this skips to {}", counted(saved->progress.matches, "record"),
                       path);
}

Result<std::string> fileForSkippedRecords(const Plan& plan)
{
    TRY(makePrivateFolder(dataFolder()));
    const auto& key = plan.rows.front().key();
    return fmt::format("{}/skipped-{}-{}-{}.jsonl", dataFolder(), key.topic, key.partition,
                       QDateTime::currentDateTimeUtc().toString("yyyyMMdd'T'HHmmss.zzz").toStdString());
}

} // namespace tidemark
