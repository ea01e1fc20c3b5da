#include "ui/offsets/offsets_page.h"

#include "core/discovery/discovery.h"
#include "core/health/incident_report.h"
#include "ui/common/banners.h"
#include "ui/common/files.h"
#include "ui/common/placeholder.h"
#include "ui/common/widgets.h"
#include "ui/edit/edit_dialog.h"
#include "ui/offsets/offset_detail.h"
#include "ui/offsets/offsets_actions.h"
#include "ui/offsets/offsets_view.h"
#include "ui/session/alerting.h"
#include "ui/session/alerts_form.h"
#include "ui/session/refresh_control.h"
#include "ui/session/session.h"

#include <QCheckBox>
#include <QMenu>

namespace tidemark::ui {

OffsetsPage::OffsetsPage(Session& session)
    : m_session(session), m_filter(searchEdit("offsetsFilter", tr("Filter groups and topics"))),
      m_store(comboBox("storeFilter", {tr("All stores")})),
      m_onlyProblems(new QCheckBox(tr("Only problems"))), m_banners(new Banners), m_view(new OffsetsView),
      m_placeholder(new Placeholder(m_view)), m_actions(new OffsetsActions(session, *m_view, *this)),
      m_detail(new OffsetDetail({m_actions->records(), m_actions->skip()})), m_summary(label({}, Tone::Muted))
{
    m_summary->setObjectName("offsetsSummary");
    m_summary->setMinimumWidth(space(4));
    auto* footer =
        row({{m_summary, 1}, new RefreshControl(session), alertsButton(*new Alerting(session, this))}, 0.5);
    footer->setContentsMargins(space(1.6), space(0.4), space(1), space(0.4));
    setLayout(column({buildToolbar(),
                      m_banners,
                      {splitter("offsets", Qt::Vertical, m_placeholder, m_detail, space(33)), 1},
                      frame("footer", footer)},
                     0, 0));
    setFocusProxy(m_filter);

    session.setOnScreen([this](const StoreSpec& store) { return m_view->keysOnScreen(store); });
    connect(&session, &Session::snapshotsChanged, this, &OffsetsPage::rebuild);
    connect(&session, &Session::editOverwritten, this,
            [this](const QString& text) { m_banners->setNotices(text, {{Tone::Bad, text}}); });
    connect(&session, &Session::noticed, this,
            [this](const QString& text) { m_banners->announce({Tone::Warning, text}); });
    connect(m_actions, &OffsetsActions::recordsRequested, this, &OffsetsPage::recordsRequested);
    connect(m_actions, &OffsetsActions::noticed, m_banners, &Banners::announce);
    connect(m_filter, &QLineEdit::textChanged, this, &OffsetsPage::rebuild);
    m_view->followFrom(m_filter);
    connect(m_store, &QComboBox::currentIndexChanged, this, &OffsetsPage::rebuild);
    connect(m_onlyProblems, &QCheckBox::toggled, this, &OffsetsPage::rebuild);
    connect(m_view, &OutlineView::sortRequested, this, &OffsetsPage::rebuild);
    connect(m_view, &OutlineView::selectionUpdated, this, &OffsetsPage::showDetail);
    showPlaceholder();
}

QWidget* OffsetsPage::buildToolbar()
{
    const auto& stores = m_session.profile().stores;
    const auto names = shortStoreNames(stores);
    for (const auto& store : stores)
        m_store->addItem(qt(names.at(store.text)), qt(store.text));
    m_store->setAccessibleName(tr("Store"));
    m_store->setMaximumWidth(space(30));
    m_store->setHidden(stores.size() < 2);
    m_onlyProblems->setObjectName("onlyProblems");
    m_filter->setMaximumWidth(space(40));

    auto* save = addCommand(this, "exportOffsets", tr("Export…"), Qt::CTRL | Qt::Key_E, [this] {
        askWhereToSave(this, "offsets", {tr("CSV (*.csv)"), tr("JSON Lines (*.jsonl)")},
                       [this](const QString& path) { exportTo(path); });
    });
    auto* more = button(tr("More"), "more", "menu");
    more->setMenu(new QMenu(more));
    more->menu()->addActions(m_actions->others());
    m_report = addCommand(this, "saveReport", tr("Save an incident report…"), {}, [this] {
        askWhereToSave(this, "incident", {tr("Web page (*.html)")},
                       [this](const QString& path) { saveReport(path); });
    });
    m_report->setEnabled(false);
    more->menu()->addAction(m_report);
    return frame("toolbar", row({{m_filter, 4},
                                 m_store,
                                 m_onlyProblems,
                                 stretch,
                                 button(save),
                                 more,
                                 button(m_actions->reset(), "primary")},
                                1.2, 1.2));
}

void OffsetsPage::clearFilters()
{
    m_filter->clear();
    m_store->setCurrentIndex(0);
    m_onlyProblems->setChecked(false);
}

void OffsetsPage::showNode(NodeId id)
{
    m_wanted = id;
    clearFilters();
    rebuild();
}

void OffsetsPage::rebuild()
{
    const OffsetsFilter filter{m_filter->text(), m_store->currentData().toString().toStdString(),
                               m_onlyProblems->isChecked()};
    const auto build = [snapshots = m_session.snapshots(),
                        names = numberedStoreNames(m_session.profile().stores), filter,
                        order = m_view->sortOrder()](const std::stop_token&) {
        return std::make_shared<const OffsetsOutline>(snapshots, names, filter, order);
    };
    m_building.start(build, [this](std::shared_ptr<const OffsetsOutline> offsets) {
        m_view->setOffsets(std::move(offsets));
        showTroubles();
        showSummary();
        showPlaceholder();
        if (const auto wanted = std::exchange(m_wanted, {}); wanted && m_view->selectNode(*wanted))
            m_view->setFocus();
    });
}

void OffsetsPage::showTroubles()
{
    std::vector<Notice> notices;
    const auto snapshots = m_session.snapshots();
    // With no rows at all, the placeholder says it.
    for (const auto& trouble :
         m_view->offsets()->groupCount() > 0 ? troublesOf(snapshots) : std::vector<Error>()) {
        if (trouble.kind == Error::Kind::Denied || trouble.kind == Error::Kind::Usage)
            notices.push_back({Tone::Bad, qt(trouble.message), tr("Edit connection"),
                               [this] { emit editConnectionRequested(); }});
        else
            notices.push_back(
                {Tone::Bad, qt(trouble.message), tr("Try again"), [this] { m_session.refresh(); }});
    }
    for (const auto& snapshot : snapshots) {
        for (const auto& note : snapshot->reading.notes)
            notices.push_back({Tone::Accent, qt(snapshot->store.place() + ": " + note)});
        const auto doubled = doubledKeyIn(snapshot->store);
        for (const auto& group : snapshot->reading.groups | std::views::take(doubled ? 3 : 0)) {
            const EditRequest copy{CopyRequest{doubled->readByJob}, snapshot->store, {{group.name}}};
            notices.push_back(
                {Tone::Warning,
                 qt(printable(group.name) + (group.name.empty() ? "" : ": ") + doubled->explanation),
                 tr("Copy to that key…"), [this, copy] { EditDialog::launch(m_session, copy, this); }});
        }
    }
    m_banners->setNotices("stores", std::move(notices));
}

void OffsetsPage::showSummary()
{
    const auto& offsets = *m_view->offsets();
    const auto& total = offsets.grandTotal();
    QStringList parts{qt(counted(offsets.groupCount(), "group")), qt(explain(total))};
    if (offsets.shownPartitions() < total.rows)
        parts << tr("%1 shown").arg(numberText(offsets.shownPartitions()));
    if (m_session.loading())
        parts << tr("still reading");
    else if (!troublesOf(m_session.snapshots()).empty())
        parts << tr("incomplete or stale");
    m_summary->setText(offsets.groupCount() > 0 ? parts.join("  ·  ") : QString());
}

void OffsetsPage::showPlaceholder()
{
    const auto& offsets = m_view->offsets();
    const auto editConnection = [this] { emit editConnectionRequested(); };
    QStringList troubles;
    for (const auto& trouble : troublesOf(m_session.snapshots()))
        troubles << qt(trouble.message);
    if (offsets && !offsets->nodes().empty())
        m_placeholder->showContent();
    else if (offsets && offsets->groupCount() > 0)
        m_placeholder->showMessage(
            m_filter->text().isEmpty() && m_onlyProblems->isChecked() ? tr("No problems")
                                                                      : tr("Nothing matches"),
            tr("The filters hide every group."), tr("Clear filters"), [this] { clearFilters(); });
    else if (!troubles.isEmpty())
        m_placeholder->showMessage(tr("Cannot read the offsets"), troubles.join('\n'), tr("Edit connection"),
                                   editConnection);
    else if (m_session.loading() || !offsets)
        m_placeholder->showMessage(tr("Reading offsets…"), qt(m_session.profile().kafka.bootstrap));
    else
        m_placeholder->showMessage(tr("No offsets yet"),
                                   tr("No consumer has stored one here. If yours keep their offsets in "
                                      "Redis, ZooKeeper, SQL or a Spark checkpoint, add that store."),
                                   tr("Add a store"), editConnection);
    m_detail->setVisible(offsets && !offsets->nodes().empty());
}

void OffsetsPage::showDetail()
{
    m_report->setEnabled(m_view->currentNode().has_value());
    if (const auto node = m_view->currentNode())
        m_detail->showRow(m_view->offsets()->pathOf(*node), m_session.profile().clusterId);
    else
        m_detail->showNothing();
}

void OffsetsPage::saveReport(const QString& path)
{
    const auto node = m_view->currentNode();
    if (!node)
        return m_banners->announce({Tone::Bad, tr("No report was saved, because no group is selected.")});
    const auto save = [offsets = m_view->offsets(), node, profile = m_session.profile(),
                       records = m_session.reportRecords(), path](const std::stop_token&) -> Result<> {
        const auto& row = offsets->pathOf(*node);
        return saveFile(path.toStdString(), TRY(incidentReport({row.snapshot, row.group}, profile, records)));
    };
    m_reporting.start(save, [this, path](const Result<>& saved) {
        if (!saved)
            return m_banners->announce({Tone::Bad, qt(saved.error().message)});
        m_banners->announce(
            {Tone::Good, tr("Saved the report, with %1, to %2")
                             .arg(qt(counted(std::ssize(m_session.reportRecords()), "record")), path)});
        m_session.reportRecords().clear();
    });
}

void OffsetsPage::exportTo(const QString& path)
{
    if (!m_view->offsets())
        return;
    const auto save = [offsets = m_view->offsets(), path](const std::stop_token&) -> Result<std::int64_t> {
        const auto rows = offsets->partitions();
        const auto format =
            path.endsWith(".jsonl") || path.endsWith(".json") ? RowFormat::Json : RowFormat::Csv;
        TRY(saveFile(path.toStdString(),
                     [&](const Output& output) { return writeOffsets(rows, format, output); }));
        return std::ssize(rows);
    };
    m_exporting.start(save, [this, path](const Result<std::int64_t>& rows) {
        m_banners->announce(
            rows ? Notice{Tone::Good, tr("Saved %1 to %2").arg(qt(counted(*rows, "row")), path)}
                 : Notice{Tone::Bad, qt(rows.error().message)});
    });
}

} // namespace tidemark::ui
