#include "ui/offsets/offsets_actions.h"

#include "core/settings/profile_file.h"
#include "ui/common/files.h"
#include "ui/common/widgets.h"
#include "ui/edit/edit_dialog.h"
#include "ui/offsets/compare_dialog.h"
#include "ui/offsets/offsets_view.h"
#include "ui/session/session.h"

#include <QApplication>
#include <QClipboard>

#include <ranges>

namespace tidemark::ui {

OffsetsActions::OffsetsActions(Session& session, OffsetsView& view, QWidget& page)
    : QObject(&page), m_session(session), m_view(view), m_page(page)
{
    using Kind = Strategy::Kind;
    addSeparator(&view);
    m_records = addCommand(&view, "viewRecords", tr("View the next records"), Qt::CTRL | Qt::Key_Return,
                           [this] { showRecords(); });
    addSeparator(&view);
    m_reset = addCommand(&view, "reset", tr("Reset…"), Qt::CTRL | Qt::Key_R,
                         [this] { launch(ResetRequest{{Kind::Earliest}}); });
    m_skip = addCommand(&view, "skip", tr("Skip…"), Qt::CTRL | Qt::Key_K, [this] {
        // A group's row stands for the partition that its status is about.
        if (m_view.selectNode(
                OffsetsOutline::idOf(verdictOf(m_view.offsets()->pathOf(*m_view.currentNode())).worst)))
            launch(ResetRequest{{Kind::SkipThrough}});
    });
    m_type = addCommand(&view, "typeOffset", tr("Type an offset"), QKeySequence(Qt::Key_F2),
                        [this] { typeOffset(); });
    m_fill = addCommand(&view, "fill", tr("Fill in partitions with nothing stored…"), {},
                        [this] { launch(ResetRequest{{Kind::Earliest}, true}); });
    m_copy = addCommand(&view, "copyOffsets", tr("Copy to another group, store or cluster…"), {},
                        [this] { launch(CopyRequest()); });
    m_delete =
        addCommand(&view, "deleteOffsets", tr("Delete offsets…"), {}, [this] { launch(DeleteRequest()); });
    auto* saved = addCommand(&page, "openPlan", tr("Open a saved plan…"), QKeySequence::Open, [this] {
        askWhatToOpen(&m_page, tr("Saved plan"), [this](const QString& path) {
            EditDialog::launch(m_session, {SavedPlanRequest{path.toStdString()}}, &m_page);
        });
    });
    addSeparator(&view);
    m_mirror =
        addCommand(&view, "mirror", tr("Mark as a checkpoint's mirror"), {}, [this] { toggleMirror(); });
    m_mirror->setCheckable(true);
    m_compare = addCommand(&view, "compare", tr("Compare with another store or group…"), {}, [this] {
        const auto& path = m_view.offsets()->pathOf(*m_view.currentNode());
        (new CompareDialog(m_session, path.snapshot->store, path.group->name, &m_page))->open();
    });
    m_forSpark = addCommand(&view, "copyForSpark", tr("Copy as Spark's startingOffsets"), {},
                            [this] { copyForSpark(); });
    m_others = {m_type, m_fill, m_copy, m_delete, m_compare, m_forSpark, m_mirror, saved};

    connect(&view, &OutlineView::selectionUpdated, this, &OffsetsActions::enableForSelection);
    connect(&view, &QTableView::doubleClicked, this, [this](const QModelIndex& index) {
        if (index.column() == OffsetsOutline::OffsetColumn)
            m_type->trigger();
    });
    enableForSelection();
}

void OffsetsActions::enableForSelection()
{
    const auto node = m_view.currentNode();
    const auto path = node ? m_view.offsets()->pathOf(*node) : RowPath();
    const auto ranges = m_view.selectionModel()->selection();
    const bool single = node && ranges.size() == 1 && ranges.first().height() == 1;
    const bool writable = !node || path.snapshot->store.requireWritable();
    for (auto* action : {m_reset, m_fill, m_delete})
        action->setEnabled(!ranges.isEmpty() && writable);
    for (auto* action : {m_copy, m_forSpark})
        action->setEnabled(!ranges.isEmpty());
    m_compare->setEnabled(single);
    m_type->setEnabled(single && writable && path.row && path.row->partition);
    // Where several partitions are as bad, a pasted offset could land in the wrong one.
    const auto verdict = single && writable ? verdictOf(path) : Verdict();
    m_skip->setEnabled(verdict.alike == 1 && verdict.worst.row && verdict.worst.row->partition);
    m_records->setEnabled(single && !path.group->topics.empty());
    m_mirror->setEnabled(single && !path.group->name.empty());
    m_mirror->setChecked(single && m_session.profile().mirrors.contains(path.group->name));
}

/// What the selected rows show. A group's or a topic's row stands for all of it, unless a filter hides a
/// part.
Result<EditRequest> OffsetsActions::selection() const
{
    const auto& offsets = *m_view.offsets();
    EditRequest request;
    ByName<ByName<std::set<PartitionId>>> chosen;
    const Snapshot* store = nullptr;
    int covered = 0;
    for (const int node : m_view.selectedNodes()) {
        const auto& path = offsets.pathOf(node);
        if (std::exchange(store, path.snapshot) != path.snapshot && !chosen.empty())
            return fail(Error::Kind::Usage,
                        "An edit writes one store at a time, and the selection spans several.");
        if (node < covered)
            continue;
        covered = offsets.nodes()[node].end;
        auto& topics = chosen[path.group->name];
        for (const auto& shown : offsets.partitionsUnder({node})) {
            if (shown.row->partition)
                topics[shown.topic->name].insert(*shown.row->partition);
        }
    }
    if (!store)
        return fail(Error::Kind::Usage, "Select the offsets to edit.");
    request.store = store->store;
    for (auto& [group, topics] : chosen) {
        auto& scope = request.scopes.emplace_back(Scope{group});
        for (auto& [topic, partitions] : topics) {
            const auto* facts = m_session.facts() ? m_session.facts()->topic(topic) : nullptr;
            const bool whole = facts && partitions.size() == facts->partitions.size() &&
                               *partitions.rbegin() + 1 == std::ssize(partitions);
            scope.topics.push_back({topic, whole ? std::set<PartitionId>() : std::move(partitions)});
        }
    }
    return request;
}

void OffsetsActions::launch(decltype(EditRequest::action) action)
{
    auto request = selection();
    if (!request)
        return emit noticed({Tone::Warning, qt(request.error().message)});
    request->action = std::move(action);
    EditDialog::launch(m_session, *request, &m_page);
}

void OffsetsActions::copyForSpark()
{
    const auto json = sparkStartingOffsets(m_view.offsets()->partitionsUnder(m_view.selectedNodes()));
    if (json)
        QApplication::clipboard()->setText(qt(*json).trimmed());
    emit noticed(
        json ? Notice{Tone::Good,
                      tr("Copied. Spark uses startingOffsets only for a query with no checkpoint yet.")}
             : Notice{Tone::Warning, sentence(json.error().message)});
}

void OffsetsActions::showRecords()
{
    if (const auto request = selection(); request && !request->scopes.front().topics.empty())
        emit recordsRequested({request->scopes.front().topics, *Position::parse("stored"), Position(),
                               request->store, *request->scopes.front().group});
}

void OffsetsActions::typeOffset()
{
    // The row is fixed now: a refresh may put another under the editor.
    const auto request = selection();
    if (!request)
        return;
    const auto index = m_view.currentIndex().siblingAtColumn(OffsetsOutline::OffsetColumn);
    m_view.scrollTo(index);
    auto* editor = lineEdit("offsetEditor");
    editor->setParent(m_view.viewport());
    editor->setAlignment(Qt::AlignRight);
    editor->setText(index.data(Qt::EditRole).toString());
    editor->setGeometry(m_view.visualRect(index).adjusted(0, -2, 0, 2));
    editor->selectAll();
    editor->show();
    editor->setFocus();
    addCommand(editor, "cancelTyping", {}, QKeySequence::Cancel, [this] { m_view.setFocus(); });
    connect(qApp, &QApplication::focusChanged, editor, [editor](QWidget* old) {
        if (old == editor)
            editor->deleteLater();
    });
    connect(editor, &QLineEdit::returnPressed, this, [this, editor, edit = *request]() mutable {
        edit.action = ResetRequest{{Strategy::Kind::Offset, editor->text().toStdString()}};
        m_view.setFocus();
        EditDialog::launch(m_session, edit, &m_page);
    });
}

void OffsetsActions::toggleMirror()
{
    const auto group = m_view.offsets()->pathOf(*m_view.currentNode()).group->name;
    const bool mirror = m_mirror->isChecked();
    m_session.setMirror(group, mirror);
    m_saving.start(
        [name = m_session.profile().name, group, mirror](const std::stop_token&) -> Result<> {
            if (name.empty())
                return fail(Error::Kind::Usage,
                            "The mark lasts until this window closes. Save the connection to keep it.");
            return editProfiles([&](std::vector<Profile>& profiles) -> Result<> {
                for (auto& profile :
                     profiles | std::views::filter([&](const Profile& saved) { return saved.name == name; }))
                    profile.setMirror(group, mirror);
                return {};
            });
        },
        [this](const Result<>& saved) {
            if (!saved)
                emit noticed({Tone::Warning, qt(saved.error().message)});
        });
}

} // namespace tidemark::ui
