#pragma once

#include "core/edit/apply.h"
#include "ui/outline/outline.h"

namespace tidemark::ui {

/// A plan's rows and, once it has been applied, what became of each.
class PlanOutline final : public Outline {
public:
    enum Column {
        PartitionColumn,
        BeforeColumn,
        AfterColumn,
        EffectColumn,
        TimeColumn,
        SourceColumn,
        PlaceColumn,
        OutcomeColumn,
        NoteColumn
    };
    static std::vector<TableColumn> columns();

    PlanOutline(std::shared_ptr<const Preview> preview, std::shared_ptr<const Applied> applied);

    TableCell cell(int node, int column) const override;
    bool uses(Column column) const;

private:
    std::shared_ptr<const Preview> m_preview;
    std::shared_ptr<const Applied> m_applied;
    bool m_severalGroups;
};

/// For the name of an Outcome or an EditStatus, or a label given after an interruption.
TableCell outcomeCell(std::string_view name);
/// An offset, or the word for there being none.
TableCell storedCell(std::optional<Offset> offset, bool unreadable = false);

} // namespace tidemark::ui
