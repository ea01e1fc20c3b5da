#include "ui/records/record_model.h"

#include "core/text/times.h"
#include "core/text/words.h"
#include "ui/common/job.h"

#include <ranges>

namespace tidemark::ui {

RecordModel::RecordModel() : m_records(RecordFeed::tableRows, RecordFeed::tableBytes), m_columns(columns()) {}

std::vector<TableColumn> RecordModel::columns() const
{
    std::vector<TableColumn> columns{{tr("Time"), 29},
                                     {tr("Topic"), 16},
                                     {tr("Partition"), 11, true},
                                     {tr("Offset"), 14, true},
                                     {tr("Key"), 15}};
    for (const auto& field : m_fields)
        columns.push_back({field.startsWith("value.") ? field.mid(6) : field, 16});
    columns.push_back({tr("Value"), 0});
    return columns;
}

Result<> RecordModel::setFields(const QStringList& fields)
{
    QStringList named;
    for (const auto& field : fields)
        named << QString("field%1 = %2").arg(named.size()).arg(field);
    const auto expressions = TRY(Expressions::compile("", named.join(", ").toStdString()));
    const auto replace = [&](const QStringList& list) {
        m_fields = list;
        m_columns = columns();
    };
    if (!m_fields.isEmpty()) {
        beginRemoveColumns({}, FirstFieldColumn, FirstFieldColumn + static_cast<int>(m_fields.size()) - 1);
        replace({});
        endRemoveColumns();
    }
    m_evaluator = Evaluator::create(expressions);
    m_evaluated.reset();
    if (!fields.isEmpty()) {
        beginInsertColumns({}, FirstFieldColumn, FirstFieldColumn + static_cast<int>(fields.size()) - 1);
        replace(fields);
        endInsertColumns();
    }
    return {};
}

void RecordModel::clear()
{
    beginResetModel();
    releaseInBackground(std::make_shared<RecordQueue>(
        std::exchange(m_records, {RecordFeed::tableRows, RecordFeed::tableBytes})));
    m_evicted = m_json = m_notJson = m_problemsIfJson = m_problemsOtherwise = 0;
    endResetModel();
}

void RecordModel::count(const ShownRecord& record, int sign)
{
    m_json += record.isJson ? sign : 0;
    m_notJson += record.notJson ? sign : 0;
    m_problemsIfJson += record.undecoded || record.notJson ? sign : 0;
    m_problemsOtherwise += record.undecoded ? sign : 0;
}

/// Sorting on each partition's running extreme of time cannot reorder the partition itself.
static void interleave(std::vector<SharedRecord>& records, bool newestFirst)
{
    std::map<std::pair<std::string_view, PartitionId>, std::int64_t> latest;
    std::vector<std::pair<std::int64_t, SharedRecord>> keyed;
    keyed.reserve(records.size());
    for (auto& shown : records) {
        const auto& record = shown->kept.record();
        const auto time =
            record.timestamp.value_or(Timestamp()).time_since_epoch().count() * (newestFirst ? -1 : 1);
        auto& key = latest.try_emplace({record.topic, record.partition}, time).first->second;
        keyed.emplace_back(key = std::max(key, time), std::move(shown));
    }
    std::ranges::stable_sort(keyed, {}, [](const auto& entry) { return entry.first; });
    std::ranges::move(keyed | std::views::values, records.begin());
}

void RecordModel::takeFrom(RecordFeed& feed, bool evict)
{
    std::vector<SharedRecord> arrived;
    auto bytes = m_records.bytes();
    feed.drain([&](const SharedRecord& record) {
        if (!evict && (m_records.rows().size() + arrived.size() >= RecordFeed::tableRows ||
                       bytes >= RecordFeed::tableBytes))
            return false;
        bytes += record->memory;
        arrived.push_back(record);
        return true;
    });
    if (arrived.empty())
        return;
    interleave(arrived, feed.query().newestFirst);
    beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(arrived.size()) - 1);
    for (auto& record : arrived) {
        count(*record, 1);
        m_records.push(std::move(record));
    }
    endInsertRows();

    const auto excess = evict ? static_cast<int>(m_records.excess()) : 0;
    if (excess == 0)
        return;
    auto evicted = std::make_shared<std::vector<SharedRecord>>();
    beginRemoveRows({}, 0, excess - 1);
    for (int row = 0; row < excess; ++row)
        count(*evicted->emplace_back(m_records.pop()), -1);
    m_evicted += excess;
    endRemoveRows();
    releaseInBackground(std::move(evicted));
}

void RecordModel::mergeByTime(bool newestFirst)
{
    beginResetModel();
    std::vector<SharedRecord> records;
    while (!m_records.rows().empty())
        records.push_back(m_records.pop());
    interleave(records, newestFirst);
    for (auto& record : records)
        m_records.push(std::move(record));
    endResetModel();
}

int RecordModel::nextProblem(int row) const
{
    for (int step = 1, rows = rowCount(); step <= rows; ++step) {
        if (!problemOf(*recordAt((row + step) % rows)).empty())
            return (row + step) % rows;
    }
    return -1;
}

int RecordModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_records.rows().size());
}

int RecordModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

static TableCell bytesCell(Bytes bytes, bool whole)
{
    if (!bytes || bytes->empty())
        return {bytes ? QObject::tr("(empty)") : QObject::tr("(null)"), Tone::Muted};
    return {qt(printable(whole ? *bytes : cutUtf8(*bytes, 400)))};
}

QVariant RecordModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const auto& column = m_columns[index.column()];
    if (role != Qt::DisplayRole && role != Qt::EditRole && role != Qt::ToolTipRole && role != CellDataRole)
        return role == Qt::TextAlignmentRole ? columnData(column, role) : QVariant();
    return cellData(cell(recordAt(index.row()), index.column(), role == Qt::EditRole), column, role);
}

TableCell RecordModel::cell(const SharedRecord& shown, int column, bool whole) const
{
    const auto& match = shown->kept.match();
    const auto& record = *match.raw;
    switch (column) {
    case TimeColumn: return {record.timestamp ? qt(localTime(*record.timestamp)) : "–", Tone::Muted};
    case TopicColumn: return {qt(record.topic)};
    case PartitionColumn: return TableCell::number(record.partition);
    case OffsetColumn: return TableCell::number(record.offset);
    case KeyColumn: return bytesCell(match.key, whole);
    default: break;
    }
    if (column + 1 < columnCount()) {
        if (std::exchange(m_evaluated, shown).lock() != shown) {
            const auto decoded = match.decoded();
            m_evaluator->load(decoded, match.keyIsJson);
            m_fieldTexts = m_evaluator->fields();
        }
        const auto& text = m_fieldTexts[column - FirstFieldColumn];
        return text ? bytesCell(*text, whole) : TableCell{"–", Tone::Muted};
    }
    auto cell = bytesCell(match.value, whole);
    if (const auto problem = problemOf(*shown); !problem.empty() && !whole)
        cell = {.text = tr("Undecodable:  %1").arg(cell.text),
                .tone = Tone::Bad,
                .strong = true,
                .tip = qt(problem)};
    return cell;
}

QVariant RecordModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && section < columnCount() ? columnData(m_columns[section], role)
                                                                    : QVariant();
}

} // namespace tidemark::ui
