#include "ui/jobs/job_monitor.h"

#include "core/text/times.h"
#include "ui/common/placeholder.h"
#include "ui/common/time_chart.h"
#include "ui/common/widgets.h"
#include "ui/outline/list_outline.h"
#include "ui/outline/outline_view.h"

#include <QPlainTextEdit>

#include <ranges>

namespace tidemark::ui {

JobMonitor::JobMonitor()
    : m_table(new OutlineView("batchesTable", {{tr("Batch"), 9, true},
                                               {tr("Committed"), 29},
                                               {tr("Read"), 11, true},
                                               {tr("To the sink"), 13, true},
                                               {tr("Dead"), 9, true},
                                               {tr("Took"), 10, true},
                                               {tr("Ranges"), 0}})),
      m_placeholder(new Placeholder(m_table)), m_throughput(new TimeChart("throughputChart")),
      m_lag(new TimeChart("jobLagChart")), m_output(textPane("jobOutput"))
{
    m_output->setMaximumBlockCount(500);
    m_output->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_output->setPlaceholderText(tr("A preview, and the latest of what a stdout sink prints, appear here."));
    addTab(m_placeholder, tr("Batches"));
    addTab(frame("empty", row({{m_throughput, 1}, {m_lag, 1}}, 1.2, 2)), tr("Charts"));
    addTab(m_output, tr("Output"));
    clear();
}

void JobMonitor::clear()
{
    m_batches.clear();
    m_began = wallClock();
    m_output->clear();
    m_placeholder->showMessage(tr("No batches yet"), tr("Each batch is listed once it is committed."));
    m_throughput->setLines({{tr("Records per second")}});
    m_lag->setLines({{tr("Lag")}});
}

void JobMonitor::showOutput(const QString& text)
{
    m_output->setPlainText(text);
    setCurrentWidget(m_output);
}

void JobMonitor::add(const JobRun::Reports& reports)
{
    for (const auto line : split(trimmed(reports.output), '\n'))
        m_output->appendPlainText(qt(printable(cutUtf8(line, 1000))));
    if (reports.batches.empty())
        return;
    m_batches.insert(m_batches.end(), reports.batches.begin(), reports.batches.end());
    for (; m_batches.size() > mostBatchesShown; m_batches.pop_front())
        m_began = m_batches.front().at;

    auto outline = std::make_shared<ListOutline>();
    for (const auto& batch : m_batches | std::views::reverse) {
        outline->addRow(batch.number,
                        {TableCell::number(batch.number),
                         {qt(localTime(batch.at)), Tone::Muted},
                         TableCell::number(batch.records),
                         TableCell::number(batch.written),
                         {numberText(batch.deadLetters), batch.deadLetters > 0 ? Tone::Bad : Tone::Muted},
                         {qt(spoken(batch.took))},
                         {qt(rangesText(batch.ranges))}});
    }
    m_table->setOutline(outline);
    m_placeholder->showContent();

    Series read, written, lag;
    // Rates are over a second at least: one quick batch says nothing of the pace.
    auto before = m_began;
    auto oldest = m_batches.begin();
    double records = 0, toSink = 0;
    for (const auto& batch : m_batches) {
        records += static_cast<double>(batch.records);
        toSink += static_cast<double>(batch.written);
        for (; oldest->at <= batch.at - 1s; ++oldest) {
            records -= static_cast<double>(oldest->records);
            toSink -= static_cast<double>(oldest->written);
            before = oldest->at;
        }
        const double seconds = std::max<Millis>(batch.at - before, 1s) / 1.0s;
        read.push_back({batch.at, records / seconds});
        written.push_back({batch.at, toSink / seconds});
        lag.push_back({batch.at, batch.lag});
    }
    m_throughput->setLines(
        {{tr("Read per second"), Tone::Accent, read}, {tr("To the sink"), Tone::Good, written}});
    m_lag->setLines({{tr("Lag"), Tone::Accent, lag}});
}

} // namespace tidemark::ui
