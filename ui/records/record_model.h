#pragma once

#include "core/expr/expression.h"
#include "ui/outline/cell.h"
#include "ui/records/record_feed.h"

#include <QAbstractTableModel>

namespace tidemark::ui {

/// The records on the page. Cell text is made on demand.
class RecordModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column { TimeColumn, TopicColumn, PartitionColumn, OffsetColumn, KeyColumn, FirstFieldColumn };

    RecordModel();

    std::vector<TableColumn> columns() const;
    /// Expressions to show as columns, before the value.
    Result<> setFields(const QStringList& fields);
    const QStringList& fields() const { return m_fields; }

    void clear();
    /// Takes what is waiting. Without `evict`, only what there is room for.
    void takeFrom(RecordFeed& feed, bool evict);
    /// Interleaves the partitions by time, keeping each in its own order.
    void mergeByTime(bool newestFirst);

    const SharedRecord& recordAt(int row) const { return m_records.rows()[row]; }
    std::int64_t evicted() const { return m_evicted; }
    std::string_view problemOf(const ShownRecord& record) const { return record.problem(mostlyJson()); }
    std::int64_t problemCount() const { return mostlyJson() ? m_problemsIfJson : m_problemsOtherwise; }
    /// The next row after `row` that fails to decode, wrapping round; -1 if none does.
    int nextProblem(int row) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    bool mostlyJson() const { return m_json > 0 && m_json >= m_notJson; }
    void count(const ShownRecord& record, int sign);
    TableCell cell(const SharedRecord& shown, int column, bool whole) const;

    RecordQueue m_records;
    std::int64_t m_evicted = 0, m_json = 0, m_notJson = 0, m_problemsIfJson = 0, m_problemsOtherwise = 0;
    QStringList m_fields;
    std::vector<TableColumn> m_columns;
    std::unique_ptr<Evaluator> m_evaluator;
    mutable std::weak_ptr<const ShownRecord> m_evaluated;
    mutable std::vector<std::optional<std::string>> m_fieldTexts;
};

} // namespace tidemark::ui
