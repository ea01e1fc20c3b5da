#include "core/history/chart.h"

namespace tidemark {

Chart chartOf(std::span<const LagTotalAt> totals)
{
    Chart chart;
    std::vector<LagTotalAt> run; // since the last gap
    for (const auto& total : totals) {
        // A sum over other topics than before is another line.
        if (!run.empty() && (run.back().stretch != total.stretch || run.back().series != total.series)) {
            for (auto* line : {&chart.lag, &chart.consumed, &chart.produced})
                line->push_back({run.back().at + 1ms});
            run.clear();
        }
        if (total.series == 0)
            continue;
        chart.lag.push_back({total.at, static_cast<double>(total.lag)});
        if (!run.empty()) {
            // Over half a minute, so that the rates do not jump with each commit.
            const auto& from =
                *std::min(std::ranges::lower_bound(run, total.at - 30s, {}, &LagTotalAt::at), run.end() - 1);
            const auto rate = [&](std::int64_t count) {
                return count < 0 ? std::nullopt
                                 : std::optional(static_cast<double>(count) / ((total.at - from.at) / 1.0s));
            };
            chart.consumed.push_back({total.at, rate(total.position - from.position)});
            chart.produced.push_back({total.at, rate(total.position + total.lag - from.position - from.lag)});
        }
        run.push_back(total);
    }
    return chart;
}

} // namespace tidemark
