#include "core/edit/offsets_file.h"

#include "core/text/escape.h"
#include "core/text/numbers.h"
#include "core/text/words.h"

#include <QRegularExpression>

#include <ranges>

namespace tidemark {
namespace {

struct CsvRow {
    int line = 0;
    QStringList cells; ///< Without the empty cells at its end.
};

struct CsvColumns {
    qsizetype group = -1, topic = -1, partition = -1, offset = -1, store = -1, state = -1;
    qsizetype count = 0;
};

std::vector<CsvRow> splitCsv(const QStringList& lines, QChar separator)
{
    const QRegularExpression cell(
        QString(R"re((?:^|\%1) *(?:"((?:[^"]|"")*+)" *(?=\%1|$)|([^\%1]*)))re").arg(separator));
    std::vector<CsvRow> rows;
    for (int index = 0; index < lines.size(); ++index) {
        // The space gives an empty first cell something to match.
        QStringList cells;
        for (const auto& match : cell.globalMatch(' ' + lines[index]))
            cells << (match.hasCaptured(1) ? match.captured(1).replace("\"\"", "\"") : match.captured(2))
                         .trimmed();
        while (!cells.isEmpty() && cells.last().isEmpty())
            cells.removeLast();
        if (!cells.isEmpty())
            rows.push_back({index + 1, cells});
    }
    return rows;
}

QChar likeliestSeparator(const QStringList& lines)
{
    const auto sample = lines.mid(0, 200);
    return std::ranges::max({QChar('\t'), QChar(';'), QChar('|'), QChar(',')}, {}, [&](QChar separator) {
        return std::ranges::count_if(splitCsv(sample, separator),
                                     [](const CsvRow& row) { return row.cells.size() >= 3; });
    });
}

std::optional<CsvColumns> columnsNamedIn(const CsvRow& row)
{
    static const QRegularExpression punctuation("[^a-z]");
    QStringList names;
    for (const auto& cell : row.cells)
        names << cell.toLower().remove(punctuation);
    const auto find = [&](std::initializer_list<const char*> choices) {
        const auto found =
            std::ranges::find_if(choices, [&](const char* name) { return names.contains(name); });
        return found == choices.end() ? -1 : names.indexOf(*found);
    };
    const CsvColumns columns{find({"group", "groupid", "groupname", "consumergroup"}),
                             find({"topic", "topicname"}),
                             find({"partition", "partitionid"}),
                             find({"newoffset", "after", "offset", "currentoffset", "nextoffset"}),
                             find({"store"}),
                             find({"state"}),
                             names.size()};
    return std::min({columns.topic, columns.partition, columns.offset}) >= 0 ? std::optional(columns)
                                                                             : std::nullopt;
}

/// A broken row must be an error, so only what cannot be one passes for a title.
bool looksLikeTitle(const CsvRow& row)
{
    const auto filled = row.cells.size() - row.cells.count(QString());
    const auto isNumber = [](const QString& cell) { return parseWhole(cell.toStdString(), "").has_value(); };
    return filled == 1 || (filled == 2 && std::ranges::none_of(row.cells, isNumber));
}

Result<OffsetsFile::Line> parseOffsetsRow(const CsvRow& row, const CsvColumns& columns, bool decimalComma)
{
    const auto cell = [&](qsizetype column) { return row.cells.value(column).toStdString(); };
    if (row.cells.size() > columns.count ||
        row.cells.size() <= std::max({columns.topic, columns.partition, columns.offset}))
        return fail(Error::Kind::Usage, "it has {} where {} are expected", counted(row.cells.size(), "value"),
                    columns.count);
    if (!isTopicName(cell(columns.topic)))
        return fail(Error::Kind::Usage, "{} is not a topic's name", inQuotes(cell(columns.topic)));
    const auto partition = TRY(parseCount(cell(columns.partition), "partition", decimalComma));
    if (partition > std::numeric_limits<PartitionId>::max())
        return fail(Error::Kind::Usage, "the partition {} is too large", partition);
    auto group = cell(columns.group);
    // `offsets --format csv` keeps a spreadsheet from taking a name for a formula.
    if (columns.state >= 0 && group.size() > 1 && group[0] == '\'' &&
        std::string_view("=+-@").contains(group[1]))
        group.erase(0, 1);
    return OffsetsFile::Line{row.line,
                             columns.group >= 0 ? std::optional(group) : std::nullopt,
                             {cell(columns.topic), static_cast<PartitionId>(partition)},
                             TRY(parseCount(cell(columns.offset), "offset", decimalComma))};
}

} // namespace

Result<OffsetsFile> parseOffsetsFile(std::string_view text, std::string_view store)
{
    constexpr std::ptrdiff_t mostLines = 2'000'000;
    if (std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')) > mostLines)
        return fail(Error::Kind::Usage, "it is over the limit of {}", counted(mostLines, "line"));
    static const QRegularExpression lineEnd("\r\n|\n|\r");
    const auto lines = qt(text).split(lineEnd);
    const auto separator = likeliestSeparator(lines);
    const auto rows = splitCsv(lines, separator);

    OffsetsFile file;
    const auto top = rows | std::views::take(50);
    const auto header =
        std::ranges::find_if(top, [](const CsvRow& row) { return columnsNamedIn(row).has_value(); });
    const auto first = header != top.end() ? header + 1 : std::ranges::find_if_not(rows, looksLikeTitle);
    if (first == rows.end())
        return fail(Error::Kind::Usage,
                    "it has no rows of topic,partition,offset or group,topic,partition,offset");
    const qsizetype lead = std::ranges::find_if_not(first->cells, &QString::isEmpty) - first->cells.begin();
    const qsizetype topic = first->cells.size() - lead > 3 ? lead + 1 : lead;
    const auto columns =
        header != top.end()
            ? *columnsNamedIn(*header)
            : CsvColumns{topic > lead ? lead : -1, topic, topic + 1, topic + 2, -1, -1, topic + 3};
    for (const auto& row : std::ranges::subrange(rows.begin(), header != top.end() ? header : first)) {
        if (parseOffsetsRow(row, columns, false))
            return fail(Error::Kind::Usage, "line {}: it has offsets above the header", row.line);
        file.notes.push_back(fmt::format("Line {} is taken for a title.", row.line));
    }

    const std::ranges::subrange body(first, rows.end());
    const auto storeOf = [&](const CsvRow& row) { return row.cells.value(columns.store); };
    const bool severalStores =
        std::ranges::any_of(body, [&](const CsvRow& row) { return storeOf(row) != storeOf(*first); });
    if (columns.store >= 0 && !severalStores && storeOf(*first) != qt(store))
        file.notes.push_back(fmt::format("The file's offsets are from another store, {}.",
                                         printable(storeOf(*first).toStdString())));
    std::map<std::pair<std::optional<std::string>, TopicPartition>, std::size_t> seen;
    for (const auto& row : body) {
        if (row.cells.value(columns.state) == "no-commit" || (severalStores && storeOf(row) != qt(store)) ||
            columnsNamedIn(row))
            continue;
        const auto line = parseOffsetsRow(row, columns, separator == ';');
        if (!line)
            return within(fmt::format("line {}", row.line), line.error());
        const auto [earlier, added] = seen.try_emplace({line->group, line->partition}, file.lines.size());
        if (added)
            file.lines.push_back(*line);
        else if (const auto& other = file.lines[earlier->second]; other.offset != line->offset)
            return fail(Error::Kind::Usage, "line {}: line {} gives this partition another offset", row.line,
                        other.number);
    }
    if (file.lines.empty())
        return fail(Error::Kind::Usage, "it has no offsets for the store {}", store);
    return file;
}

std::string formatOffsetsFile(const Plan& plan, bool withGroups)
{
    std::string text;
    for (const auto& row : plan.rows) {
        if (!row.after())
            continue;
        if (withGroups) {
            appendExactCsvCell(text, row.key().group);
            text += ',';
        }
        text += fmt::format("{},{},{}\n", row.key().topic, row.key().partition, *row.after());
    }
    return text;
}

} // namespace tidemark
