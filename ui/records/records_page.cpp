#include "ui/records/records_page.h"

#include "ui/common/banners.h"
#include "ui/common/placeholder.h"
#include "ui/common/widgets.h"
#include "ui/records/query_bar.h"
#include "ui/records/record_detail.h"
#include "ui/records/record_view.h"
#include "ui/records/records_actions.h"
#include "ui/session/session.h"

#include <QMenu>
#include <QProgressBar>

namespace tidemark::ui {

RecordsPage::RecordsPage(Session& session)
    : m_session(session), m_model(new RecordModel), m_view(new RecordView(m_model)),
      m_placeholder(new Placeholder(m_view)), m_banners(new Banners), m_status(label({}, Tone::Muted)),
      m_progress(new QProgressBar), m_actions(new RecordsActions(session, *m_view, *m_banners, *this))
{
    buildCommands();
    auto* more = button(tr("More"), "recordsMore", "menu");
    more->setMenu(new QMenu(more));
    more->menu()->addActions(m_actions->others());
    m_bar = new QueryBar(session, {button(m_read, "primary"), more});
    m_detail = new RecordDetail({m_actions->skip()});
    m_status->setObjectName("recordsStatus");
    m_status->setMinimumWidth(space(4));
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(space(18));
    auto* footer = row({{m_status, 1}, m_progress, button(m_pause), button(m_stop)});
    footer->setContentsMargins(space(1.6), space(0.4), space(1), space(0.4));
    setLayout(column({m_bar,
                      m_banners,
                      {splitter("records", Qt::Vertical, m_placeholder, m_detail, space(30)), 1},
                      frame("footer", footer)},
                     0, 0));
    setFocusProxy(m_bar);
    m_placeholder->showMessage(tr("Choose a topic"), tr("Reading never joins a group, and never commits."));

    m_ticker.setInterval(100ms);
    connect(&m_ticker, &QTimer::timeout, this, &RecordsPage::tick);
    connect(m_bar, &QueryBar::submitted, m_read, &QAction::trigger);
    connect(m_view, &RecordView::currentRecordChanged, this, &RecordsPage::showCurrent);
    connect(m_view, &RecordView::followingChanged, this, [this] {
        m_paused &= !m_view->following();
        showStatus();
    });
    connect(m_detail, &RecordDetail::columnRequested, m_view, &RecordView::addField);
    showCurrent();
    showStatus();
}

RecordsPage::~RecordsPage()
{
    m_stopReading.request_stop();
}

void RecordsPage::buildCommands()
{
    m_read = addCommand(this, "read", tr("Read"), QKeySequence(Qt::Key_F5), [this] { read(false); });
    m_stop = addCommand(this, "stopReading", tr("Stop"), Qt::CTRL | Qt::Key_Period, [this] { stop(); });
    m_nextProblem = addCommand(this, "nextProblem", tr("Go to the next"), QKeySequence(Qt::Key_F8), [this] {
        if (const int row = m_model->nextProblem(m_view->currentIndex().row()); row >= 0)
            m_view->pick(row);
    });
    m_pause = addCommand(this, "pause", tr("Pause"), Qt::CTRL | Qt::Key_P, [this] {
        m_paused = !m_paused && m_view->following();
        m_view->setFollowing(!m_paused);
        tick();
    });
}

void RecordsPage::showSpan(const Span& span)
{
    m_bar->setSpan(span);
    m_actions->setConsumer(span);
    read(false);
}

void RecordsPage::read(bool consented)
{
    const auto query = m_bar->query();
    if (!query)
        return m_banners->announce({Tone::Warning, sentence(split(query.error().message, '\n').front())});
    std::exchange(m_stopReading, {}).request_stop();
    auto former = std::exchange(m_feed, std::make_shared<RecordFeed>(*query));
    m_actions->setFeed(m_feed);
    releaseInBackground(std::move(former));
    m_ending.clear();
    m_filledTable = false;
    m_paused = false;
    m_model->clear();
    m_banners->setNotices("announced", {});
    m_view->setColumnHidden(RecordModel::TopicColumn, query->span.topics.size() == 1);
    m_view->setFollowing(!query->span.until);
    m_placeholder->showMessage(query->span.until ? tr("Reading…") : tr("Waiting for records…"), {});
    m_reading.start([feed = m_feed, connection = m_session.connection().until(m_stopReading.get_token()),
                     consented](const std::stop_token&) { return feed->read(connection, consented); },
                    [this](const RecordFeed::Ending& ending) { finish(ending); });
    m_ticker.start();
    tick();
}

void RecordsPage::stop()
{
    m_stopReading.request_stop();
}

void RecordsPage::finish(const RecordFeed::Ending& ending)
{
    m_ticker.stop();
    m_paused = false;
    m_filledTable = ending.filledTable;
    const auto& query = m_feed->query();
    const bool stopped = m_stopReading.stop_requested(),
               failed = !ending.result && !ending.filledTable && !stopped;
    m_ending = ending.needsConsent  ? tr("Not started")
               : failed             ? tr("Failed")
               : stopped            ? tr("Stopped early")
               : ending.filledTable ? tr("The table is full; export for the rest")
               : ending.result->gap ? tr("Finished, with gaps")
                                    : tr("Finished");
    tick();
    if (query.span.until && !m_view->current())
        m_model->mergeByTime(query.newestFirst);

    if (ending.needsConsent) {
        m_placeholder->showMessage(tr("This reads about %1").arg(qt(byteSize(*m_feed->status().estimate))),
                                   tr("Choose Newest first, a later start, or a bandwidth cap under Options. "
                                      "A search by key looks in the key's likely partitions first."),
                                   tr("Search it all"), [this] { read(true); });
    } else if (failed && m_model->rowCount() == 0) {
        m_placeholder->showMessage(tr("Cannot read the records"), sentence(ending.result.error().message),
                                   tr("Try again"), [this] { read(false); });
    } else if (failed) {
        m_banners->announce({Tone::Bad, sentence(ending.result.error().message)});
    } else if (m_model->rowCount() == 0) {
        const auto records = m_feed->status().progress.records;
        m_placeholder->showMessage(records > 0 ? tr("Nothing matches") : tr("No records"),
                                   stopped       ? tr("The read was stopped early.")
                                   : records > 0 ? tr("Looked at %1.").arg(qt(counted(records, "record")))
                                                 : tr("The range holds none."));
    } else if (const int row = m_model->nextProblem(-1);
               row >= 0 && query.span.from.kind == Position::Kind::Stored && !m_view->current()) {
        m_view->pick(row);
        m_view->setFocus();
    }
}

void RecordsPage::tick()
{
    if (!m_paused)
        m_model->takeFrom(*m_feed, m_view->following());
    if (m_model->rowCount() > 0)
        m_placeholder->showContent();
    m_view->keepUp();
    showStatus();
    showProblems();
}

void RecordsPage::showStatus()
{
    const auto status = m_feed ? m_feed->status() : RecordFeed::Status();
    const bool live = m_reading.running() && !m_feed->query().span.until;
    m_stop->setEnabled(m_reading.running());
    m_pause->setEnabled(live);
    m_pause->setText(!live || (m_view->following() && !m_paused) ? tr("Pause") : tr("Resume"));
    m_progress->setVisible(m_reading.running() && status.progress.total > 0);
    m_progress->setValue(status.progress.total > 0
                             ? static_cast<int>(100 * status.progress.covered / status.progress.total)
                             : 0);
    if (!m_feed)
        return;
    QStringList parts{!live                 ? m_ending
                      : m_view->following() ? tr("Following")
                                            : tr("Paused"),
                      tr("%1 shown").arg(numberText(m_model->rowCount()))};
    if (const auto leftOut = status.leftOut + m_model->evicted(); leftOut > 0 && !m_filledTable)
        parts << tr("%1 left out").arg(numberText(leftOut));
    if (status.waiting > 0 && !m_view->following())
        parts << tr("%1 waiting").arg(numberText(status.waiting));
    if (status.estimate && m_reading.running())
        parts << tr("about %1 in all").arg(qt(byteSize(*status.estimate)));
    auto progress = status.progress;
    progress.total = m_reading.running() ? progress.total : 0;
    parts << qt(progress.text());
    parts.removeAll({});
    m_status->setText(parts.join("  ·  "));
}

void RecordsPage::showProblems()
{
    std::vector<Notice> notices;
    for (const auto& note : m_feed->status().notes)
        notices.push_back({note.gap ? Tone::Warning : Tone::Accent, qt(note.text)});
    if (m_model->problemCount() > 0) {
        const auto count = m_reading.running() && m_model->problemCount() > 1
                               ? tr("Several records")
                               : qt(counted(m_model->problemCount(), "record"));
        notices.push_back({Tone::Bad, tr("%1 in the table cannot be decoded.").arg(count),
                           m_nextProblem->text(), [this] { m_nextProblem->trigger(); }});
    }
    m_banners->setNotices("read", std::move(notices));
}

void RecordsPage::showCurrent()
{
    const auto record = m_view->current();
    m_detail->setVisible(record != nullptr);
    m_detail->showRecord(record, record ? m_model->problemOf(*record) : "");
}

} // namespace tidemark::ui
