#include "ui/offsets/compare_dialog.h"

#include "core/lag/comparison.h"
#include "ui/common/widgets.h"
#include "ui/edit/plan_outline.h"
#include "ui/outline/list_outline.h"
#include "ui/outline/outline_view.h"
#include "ui/session/session.h"

namespace tidemark::ui {

static SharedSnapshot snapshotOf(const Session& session, const std::string& store)
{
    const auto all = session.snapshots();
    const auto found =
        std::ranges::find(all, store, [](const SharedSnapshot& snapshot) { return snapshot->store.text; });
    return found == all.end() ? nullptr : *found;
}

CompareDialog::CompareDialog(Session& session, const StoreSpec& store, const std::string& group,
                             QWidget* parent)
    : QDialog(parent), m_session(session), m_store(store.text), m_group(group),
      m_otherStore(comboBox("otherStore", {})), m_otherGroup(comboBox("otherGroup", {})),
      m_table(new OutlineView("comparison", {{tr("Partition"), 0},
                                             {tr("First"), 16, true},
                                             {tr("Second"), 16, true},
                                             {tr("Difference"), 14, true},
                                             {tr("The second"), 18}})),
      m_summary(paragraph())
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Compare offsets"));
    m_summary->setObjectName("comparisonSummary");
    const auto names = shortStoreNames(session.profile().stores);
    for (const auto& other : session.profile().stores) {
        m_otherStore->addItem(qt(names.at(other.text)), qt(other.text));
        const auto snapshot = snapshotOf(session, other.text);
        const bool hasTwin = snapshot && findGroup(snapshot->reading, group);
        if (other.text != m_store && (hasTwin || m_otherStore->currentData() == qt(m_store)))
            m_otherStore->setCurrentIndex(m_otherStore->count() - 1);
    }
    m_otherStore->setAccessibleName(tr("The second store"));
    m_otherGroup->setAccessibleName(tr("The second group"));
    auto* fields = form();
    fields->addRow(tr("First"),
                   label(qt(names.at(m_store) + (group.empty() ? "" : "  ›  " + printable(group)))));
    fields->addRow(tr("Second"), row({m_otherStore, {m_otherGroup, 1}}));
    auto* close = button(tr("Close"), "closeComparison");
    setLayout(column({heading(windowTitle(), 1.3),
                      fields,
                      {frame("card", column({m_table}, 0.3)), 1},
                      row({{m_summary, 1}, close})},
                     2, 1.3));
    resize(std::min(space(110), parent->window()->width() - space(4)),
           std::min(space(66), parent->window()->height() - space(4)));

    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_otherStore, &QComboBox::currentIndexChanged, this, &CompareDialog::listGroups);
    connect(m_otherGroup, &QComboBox::currentIndexChanged, this, &CompareDialog::compare);
    connect(&session, &Session::snapshotsChanged, this, &CompareDialog::compare);
    listGroups();
}

void CompareDialog::listGroups()
{
    const QSignalBlocker quiet(m_otherGroup);
    m_otherGroup->clear();
    if (const auto snapshot = snapshotOf(m_session, m_otherStore->currentData().toString().toStdString())) {
        for (const auto& group : snapshot->reading.groups)
            m_otherGroup->addItem(group.name.empty() ? tr("(no group)") : qt(printable(group.name)),
                                  QByteArray::fromStdString(group.name));
    }
    m_otherGroup->setCurrentIndex(std::max(0, m_otherGroup->findData(QByteArray::fromStdString(m_group))));
    compare();
}

void CompareDialog::compare()
{
    const std::array snapshots{snapshotOf(m_session, m_store),
                               snapshotOf(m_session, m_otherStore->currentData().toString().toStdString())};
    const auto groupIn = [&](std::size_t side, const std::string& name) -> Result<const GroupRows*> {
        const auto& snapshot = snapshots.at(side);
        const auto* group = snapshot ? findGroup(snapshot->reading, name) : nullptr;
        if (group ? group->stale : !snapshot || !snapshot->whole())
            return fail(Error::Kind::Unreachable, "the {} store cannot be read just now",
                        side == 0 ? "first" : "second");
        return group;
    };
    const auto rows = [&]() -> Result<std::vector<ComparedRow>> {
        return compareGroups(TRY(groupIn(0, m_group)),
                             TRY(groupIn(1, m_otherGroup->currentData().toByteArray().toStdString())));
    }();
    const std::map<std::string_view, TableCell> verdicts{
        {"same", {tr("is the same"), Tone::Muted}},
        {"ahead", {tr("is ahead"), Tone::Warning}},
        {"behind", {tr("is behind"), Tone::Warning}},
        {"only-first", {tr("has nothing"), Tone::Warning}},
        {"only-second", {tr("alone has one"), Tone::Warning}},
        {"unreadable", {tr("cannot be compared"), Tone::Bad}}};
    const auto offsetCell = [](const PartitionRow* row) {
        return storedCell(row ? row->stored.offset : std::nullopt, row && !row->stored.offset);
    };
    const auto outline = std::make_shared<ListOutline>();
    for (const auto& row : rows.value_or(std::vector<ComparedRow>())) {
        outline->addRow(Outline::childId(Outline::childId(0, row.topic), row.partition),
                        {{qt(fmt::format("{}:{}", row.topic, row.partition))},
                         offsetCell(row.first),
                         offsetCell(row.second),
                         TableCell::number(row.difference()),
                         verdicts.at(row.verdict())});
    }
    m_table->setOutline(outline);
    setText(m_summary, rows ? qt(summaryOf(*rows)) : sentence(rows.error().message),
            rows ? Tone::Plain : Tone::Bad);
}

} // namespace tidemark::ui
