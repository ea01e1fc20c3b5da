#include "ui/topics/topics_page.h"

#include "core/kafka/log_offsets.h"
#include "ui/common/banners.h"
#include "ui/common/placeholder.h"
#include "ui/common/widgets.h"
#include "ui/offsets/offsets_outline.h"
#include "ui/offsets/state_look.h"
#include "ui/outline/list_outline.h"
#include "ui/outline/outline_view.h"
#include "ui/session/session.h"

#include <QCheckBox>

#include <ranges>

namespace tidemark::ui {

TopicsPage::TopicsPage(Session& session)
    : m_session(session), m_filter(searchEdit("topicsFilter", tr("Filter topics"))),
      m_internal(new QCheckBox(tr("Internal topics"))), m_banners(new Banners),
      m_view(new OutlineView("topicsTable", TopicsOutline::columns())),
      m_placeholder(new Placeholder(m_view)),
      m_readers(new OutlineView(
          "readersTable",
          {{tr("Read by"), 0}, {tr("Store"), 24}, {tr("Status"), 18}, {tr("Lag"), 18, true}})),
      m_readersPlaceholder(new Placeholder(m_readers))
{
    m_filter->setMaximumWidth(space(40));
    m_view->followFrom(m_filter);
    m_view->addTreeCommands();
    m_view->enableSorting({TopicsOutline::NameColumn});
    auto* refresh = addCommand(this, "refreshTopics", tr("Refresh now"), QKeySequence(Qt::Key_F5),
                               [this] { m_session.refresh(); });
    refresh->setIcon(icon("refresh"));
    auto* records = addCommand(m_view, "viewTopic", tr("View records"), Qt::CTRL | Qt::Key_Return, [this] {
        const auto& row = m_outline->rowOf(*m_view->currentNode());
        emit recordsRequested(
            {{{std::string(row.topic), row.partition ? std::set{*row.partition} : std::set<PartitionId>()}},
             *Position::parse("-100")});
    });
    records->setEnabled(false);
    connect(m_view, &OutlineView::selectionUpdated, records,
            [this, records] { records->setEnabled(m_view->currentNode().has_value()); });
    auto* toolbar = frame(
        "toolbar", row({{m_filter, 4}, m_internal, stretch, iconButton(refresh), button(records)}, 1.2, 1.2));
    setLayout(column({toolbar,
                      m_banners,
                      {splitter("topics", Qt::Vertical, m_placeholder, m_readersPlaceholder, space(22)), 1}},
                     0, 0));
    setFocusProxy(m_filter);

    connect(&session, &Session::factsChanged, this, &TopicsPage::load);
    connect(&session, &Session::snapshotsChanged, this, &TopicsPage::rebuild);
    connect(m_filter, &QLineEdit::textChanged, this, &TopicsPage::rebuild);
    connect(m_internal, &QCheckBox::toggled, this, &TopicsPage::rebuild);
    connect(m_view, &OutlineView::sortRequested, this, &TopicsPage::rebuild);
    connect(m_view, &OutlineView::selectionUpdated, this, &TopicsPage::showReaders);
    connect(m_readers, &QTableView::activated, this, [this](const QModelIndex& index) {
        emit offsetsRequested(static_cast<OutlineModel*>(m_readers->model())->idAt(index.row()));
    });
    showPlaceholder();
    showReaders();
}

void TopicsPage::showEvent(QShowEvent*)
{
    load();
}

void TopicsPage::load()
{
    if (!isVisible() || m_loading.running())
        return;
    using Loaded = Result<std::shared_ptr<const TopicsOverview>>;
    const auto read = [connection = m_session.connection()](const std::stop_token& stop) -> Loaded {
        auto view = connection.until(stop).view();
        const auto facts = TRY(view.facts());
        const auto names = facts->topics | std::views::keys;
        return std::make_shared<const TopicsOverview>(
            TopicsOverview{facts, kafka::watermarks(view, {names.begin(), names.end()})});
    };
    m_loading.start(read, [this](const Loaded& overview) {
        m_failure = overview ? std::nullopt : std::optional(overview.error());
        m_overview = overview.value_or(m_overview);
        m_banners->setNotices("cluster", m_failure && m_overview
                                             ? std::vector<Notice>{{Tone::Bad, qt(m_failure->message)}}
                                             : std::vector<Notice>());
        rebuild();
    });
}

void TopicsPage::rebuild()
{
    if (!m_overview || !isVisible())
        return showPlaceholder();
    const auto build = [overview = m_overview, snapshots = m_session.snapshots(), filter = m_filter->text(),
                        internal = m_internal->isChecked(), stale = m_failure.has_value(),
                        order = m_view->sortOrder()](const std::stop_token&) {
        return std::make_shared<const TopicsOutline>(overview, snapshots, filter, internal, stale, order);
    };
    m_building.start(build, [this](std::shared_ptr<const TopicsOutline> outline) {
        m_outline = std::move(outline);
        m_view->setOutline(m_outline);
        showPlaceholder();
    });
}

void TopicsPage::showPlaceholder()
{
    const bool anyRows = m_outline && !m_outline->nodes().empty();
    if (anyRows)
        m_placeholder->showContent();
    else if (m_outline && !m_filter->text().isEmpty())
        m_placeholder->showMessage(tr("Nothing matches"), tr("The filter hides every topic."),
                                   tr("Clear filter"), [this] { m_filter->clear(); });
    else if (m_failure)
        m_placeholder->showMessage(tr("Cannot read the topics"), qt(m_failure->message), tr("Try again"),
                                   [this] { load(); });
    else if (m_outline)
        m_placeholder->showMessage(tr("No topics"), tr("The cluster has none that this user may see."));
    else
        m_placeholder->showMessage(tr("Reading topics…"), qt(m_session.profile().kafka.bootstrap));
    m_readersPlaceholder->setVisible(anyRows);
}

void TopicsPage::showReaders()
{
    const auto node = m_view->currentNode();
    if (!node)
        return m_readersPlaceholder->showMessage({}, tr("Select a topic to see the groups that read it."));
    const auto& selected = m_outline->rowOf(*node);
    const auto names = numberedStoreNames(m_session.profile().stores);
    auto readers = std::make_shared<ListOutline>();
    for (auto path : m_outline->readersOf(selected.topic)) {
        LagTotal total;
        for (const auto& row : path.topic->partitions) {
            if (!selected.partition || row.partition == selected.partition) {
                total.add(row);
                path.row = selected.partition ? &row : nullptr;
            }
        }
        readers->addRow(OffsetsOutline::idOf(path), {{groupTitle(*path.group)},
                                                     {.text = qt(names.at(path.snapshot->store.text)),
                                                      .tone = Tone::Muted,
                                                      .tip = qt(path.snapshot->store.text)},
                                                     statusCell(verdictOf(path), path.group->stale),
                                                     lagCell(total)});
    }
    m_readers->setOutline(readers);
    if (readers->nodes().empty())
        m_readersPlaceholder->showMessage(
            {}, tr("No group has offsets on %1 in the stores that were read.").arg(qt(selected.topic)));
    else
        m_readersPlaceholder->showContent();
}

} // namespace tidemark::ui
