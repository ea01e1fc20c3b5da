#include "ui/edit/plan_outline.h"

#include "core/edit/edit_report.h"
#include "core/text/times.h"
#include "ui/common/widgets.h"

namespace tidemark::ui {

std::vector<TableColumn> PlanOutline::columns()
{
    return {{QObject::tr("Partition"), 21},   {QObject::tr("Before"), 14, true},
            {QObject::tr("After"), 14, true}, {QObject::tr("Effect"), 20},
            {QObject::tr("Next record"), 29}, {QObject::tr("In the source"), 38},
            {QObject::tr("Written to"), 26},  {QObject::tr("Outcome"), 13},
            {QObject::tr("Note"), 0}};
}

TableCell outcomeCell(std::string_view name)
{
    const auto tone = name == "applied" || name == "new"                                ? Tone::Good
                      : name == "running" || name == "pending" || name == "old"         ? Tone::Accent
                      : name == "unknown" || name == "partial" || name == "interrupted" ? Tone::Warning
                                                                                        : Tone::Bad;
    return {.text = qt(name.substr(0, 1)).toUpper() + qt(name.substr(1)), .tone = tone, .pill = true};
}

TableCell storedCell(std::optional<Offset> offset, bool unreadable)
{
    if (offset)
        return TableCell::number(offset);
    return {unreadable ? QObject::tr("unreadable") : QObject::tr("none"),
            unreadable ? Tone::Bad : Tone::Muted};
}

PlanOutline::PlanOutline(std::shared_ptr<const Preview> preview, std::shared_ptr<const Applied> applied)
    : m_preview(std::move(preview)), m_applied(std::move(applied)),
      m_severalGroups(m_preview->plan.rows.front().key().group != m_preview->plan.rows.back().key().group)
{
    for (int row = 0; row < std::ssize(m_preview->plan.rows); ++row)
        addNode(childId(0, row), 0);
}

bool PlanOutline::uses(Column column) const
{
    const auto& plan = m_preview->plan;
    switch (column) {
    case TimeColumn:
        return !m_applied &&
               std::ranges::any_of(plan.rows, [](const PlanRow& row) { return row.after().has_value(); });
    case SourceColumn:
        return std::ranges::any_of(plan.rows, [](const PlanRow& row) { return row.source.has_value(); });
    case PlaceColumn: return plan.store.kind != StoreKind::Kafka;
    case OutcomeColumn: return m_applied != nullptr;
    default: return true;
    }
}

static TableCell effectCell(const PlanRow& row)
{
    if (row.change.deletes())
        return {QObject::tr("Deleted"), Tone::Bad};
    const auto shift = row.shift();
    if (!shift)
        return {row.after() && row.after() <= row.end
                    ? QObject::tr("%1 to read").arg(numberText(*row.end - *row.after()))
                    : QString()};
    if (*shift == 0)
        return {row.before() == row.after() ? QObject::tr("No change") : QObject::tr("Nothing skipped"),
                Tone::Muted};
    return *shift > 0 ? TableCell{QObject::tr("Skips %1").arg(numberText(shift)), Tone::Bad}
                      : TableCell{QObject::tr("Reads %1 again").arg(numberText(-*shift)), Tone::Warning};
}

TableCell PlanOutline::cell(int node, int column) const
{
    const auto& row = m_preview->plan.rows[node];
    const auto* result = m_applied ? &m_applied->results[node] : nullptr;
    switch (column) {
    case PartitionColumn:
        return {
            qt(describe(m_severalGroups ? row.key() : OffsetKey{"", row.key().topic, row.key().partition}))};
    case BeforeColumn: return storedCell(row.before(), !row.change.expected.error.empty());
    case AfterColumn: {
        auto cell = storedCell(row.after(), !row.change.deletes());
        cell.strong = true;
        return cell;
    }
    case EffectColumn: return effectCell(row);
    case TimeColumn:
        if (row.recordTime)
            return {.text = qt(localTime(*row.recordTime)), .tip = qt(bothTimes(*row.recordTime))};
        return {row.after() && row.after() == row.end ? QObject::tr("Not written yet") : "–", Tone::Muted};
    case SourceColumn:
        return {row.source ? QObject::tr("%1, at %2")
                                 .arg(numberText(row.source->offset),
                                      qt(row.source->time ? localTime(*row.source->time) : "no time"))
                           : "–"};
    case PlaceColumn: return {.text = qt(row.place), .tone = Tone::Muted, .elision = Qt::ElideLeft};
    case OutcomeColumn: return result ? outcomeCell(nameOf(result->outcome)) : TableCell();
    default: return {qt(noteOf(row, result)), Tone::Warning};
    }
}

} // namespace tidemark::ui
