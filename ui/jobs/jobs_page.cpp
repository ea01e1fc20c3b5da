#include "ui/jobs/jobs_page.h"

#include "core/settings/folders.h"
#include "ui/common/banners.h"
#include "ui/common/files.h"
#include "ui/common/placeholder.h"
#include "ui/common/widgets.h"
#include "ui/jobs/job_panel.h"
#include "ui/outline/list_outline.h"
#include "ui/outline/outline_view.h"

#include <QDir>
#include <QMenu>

#include <ranges>

namespace tidemark::ui {

static QDir jobsFolder()
{
    return {qt(configFolder() + "/jobs"), "*.toml"};
}

JobsPage::JobsPage(Session& session)
    : m_session(session), m_list(new OutlineView("jobsTable", {{tr("Job"), 0}, {tr("Status"), 13}})),
      m_panels(new QStackedWidget), m_placeholder(new Placeholder(m_panels)), m_banners(new Banners)
{
    auto* create = button(tr("New"), "newJob", "menu");
    auto* examples = new QMenu(create);
    create->setMenu(examples);
    for (const auto& [name, title] : {std::pair("new-job", tr("An empty job")),
                                      {"redis-job", tr("Example: offsets in Redis")},
                                      {"kafka-job", tr("Example: a Kafka group")},
                                      {"zookeeper-job", tr("Example: a filter, with offsets in ZooKeeper")}})
        addCommand(examples, name, title, {}, [this, name = name] { createFrom(name); });
    auto* open = addCommand(this, "openJob", tr("Open…"), QKeySequence::Open, [this] {
        askWhatToOpen(this, tr("Job file"), [this](const QString& path) { openFile(path); });
    });
    m_list->setSelectionMode(QAbstractItemView::SingleSelection);
    auto* side = frame(
        "list",
        column({frame("toolbar", row({create, button(open), stretch}, 1.2)), m_banners, {m_list, 1}}, 0, 0));
    side->layout()->setContentsMargins(0, 0, 1, 0); // leaves its border uncovered
    side->setFixedWidth(space(37));
    setLayout(row({side, {m_placeholder, 1}}, 0, 0));
    setFocusProxy(m_list);
    m_placeholder->showMessage(
        tr("No jobs yet"), tr("A job reads topics in batches, hands them to a sink, and only then commits."),
        tr("New job"), [this] { createFrom("new-job"); });
    connect(m_list, &OutlineView::selectionUpdated, this, [this] {
        if (const auto node = m_list->currentNode())
            m_panels->setCurrentIndex(*node);
    });
}

void JobsPage::showEvent(QShowEvent*)
{
    if (std::exchange(m_listed, true))
        return;
    for (const auto& file : jobsFolder().entryInfoList(QDir::Files, QDir::Name))
        openFile(file.filePath());
    m_list->selectNode(0);
}

JobPanel* JobsPage::panelAt(int index) const
{
    return static_cast<JobPanel*>(m_panels->widget(index));
}

void JobsPage::openFile(const QString& path)
{
    for (int index = 0; index < m_panels->count(); ++index) {
        if (panelAt(index)->path() == path)
            return void(m_list->selectNode(index));
    }
    if (const auto text = loadText(path.toStdString(), largestJobFile))
        addPanel(path, qt(*text));
    else
        m_banners->announce({Tone::Bad, qt(text.error().message)});
}

void JobsPage::createFrom(const QString& example)
{
    const auto taken = [this](const QString& path) {
        return QFile::exists(path) ||
               std::ranges::any_of(std::views::iota(0, m_panels->count()),
                                   [&](int index) { return panelAt(index)->path() == path; });
    };
    auto path = jobsFolder().filePath(example + ".toml");
    for (int copy = 2; taken(path); ++copy)
        path = jobsFolder().filePath(QString("%1-%2.toml").arg(example).arg(copy));
    addPanel(path, qt(loadText(":/jobs/" + example.toStdString() + ".toml", largestJobFile).value_or("")));
}

void JobsPage::addPanel(const QString& path, const QString& text)
{
    auto* panel = new JobPanel(m_session, path, text);
    const int index = m_panels->addWidget(panel);
    connect(panel, &JobPanel::statusChanged, this, &JobsPage::showList);
    m_placeholder->showContent();
    showList();
    m_list->selectNode(index);
}

void JobsPage::showList()
{
    auto outline = std::make_shared<ListOutline>();
    for (int index = 0; index < m_panels->count(); ++index)
        outline->addRow(index,
                        {{QFileInfo(panelAt(index)->path()).completeBaseName()}, panelAt(index)->status()});
    m_list->setOutline(outline);
}

} // namespace tidemark::ui
