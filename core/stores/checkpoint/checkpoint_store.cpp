#include "core/stores/checkpoint/checkpoint_store.h"

#include "core/expr/json_text.h"
#include "core/stores/cells/codec.h"
#include "core/text/output.h"
#include "core/text/words.h"

#include <QDir>

namespace tidemark {
namespace {

constexpr std::int64_t largestLog = 16 << 20, mostSources = 1000;

std::unexpected<Error> tooManySources()
{
    return fail(Error::Kind::Failed, "it has over {}", counted(mostSources, "source"));
}

/// The greatest number among a folder's names; the others are checksums and unfinished files.
Result<std::optional<std::int64_t>> lastNumberIn(const std::string& folder)
{
    const QDir directory(qt(folder));
    if (directory.exists() && !directory.isReadable())
        return fail(Error::Kind::Denied, "cannot list {}", printable(folder));
    std::optional<std::int64_t> last;
    for (const auto& name : directory.entryList(QDir::AllEntries, QDir::Unsorted))
        last = std::max(last, parseNumber<std::int64_t>(name.toStdString()));
    return last;
}

/// The lines of a log file after its first `skipped`, of which the very first is its version.
Result<std::vector<std::string>> linesOf(const std::string& path, std::size_t skipped)
{
    const auto text = TRY(loadText(path, largestLog));
    if (std::ranges::count(text, '\n') > mostSources + 2)
        return tooManySources();
    const auto lines = split(trimmed(text), '\n');
    // A source's own file starts with a zero byte.
    if (lines.empty() || (lines[0] != "v1" && lines[0] != std::string_view("\0v1", 3)))
        return fail(Error::Kind::Failed, "{} is not in version 1 of Spark's offset log", printable(path));
    if (lines.size() <= skipped)
        return fail(Error::Kind::Failed, "{} is cut short", printable(path));
    return std::vector<std::string>(lines.begin() + skipped, lines.end());
}

/// One line for each source.
Result<std::vector<std::string>> positionsIn(const std::string& folder)
{
    if (!QDir(qt(folder + "/offsets")).exists())
        return fail(Error::Kind::Failed, "{}",
                    QDir(qt(folder)).exists() ? "it has no offsets folder, so it is not a query's checkpoint"
                                              : "there is no such folder");
    if (const auto batch = TRY(lastNumberIn(folder + "/commits")))
        return linesOf(fmt::format("{}/offsets/{}", folder, *batch), 2);
    if (TRY(lastNumberIn(folder + "/offsets")) > 0)
        return fail(Error::Kind::Failed,
                    "it has later batches and no commits, so where the query resumes is unknown");
    // The first batch has not finished, and would start again where each source began.
    std::vector<std::string> lines;
    const auto last = TRY(lastNumberIn(folder + "/sources")).value_or(-1);
    if (last >= mostSources)
        return tooManySources();
    for (std::int64_t source = 0; source <= last; ++source) {
        const auto path = fmt::format("{}/sources/{}/0", folder, source);
        lines.push_back(QFile::exists(qt(path)) ? TRY(linesOf(path, 1)).front() : "-");
    }
    return lines;
}

Result<std::map<OffsetKey, Stored>> offsetsIn(const StoreSpec& spec)
{
    static const auto kafkaSource = *ValueTemplate::parse(R"({"{topic}":{"{partition}":{offset},...},...})");
    const auto lines = positionsIn(spec.path);
    if (!lines)
        return within(spec.place(), lines.error());
    if (spec.source >= std::ssize(*lines))
        return fail(Error::Kind::Usage, "{}: the query has {}, numbered from 0", spec.place(),
                    counted(std::ssize(*lines), "source"));
    std::map<OffsetKey, Stored> offsets;
    for (int source = -1; const auto& line : *lines) {
        std::vector<ValueEntry> entries;
        if (++source; spec.source.value_or(source) != source)
            continue;
        if (line.starts_with('{') && !jsonProblem(line).empty())
            return fail(Error::Kind::Failed, "{}: the position of source {} is {}", spec.place(), source,
                        jsonProblem(line));
        if (!kafkaSource->read(line, entries)) // another kind of source
            continue;
        for (const auto& [names, item] : entries) {
            const OffsetKey key{spec.layout.group, std::string(names.topic), *names.partition};
            Stored stored{.bytes = std::string(names.offset)};
            decodeOffset(spec.layout, names.offset, stored);
            if (spec.admit(key) && !offsets.try_emplace(key, stored).second)
                offsets[key] = {
                    .error = fmt::format("source {} and an earlier one both read it; choose with source=N",
                                         source)};
        }
    }
    return offsets;
}

} // namespace

Result<Reading> CheckpointStore::read(const Selector& selector, ClusterView&)
{
    return readingOf(TRY(offsetsIn(spec())), selector);
}

Result<std::vector<Stored>> CheckpointStore::fetch(std::span<const OffsetKey> keys, ClusterView&)
{
    for (const auto& key : keys)
        TRY(spec().admit(key));
    return storedAt(TRY(offsetsIn(spec())), keys);
}

std::vector<WriteResult> CheckpointStore::write(std::span<const Change> changes, ClusterView&)
{
    return {changes.size(), {Outcome::Refused, spec().requireWritable().error().message, true}};
}

} // namespace tidemark
