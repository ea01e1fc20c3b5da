#include "ui/shell/workspace.h"

#include "ui/common/widgets.h"
#include "ui/jobs/job_panel.h"
#include "ui/jobs/jobs_page.h"
#include "ui/journal/journal_page.h"
#include "ui/offsets/offsets_page.h"
#include "ui/records/records_actions.h"
#include "ui/records/records_page.h"
#include "ui/session/session.h"
#include "ui/shell/health_list.h"
#include "ui/topics/topics_page.h"

#include <QStackedWidget>

namespace tidemark::ui {

Workspace::Workspace(const Connection& connection, QMenu* connectionMenu)
    : m_session(std::make_unique<Session>(connection)), m_navigation(column({}, 0, 0.3)),
      m_pages(new QStackedWidget)
{
    const auto& profile = connection.profile;
    const auto name = qt(profile.title());
    auto* switcher =
        button("  " + fontMetrics().elidedText(name, Qt::ElideRight, space(16)).replace('&', "&&"),
               "switcher", "switcher");
    switcher->setToolTip(plainTip(name + '\n' + qt(profile.kafka.bootstrap)));
    switcher->setMenu(connectionMenu);
    auto* safety = label(profile.safety == Safety::ReadOnly ? tr("●  Read-only") : tr("●  Production"),
                         profile.safety == Safety::ReadOnly ? Tone::Accent : Tone::Bad);
    safety->setIndent(space(1.3));
    auto* sidebar = frame(
        "sidebar", column({switcher, safety, m_navigation, stretch, new HealthList(*m_session)}, 1.2, 1.2));
    safety->setVisible(profile.safety != Safety::Normal);
    sidebar->setFixedWidth(space(25));
    setLayout(row({sidebar, {m_pages, 1}}, 0, 0));

    auto* offsets = new OffsetsPage(*m_session);
    auto* topics = new TopicsPage(*m_session);
    auto* records = new RecordsPage(*m_session);
    addPage(offsets, "offsets", tr("Offsets"));
    addPage(topics, "topics", tr("Topics"));
    addPage(records, "records", tr("Records"));
    addPage(new JobsPage(*m_session), "jobs", tr("Jobs"));
    addPage(new JournalPage(*m_session), "journal", tr("Journal"));
    connect(offsets, &OffsetsPage::editConnectionRequested, this, &Workspace::editConnectionRequested);
    connect(topics, &TopicsPage::offsetsRequested, this, [=, this](NodeId id) {
        showPage(offsets);
        offsets->showNode(id);
    });
    const auto showRecords = [=, this](const Span& span) {
        showPage(records);
        records->showSpan(span);
    };
    connect(offsets, &OffsetsPage::recordsRequested, this, showRecords);
    connect(topics, &TopicsPage::recordsRequested, this, showRecords);
    showPage(offsets);
}

Workspace::~Workspace()
{
    delete m_pages; // before the session that they use
}

QStringList Workspace::unfinishedWork() const
{
    QStringList sentences;
    for (const auto* panel : findChildren<JobPanel*>())
        sentences << panel->unfinishedWork();
    if (findChild<RecordsActions*>()->exporting())
        sentences << tr("The export will stop, and leave no file.");
    sentences.removeAll({});
    return sentences;
}

void Workspace::addPage(QWidget* page, const char* name, const QString& title)
{
    const int index = m_pages->addWidget(page);
    auto* action = addCommand(this, name, "  " + title, Qt::CTRL | Qt::Key(Qt::Key_1 + index),
                              [this, page] { showPage(page); });
    auto* entry = m_buttons.emplace_back(button(action, "nav"));
    entry->setIcon(icon(name));
    entry->setIconSize(QSize(space(2.2), space(2.2)));
    entry->setCheckable(true);
    m_navigation->addWidget(entry);
}

void Workspace::showPage(QWidget* page)
{
    m_pages->setCurrentWidget(page);
    for (int index = 0; index < m_pages->count(); ++index)
        m_buttons[index]->setChecked(index == m_pages->currentIndex());
    setFocusProxy(page);
    page->setFocus();
}

} // namespace tidemark::ui
