#include "ui/records/records_actions.h"

#include "ui/common/banners.h"
#include "ui/common/files.h"
#include "ui/common/widgets.h"
#include "ui/edit/edit_dialog.h"
#include "ui/records/record_view.h"
#include "ui/records/write_forms.h"
#include "ui/session/session.h"

#include <QApplication>
#include <QClipboard>
#include <QPointer>

namespace tidemark::ui {

RecordsActions::RecordsActions(Session& session, RecordView& view, Banners& banners, QWidget& page)
    : QObject(&page), m_session(session), m_view(view), m_banners(banners), m_page(page)
{
    m_export = addCommand(&m_page, "exportRecords", tr("Export every match…"), Qt::CTRL | Qt::Key_E, [this] {
        askWhereToSave(&m_page, "records",
                       {tr("JSON Lines (*.jsonl)"), tr("CSV (*.csv)"), tr("Values only (*.txt)")},
                       [this](const QString& path) { exportTo(path); });
    });
    m_copyCommand = addCommand(&m_page, "copyTail", tr("Copy as a command"), {}, [this] {
        QApplication::clipboard()->setText(qt(commandFor(m_feed->query(), m_session.profile())));
    });
    m_replay = addCommand(&m_page, "replay", tr("Replay every match…"), {},
                          [this] { askToReplay(m_feed, m_session.connection(), &m_page); });
    m_edit = addCommand(&m_view, "editRecord", tr("Edit and produce…"), {},
                        [this] { askToProduceEdited(m_view.current(), m_session.connection(), &m_page); });
    m_report = addCommand(&m_view, "addToReport", tr("Add to the incident report"), {}, [this] {
        auto& records = m_session.reportRecords();
        const auto record = m_view.current();
        if (std::ranges::none_of(records, [&](const auto& kept) { return kept.get() == &record->kept; }))
            records.emplace_back(record, &record->kept);
        m_banners.announce({Tone::Good, tr("The next report that you save on the Offsets page will hold %1.")
                                            .arg(qt(counted(std::ssize(records), "record")))});
    });
    m_load = addCommand(&m_page, "loadExport", tr("Load an export…"), {}, [this] {
        askWhatToOpen(&m_page, tr("An export in JSON Lines"), [this](const QString& path) {
            askToLoadExport(path, m_feed ? qt(m_feed->query().span.topics.front().topic) : QString(),
                            m_session.connection(), &m_page);
        });
    });
    m_skip = addCommand(&m_view, "skipThrough", tr("Skip through here…"), Qt::CTRL | Qt::Key_K,
                        [this] { skipThroughCurrent(); });
    connect(&view, &RecordView::currentRecordChanged, this, &RecordsActions::updateCommands);
    updateCommands();
}

void RecordsActions::setFeed(std::shared_ptr<const RecordFeed> feed)
{
    m_feed = std::move(feed);
    updateCommands();
}

void RecordsActions::setConsumer(const Span& span)
{
    m_consumer = span.from.kind == Position::Kind::Stored ? span : Span();
}

void RecordsActions::updateCommands()
{
    m_export->setEnabled(m_feed && !exporting());
    m_replay->setEnabled(m_feed != nullptr);
    m_copyCommand->setEnabled(m_feed != nullptr);
    const auto shown = m_view.current();
    constexpr std::int64_t largestEdited = 1 << 20;
    m_edit->setEnabled(shown && shown->kept.record().size() <= largestEdited);
    m_report->setEnabled(shown != nullptr);
    m_skip->setEnabled(shown && topicsOf(m_consumer.topics).contains(shown->kept.record().topic));
}

void RecordsActions::skipThroughCurrent()
{
    const auto shown = m_view.current();
    const auto& record = shown->kept.record();
    EditDialog::launch(
        m_session,
        {.action = ResetRequest{{Strategy::Kind::SkipThrough, fmt::to_string(record.offset), record.offset}},
         .store = m_consumer.store,
         .scopes{{m_consumer.group, {{std::string(record.topic), {record.partition}}}}}},
        &m_page);
}

void RecordsActions::exportTo(const QString& path)
{
    const auto report = [page = QPointer(this)](const QString& text) {
        if (page && page->m_exporting.running())
            page->m_banners.setNotices("export", {{Tone::Accent, text, tr("Cancel"), [page] {
                                                       page->m_exporting.cancel();
                                                       page->m_banners.setNotices("export", {});
                                                       page->updateCommands();
                                                   }}});
    };
    m_exporting.start(
        [feed = m_feed, connection = m_session.connection(), path, report](const std::stop_token& stop) {
            Millis reported{};
            return feed->exportTo(
                path.toStdString(), connection.until(stop), {.onProgress = [&](const ScanProgress& progress) {
                    if (progress.elapsed - reported > 2s) {
                        reported = progress.elapsed;
                        runOnGuiThread(
                            [report, text = tr("Exporting: %1").arg(qt(progress.text()))] { report(text); });
                    }
                }});
        },
        [this, path](const Result<ScanResult>& saved) {
            m_banners.setNotices("export", {});
            updateCommands();
            if (!saved)
                return m_banners.announce({Tone::Bad, sentence(saved.error().message)});
            m_banners.announce(
                {saved->gap ? Tone::Warning : Tone::Good,
                 tr("Saved %1 to %2. %3")
                     .arg(qt(counted(saved->progress.matches, "record")), path, qt(saved->gap.value_or("")))
                     .trimmed()});
        });
    report(tr("Exporting…"));
    updateCommands();
}

} // namespace tidemark::ui
