#include "core/edit/aim.h"

#include <limits>

namespace tidemark {

static Offset saturatingSum(Offset offset, std::int64_t shift)
{
    return offset + std::min(shift, std::numeric_limits<Offset>::max() - offset);
}

void aimAt(PlanRow& row, Offset wanted)
{
    row.change.offset = std::clamp(wanted, *row.start, *row.end);
    if (wanted < row.start)
        row.addNote(fmt::format("clamped: {} is before the log's start", wanted));
    else if (wanted > row.end)
        row.addNote(fmt::format("clamped: {} is past the log's end", wanted));
}

Result<> aim(PlanRow& row, const Strategy& strategy, std::optional<Offset> found)
{
    const auto fallBackToEnd = [&](std::string_view why) {
        row.change.offset = row.end;
        row.addNote(fmt::format("goes to the end: {}", why));
    };
    switch (strategy.kind) {
    case Strategy::Kind::Earliest: row.change.offset = row.start; break;
    case Strategy::Kind::Latest: row.change.offset = row.end; break;
    case Strategy::Kind::Offset: aimAt(row, strategy.number); break;
    case Strategy::Kind::File: aimAt(row, *found); break;
    case Strategy::Kind::Shift:
        if (!row.before())
            return fail(Error::Kind::Refused, "{} has no offset to shift", describe(row.key()));
        aimAt(row, saturatingSum(*row.before(), strategy.number));
        break;
    case Strategy::Kind::SkipThrough:
        // Either is a sign of an offset pasted from the wrong partition.
        if (strategy.number < row.before())
            return fail(Error::Kind::Refused, "{} is at {}, already past {}", describe(row.key()),
                        *row.before(), strategy.number);
        if (strategy.number >= row.end)
            return fail(Error::Kind::Refused, "{} has no record {}; its log ends at {}", describe(row.key()),
                        strategy.number, *row.end);
        aimAt(row, strategy.number + 1);
        break;
    case Strategy::Kind::Time:
    case Strategy::Kind::Duration:
        // The lookup may find a record that arrived after the watermarks were read.
        row.end = std::max(row.end, found);
        if (found)
            aimAt(row, *found);
        else
            fallBackToEnd(row.start == row.end ? "the partition is empty"
                                               : "every record is older than that time");
        break;
    case Strategy::Kind::Current:
        row.change.offset = row.before();
        if (!row.before())
            fallBackToEnd("nothing is stored");
        else if (row.before() < row.start || row.before() > row.end)
            row.addNote("stays outside the log");
        break;
    }
    return {};
}

} // namespace tidemark
