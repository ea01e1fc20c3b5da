#include "core/edit/edit_report.h"

#include "core/text/times.h"
#include "core/text/words.h"

namespace tidemark {

std::string noteOf(const PlanRow& row, const WriteResult* result)
{
    const auto reason = result ? result->reason : "";
    return row.note + (row.note.empty() || reason.empty() ? "" : "; ") + reason;
}

Result<> writePlan(const Plan& plan, const Applied* applied, std::string_view unwritten, RowFormat format,
                   const Output& output)
{
    RowWriter writer(format,
                     {"group", "topic", "partition", "before", "after", "skipped", "read_again",
                      "record_time", "source_offset", "source_time", "place", "outcome", "journal_id",
                      "note"},
                     output);
    const bool table = format == RowFormat::Table;
    const auto timeText = [&](std::optional<Timestamp> time) {
        return !time ? "" : table ? bothTimes(*time) : isoTime(*time);
    };
    for (std::size_t index = 0; index < plan.rows.size(); ++index) {
        const auto& row = plan.rows[index];
        const auto* result = applied ? &applied->results[index] : nullptr;
        const auto offset = [&](std::optional<Offset> value) {
            return value || !table ? Field(value) : Field(std::string_view("none"));
        };
        const auto part = [&](int sign) {
            return row.shift() ? Field(std::max<std::int64_t>(0, sign * *row.shift())) : Field();
        };
        writer.add({row.key().group, row.key().topic, row.key().partition, offset(row.before()),
                    offset(row.after()), part(1), part(-1), timeText(row.recordTime),
                    row.source ? Field(row.source->offset) : Field(),
                    timeText(row.source ? row.source->time : std::nullopt),
                    table && plan.store.kind == StoreKind::Kafka ? Field() : Field(row.place),
                    result ? nameOf(result->outcome) : unwritten,
                    applied && !table ? Field(applied->journalId) : Field(), noteOf(row, result)});
    }
    return writer.finish();
}

std::string summaryOf(const Applied& applied)
{
    const auto& results = applied.results;
    const auto done = std::ranges::count(results, Outcome::Applied, &WriteResult::outcome);
    const auto unverified = std::ranges::count_if(
        results, [](const WriteResult& result) { return result.reason.contains("could not be read back"); });
    if (applied.status == EditStatus::Applied)
        return fmt::format("Edit {} was applied to {}, {}.", applied.journalId, counted(done, "partition"),
                           unverified > 0 ? "but could not be read back" : "and read back");
    auto cause = std::ranges::find(results, Outcome::Conflict, &WriteResult::outcome);
    if (cause == results.end())
        cause = std::ranges::find_if(
            results, [](const WriteResult& result) { return result.outcome != Outcome::Applied; });
    if (applied.status == EditStatus::Unknown)
        return fmt::format(
            "It is not known whether edit {} was applied: {}. Check the offsets before trying again.",
            applied.journalId, cause->reason);
    if (done == 0)
        return fmt::format("Edit {} was not applied: {}.", applied.journalId, cause->reason);
    return fmt::format("Edit {} was applied to only {} of {}: {}.", applied.journalId, grouped(done),
                       counted(std::ssize(results), "partition"), cause->reason);
}

} // namespace tidemark
