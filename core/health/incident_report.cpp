#include "core/health/incident_report.h"

#include "core/health/group_story.h"
#include "core/health/verdict.h"
#include "core/text/times.h"
#include "core/text/words.h"

#include <cmath>
#include <ranges>

namespace tidemark {
namespace {

constexpr std::string_view reportHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --muted: #6b7686; --line: #8884; --accent: #2f86cc; --mark: #c98a12 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0 } h2 { margin-top: 2rem; font-size: 1.1rem } small, th { color: var(--muted) }
table { border-collapse: collapse; width: 100% } th { font-weight: normal }
th, td { text-align: left; padding: .3rem .6rem; border-bottom: 1px solid var(--line); font-variant-numeric: tabular-nums }
pre { white-space: pre-wrap; overflow-wrap: anywhere; border: 1px solid var(--line); border-radius: 6px; padding: .6rem }
svg { width: 100% } svg text { fill: var(--muted); font-size: 12px }
</style>
)";

std::string html(std::string_view text)
{
    return qt(printable(text)).toHtmlEscaped().toStdString();
}

std::string htmlRow(std::string_view tag, const std::vector<std::string>& cells)
{
    std::string row = "<tr>";
    for (const auto& cell : cells)
        row += fmt::format("<{0}>{1}</{0}>", tag, html(cell));
    return row + "</tr>\n";
}

std::string chartSvg(const GroupStory& story)
{
    const auto& all = story.chart.lag;
    if (all.size() < 2)
        return "<p>There is no history yet.</p>\n";
    constexpr int left = 90, width = 880, top = 10, height = 180;
    const auto last = all.back().at, first = std::min(std::max(all.front().at, last - 24h), last - 1s);
    const auto points = thinned(all, first, last, width / 2);
    const double peak = std::max(1.0, std::ranges::max(points, {}, &Point::value).value.value_or(0));
    const auto xOf = [&](Timestamp time) {
        return left + width * std::max(0.0, 1.0 * (time - first) / (last - first));
    };
    std::string path;
    for (bool drawing = false; const auto& [at, value] : points) {
        if (value)
            path += fmt::format("{}{:.1f} {:.1f}h0", drawing ? 'L' : 'M', xOf(at),
                                top + height * (1 - *value / peak));
        drawing = value.has_value();
    }
    auto svg = fmt::format(
        R"svg(<svg viewBox="0 0 980 215" role="img" aria-label="Lag over time"><path d="M{0} {1}h{2}M{0} {3}h{2}" stroke="var(--line)"/>)svg"
        R"svg(<text x="{4}" y="14" text-anchor="end">{5}</text><text x="{4}" y="{3}" text-anchor="end">0</text><text x="{0}" y="210">{6}</text>)svg"
        R"svg(<text x="970" y="210" text-anchor="end">{7}</text><path d="{8}" fill="none" stroke="var(--accent)" stroke-width="2" stroke-linecap="round"/>)svg",
        left, top, width, top + height, left - 8, grouped(std::llround(peak)), utcTime(first), utcTime(last),
        path);
    for (const auto& edit :
         story.edits | std::views::filter([&](const JournalEntry& entry) { return entry.at >= first; })) {
        svg += fmt::format(
            R"svg(<path d="M{:.1f} {}v{}" stroke="var(--mark)" stroke-dasharray="4"><title>Edit {}: {}</title></path>)svg",
            xOf(std::min(edit.at, last)), top, height, edit.id, html(edit.action));
    }
    return svg + "</svg>\n";
}

std::string offsetsTable(const RowPath& group)
{
    const auto number = [](std::optional<std::int64_t> value) { return value ? grouped(*value) : "–"; };
    auto table = "<table>" + htmlRow("th", {"Topic", "Partition", "Status", "Offset", "Start", "End", "Lag",
                                            "Oldest unread", "Owner"});
    for (const auto& topic : group.group->topics) {
        for (const auto& row : topic.partitions) {
            const RowPath path{group.snapshot, group.group, &topic, &row};
            const auto& health = path.health();
            table += htmlRow("td",
                             {topic.name, number(row.partition),
                              std::string(row.state == State::Ok ? nameOf(health.status) : nameOf(row.state)),
                              number(row.stored.offset), number(row.start), number(row.end),
                              number(lagOf(row)), health.age > 0ms ? spoken(*health.age) : "–",
                              path.owner() ? path.owner()->clientId : ""});
        }
    }
    return table + "</table>\n";
}

std::string recordSection(const KeptMatch& kept)
{
    constexpr std::size_t mostBytes = 64 * 1024;
    const auto& match = kept.match();
    const auto& record = kept.record();
    const auto value = match.value.value_or("(null)");
    // Headers are left out: that is where tokens travel.
    return fmt::format("<p><b>{}:{} at offset {}</b> <small>{} · key {} · {} {}</small></p><pre>{}{}</pre>\n",
                       html(record.topic), record.partition, grouped(record.offset),
                       record.timestamp ? utcTime(*record.timestamp) : "no time",
                       html(cutUtf8(match.key.value_or("(null)"), 500)),
                       counted(std::ssize(record.headers), "header"), html(match.valueError),
                       html(cutUtf8(value, mostBytes)), value.size() > mostBytes ? "…" : "");
}

} // namespace

Result<std::string> incidentReport(const RowPath& group, const Profile& profile,
                                   std::span<const std::shared_ptr<const KeptMatch>> records)
{
    const auto story = TRY(GroupStory::load(group, profile.clusterId));
    const auto verdict = verdictOf(group);
    const auto name = html(group.group->name.empty() ? "The job with no group" : group.group->name);
    auto page = fmt::format("{0}<title>{1}</title>\n<h1>{1}</h1><small>{2} · {3} · read at "
                            "{4}{5}</small>\n<p><b>{6}</b>. {7} {8}.</p>\n",
                            reportHead, name, html(profile.title()), html(group.snapshot->store.place()),
                            utcTime(group.snapshot->readAt),
                            group.group->stale ? ", or earlier: these values are stale" : "",
                            nameOf(verdict.status), html(verdict.why()), explain(verdict.total));
    page += "<h2>Lag</h2>\n" + chartSvg(story) + "<h2>Offsets</h2>\n" + offsetsTable(group);
    if (!records.empty())
        page += "<h2>Records</h2>\n";
    for (const auto& record : records)
        page += recordSection(*record);
    page += "<h2>Edits</h2>\n";
    if (story.edits.empty())
        return page + "<p>The journal has none for this group.</p>\n";
    page += "<table>" + htmlRow("th", {"Edit", "When", "Who", "Action", "Status", "Reason"});
    for (const auto& edit : story.edits)
        page += htmlRow("td", {fmt::to_string(edit.id), utcTime(edit.at), edit.who, edit.action,
                               std::string(nameOf(edit.status)), edit.reason});
    return page + "</table>\n";
}

} // namespace tidemark
