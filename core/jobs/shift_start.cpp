// How a shift finds its place: stored offsets, what the sink already holds, and what the log has lost.

#include "core/jobs/shift.h"
#include "core/records/shares.h"
#include "core/text/words.h"

#include <ranges>

namespace tidemark {

Result<std::unique_ptr<Shift>> Shift::start(JobContext& context,
                                            const std::vector<TopicPartition>& partitions)
{
    context.sink.clear();
    auto shift = std::make_unique<Shift>(context);
    TRY(shift->open(partitions));
    return shift;
}

Result<Offset> Shift::resumePoint(const TopicPartition& partition, Offset stored, const Watermarks& log,
                                  const Sink::Published* published)
{
    const auto name = describe(m_context.ledger.keyOf(partition));
    const auto& note = m_context.options.onNote;
    if (published && stored == published->from) {
        note({fmt::format(
            "{}: offsets {} to {} are already in the folder. To write them again, use a new folder.", name,
            stored, published->until)});
        stored = published->until;
    } else if (published && stored < published->until) {
        return fail(Error::Kind::Refused,
                    "{} is at {}, but the folder holds its records up to {}. After a backward reset, a job "
                    "needs a new folder",
                    name, stored, published->until);
    }
    if (stored >= log.start && stored <= log.end)
        return stored;

    const auto loss =
        stored < log.start
            ? fmt::format("retention removed {} of {} before they were read ({} to {})",
                          counted(*log.start - stored, "offset"), name, stored, *log.start - 1)
            : fmt::format("{} is at {}, past the log's end at {}; the topic may have been re-created", name,
                          stored, *log.end);
    if (m_context.job.onLoss == JobSpec::OnLoss::Stop)
        return fail(Error::Kind::Refused, "Data loss: {}. Reset the offset, or set --on-data-loss", loss);
    const auto resumed =
        m_context.job.onLoss == JobSpec::OnLoss::Earliest ? *log.start : log.stable.value_or(*log.end);
    note({fmt::format("Data loss: {}. Going on from {}.", loss, resumed), true});
    return resumed;
}

Result<> Shift::open(const std::vector<TopicPartition>& partitions)
{
    auto& [job, options, filter, bounds, ledger, sink, batches, written, ours] = m_context;
    const auto& connection = ledger.connection();
    // In this order: a batch that the sink holds can be at most one ahead of offsets read after it.
    const auto published = TRY(sink.recover(partitions));
    const auto stored = TRY(ledger.fetch(partitions));
    auto view = connection.view();
    const auto facts = TRY(view.facts());
    const auto topics = partitions | std::views::transform(&TopicPartition::topic);
    const auto watermarks = kafka::watermarks(view, {topics.begin(), topics.end()}, true);

    std::vector<Change> changes;
    std::vector<Range> ranges;
    for (std::size_t index = 0; index < partitions.size(); ++index) {
        const auto& partition = partitions[index];
        const auto key = ledger.keyOf(partition);
        const auto* marks = findMarks(watermarks, partition.topic, partition.partition);
        if (!marks)
            return fail(Error::Kind::Refused, "The cluster no longer has {}:{}", partition.topic,
                        partition.partition);
        const auto& log = *marks;
        if (!log.end)
            return fail(Error::Kind::Unreachable, "Cannot read {}:{}: {}", partition.topic,
                        partition.partition, log.error);
        const auto offset = stored[index].offset;
        if (ours.contains(partition) && !offset)
            return fail(Error::Kind::Refused, "The offset of {} has vanished", describe(key));
        if (ours.contains(partition) && !job.subscribe && !ours[partition].contains(*offset))
            return fail(Error::Kind::Moved, "{} is now at {}", describe(key), *offset);

        // A partition that was added during the run holds nothing that `start` meant to pass over.
        const auto first =
            bounds.start.contains(partition) ? std::max(bounds.start.at(partition), *log.start) : *log.start;
        const auto held = published.find(partition);
        const auto from = TRY(resumePoint(partition, offset.value_or(first), log,
                                          held == published.end() ? nullptr : &held->second));
        if (from != offset)
            changes.push_back({key, stored[index], from});
        const auto until =
            !job.until ? std::nullopt
                       : std::optional(bounds.until.contains(partition) ? bounds.until.at(partition) : from);
        m_tracks[partition] = {from, from, log.end, from >= log.stable, until && from >= until};
        // Shared out by backlog; a job that follows the log then goes on past it.
        if (!until || from < until)
            ranges.push_back({partition, from, until.value_or(std::max(*log.end, from + 1))});
    }
    for (const auto& change : changes) {
        if (const auto known = ours.find({change.key.topic, change.key.partition}); known != ours.end())
            known->second.insert(*change.offset);
    }
    auto shares = shareOut(ranges, false, isFar(*facts));
    for (auto& range : shares | std::views::join)
        range.until = job.until ? range.until : std::nullopt;
    using Pace = kafka::ReaderOptions::Pace;
    const kafka::ReaderOptions reading{.pace = job.until ? Pace::Bulk : Pace::Follow,
                                       .headers = sink.needsHeaders() || filter.needsHeaders() ||
                                                  !job.deadLetter.empty(),
                                       .timeout = connection.wait.timeout,
                                       .slowly = true};
    m_intake = std::make_unique<Intake>(filter, connection.cluster->settings(), reading, std::move(shares));
    // Before any batch, or a crash under `latest` would lose what arrived meanwhile.
    TRY(ledger.commit(changes));
    for (const auto& [partition, track] : m_tracks)
        ours[partition] = {track.committed};
    return {};
}

} // namespace tidemark
