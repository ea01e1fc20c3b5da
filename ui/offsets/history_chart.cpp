#include "ui/offsets/history_chart.h"

#include "ui/common/time_chart.h"
#include "ui/common/widgets.h"
#include "ui/offsets/offsets_outline.h"

#include <QGridLayout>

namespace tidemark::ui {

HistoryChart::HistoryChart()
    : m_measure(comboBox("chartMeasure", {tr("Lag"), tr("Rates")})), m_chart(new TimeChart("historyChart"))
{
    m_measure->setAccessibleName(tr("What the chart shows"));
    m_measure->setProperty("role", "quiet");
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(0, space(1.2), space(1), space(0.8));
    layout->addWidget(m_chart, 0, 0);
    layout->addWidget(m_measure, 0, 0, Qt::AlignTop | Qt::AlignRight);
    m_measure->raise();
    connect(m_measure, &QComboBox::currentIndexChanged, this, &HistoryChart::draw);
}

void HistoryChart::showRow(const RowPath& path, const std::string& clusterId)
{
    const auto row = OffsetsOutline::idOf(path);
    if (std::exchange(m_row, row) != row) {
        m_story = {};
        m_chart->showAll();
        draw();
    } else if (m_readAt == path.snapshot->readAt || m_loading.running()) {
        return;
    }
    m_readAt = path.snapshot->readAt;
    m_loading.start([path, keep = path.snapshot->shared_from_this(),
                     clusterId](const std::stop_token&) { return GroupStory::load(path, clusterId); },
                    [this](Result<GroupStory> story) {
                        m_story = std::move(story).value_or(
                            GroupStory()); // the page's banner says why there is no history
                        draw();
                    });
}

void HistoryChart::draw()
{
    std::vector<TimeChart::Mark> marks;
    marks.reserve(m_story.edits.size());
    for (const auto& edit : m_story.edits)
        marks.push_back({edit.at, tr("Edit %1").arg(edit.id), qt(edit.action)});
    const auto& chart = m_story.chart;
    const auto whole = m_story.ofWholeTopic ? tr(" (whole topic)") : QString();
    if (m_measure->currentIndex() == 0)
        m_chart->setLines({{tr("Offsets behind") + whole, Tone::Accent, chart.lag}}, marks);
    else
        m_chart->setLines({{tr("Read per second"), Tone::Good, chart.consumed},
                           {tr("Arriving") + whole, Tone::Accent, chart.produced}},
                          marks);
}

} // namespace tidemark::ui
