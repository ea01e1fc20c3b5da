#include "ui/journal/journal_page.h"

#include "core/edit/settle.h"
#include "core/text/times.h"
#include "ui/common/fact_list.h"
#include "ui/common/placeholder.h"
#include "ui/common/widgets.h"
#include "ui/edit/edit_dialog.h"
#include "ui/edit/plan_outline.h"
#include "ui/outline/list_outline.h"
#include "ui/outline/outline_view.h"
#include "ui/session/session.h"

namespace tidemark::ui {

constexpr std::int64_t mostJournalEntries = 2000;

JournalPage::JournalPage(Session& session)
    : m_session(session), m_filter(searchEdit("journalFilter", tr("Filter edits"))),
      m_entries(new OutlineView("journalTable", {{tr("Edit"), 8, true},
                                                 {tr("When"), 29},
                                                 {tr("Group or topic"), 20},
                                                 {tr("Action"), 30},
                                                 {tr("Status"), 15},
                                                 {tr("Who"), 19},
                                                 {tr("Reason"), 0}})),
      m_placeholder(new Placeholder(m_entries)),
      m_rows(new OutlineView("journalRows", {{tr("Partition"), 29},
                                             {tr("Before"), 13, true},
                                             {tr("After"), 13, true},
                                             {tr("Outcome"), 14},
                                             {tr("Note"), 0}})),
      m_facts(new FactList), m_detail(new QWidget),
      m_undo(addCommand(m_entries, "undo", tr("Undo…"), QKeySequence::Undo,
                        [this] { EditDialog::launch(m_session, {UndoRequest{selected()->id}}, this); }))
{
    m_filter->setMaximumWidth(space(40));
    m_detail->setLayout(row({{m_rows, 5}, {scrollable(column({m_facts, stretch}, 1.6)), 3}}, 0, 0));
    auto* toolbar = frame("toolbar", row({{m_filter, 4}, stretch, button(m_undo)}, 1.2));
    setLayout(
        column({toolbar, {splitter("journal", Qt::Vertical, m_placeholder, m_detail, space(28)), 1}}, 0, 0));
    setFocusProxy(m_entries);
    m_placeholder->showMessage(tr("Reading the journal…"), {});

    connect(&session, &Session::factsChanged, this, &JournalPage::load);
    connect(m_filter, &QLineEdit::textChanged, this, &JournalPage::showEntries);
    m_entries->followFrom(m_filter);
    connect(m_entries, &OutlineView::selectionUpdated, this, &JournalPage::showSelected);
    showSelected();
}

void JournalPage::showEvent(QShowEvent*)
{
    m_entries->clearSelection(); // Ctrl+Z must not find an old choice where the newest edit is expected
    load();
}

void JournalPage::load()
{
    if (!isVisible() || m_loading.running())
        return;
    if (m_session.profile().clusterId.empty())
        return m_placeholder->showMessage(tr("Not connected"),
                                          tr("The journal is shown once the cluster has answered."));
    using Entries = Result<std::vector<JournalEntry>>;
    m_loading.start(
        [cluster = m_session.profile().clusterId](const std::stop_token&) -> Entries {
            if (!Journal::changedSince({}))
                return {};
            return TRY(Journal::open())->entries({.clusterId = cluster, .limit = mostJournalEntries});
        },
        [this](const Entries& entries) {
            if (!entries)
                return m_placeholder->showMessage(tr("Cannot read the journal"), qt(entries.error().message),
                                                  tr("Try again"), [this] { load(); });
            const bool newer =
                !entries->empty() && (m_loaded.empty() || m_loaded.front().id != entries->front().id);
            m_loaded = *entries;
            m_rowsOf = 0;
            showEntries();
            if (!m_loaded.empty() && (!selected() || (newer && !m_entries->hasFocus())))
                m_entries->selectNode(m_loaded.front().id);
            settle();
        });
}

/// Apart from loading, because the journal matters most when the cluster is down.
void JournalPage::settle()
{
    if (m_settling.running() ||
        std::ranges::count(m_loaded, EditStatus::Interrupted, &JournalEntry::status) == 0)
        return;
    m_settling.start(
        [connection = m_session.connection()](const std::stop_token& stop) -> Result<> {
            return settleInterrupted(*TRY(Journal::open()), connection.until(stop));
        },
        [this](const Result<>&) {
            m_rowsOf = 0;
            showSelected();
        });
}

void JournalPage::showEntries()
{
    const WordFilter words(m_filter->text());
    auto outline = std::make_shared<ListOutline>();
    m_shown.clear();
    for (const auto& entry : m_loaded) {
        if (!words.after(entry.groups)
                 .after(entry.action)
                 .after(entry.reason)
                 .after(entry.who)
                 .after(entry.store)
                 .satisfied())
            continue;
        m_shown.push_back(entry);
        outline->addRow(entry.id, {TableCell::number(entry.id),
                                   {qt(localTime(entry.at))},
                                   {.text = qt(entry.groups), .strong = true},
                                   {qt(printable(entry.action))},
                                   outcomeCell(nameOf(entry.status)),
                                   {qt(entry.who), Tone::Muted},
                                   {qt(printable(entry.reason))}});
    }
    m_entries->setOutline(outline);
    if (!m_shown.empty())
        m_placeholder->showContent();
    else if (m_loaded.empty())
        m_placeholder->showMessage(tr("No edits yet"), tr("Every reset, copy and deletion on this cluster is "
                                                          "listed here, and can be undone from here."));
    else
        m_placeholder->showMessage(tr("Nothing matches"), tr("The filter hides every edit."),
                                   tr("Clear filter"), [this] { m_filter->clear(); });
}

const JournalEntry* JournalPage::selected() const
{
    const auto node = m_entries->currentNode();
    return node ? &m_shown[*node] : nullptr;
}

static std::shared_ptr<const Outline> journalRowsOf(std::int64_t id)
{
    auto outline = std::make_shared<ListOutline>();
    const auto journal = Journal::open();
    const auto rows = journal ? (*journal)->rows(id) : std::unexpected(journal.error());
    if (!rows)
        outline->addRow(0, {{}, {}, {}, {}, {qt(rows.error().message), Tone::Bad}});
    for (int position = 0; const auto& row : rows.value_or(std::vector<JournalRow>())) {
        const auto& change = row.change;
        outline->addRow(Outline::childId(id, position++),
                        {{qt(describe(change.key))},
                         storedCell(change.expected.offset, !change.expected.error.empty()),
                         storedCell(change.offset, !change.deletes()),
                         outcomeCell(row.outcome),
                         {qt(row.note), Tone::Muted}});
    }
    return outline;
}

void JournalPage::showSelected()
{
    const auto* entry = selected();
    m_undo->setEnabled(entry && entry->undoable());
    m_detail->setVisible(entry);
    if (!entry || std::exchange(m_rowsOf, entry->id) == entry->id)
        return;
    m_facts->setFacts({{tr("Action"), qt(printable(entry->action))},
                       {tr("Store"), qt(entry->store)},
                       {tr("When"), qt(bothTimes(entry->at))},
                       {tr("Who"), qt(entry->who)},
                       {tr("Through"), qt(entry->profile.empty() ? entry->bootstrap : entry->profile)},
                       {tr("Reason"), qt(entry->reason)}});
    m_loadingRows.start(
        [id = entry->id](const std::stop_token&) { return journalRowsOf(id); },
        [this](std::shared_ptr<const Outline> outline) { m_rows->setOutline(std::move(outline)); });
}

} // namespace tidemark::ui
