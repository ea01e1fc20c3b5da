#pragma once

#include "core/lag/offsets_report.h"
#include "ui/outline/outline.h"

namespace tidemark::ui {

/// Every topic's partitions and watermarks at one moment.
struct TopicsOverview {
    std::shared_ptr<const ClusterFacts> facts;
    WatermarkTable watermarks;
};

/// Topic → partition.
class TopicsOutline final : public Outline {
public:
    enum Column {
        NameColumn,
        HealthColumn,
        PartitionsColumn,
        LeaderColumn,
        ReplicasColumn,
        StartColumn,
        EndColumn,
        SizeColumn,
        ReadersColumn
    };
    static std::vector<TableColumn> columns();

    struct Row {
        std::string_view topic;
        std::optional<PartitionId> partition;
        std::optional<std::int64_t> size; ///< End minus start, summed over the partitions that are known.
        int leaderless = 0;
        int underReplicated = 0;
    };

    TopicsOutline(std::shared_ptr<const TopicsOverview> overview, std::vector<SharedSnapshot> snapshots,
                  const QString& filter, bool withInternal, bool stale, SortOrder order);

    TableCell cell(int node, int column) const override;
    const Row& rowOf(int node) const { return m_rows[node]; }
    /// The groups that have offsets on a topic.
    std::span<const RowPath> readersOf(std::string_view topic) const;

private:
    std::vector<Row> partitionRows(std::string_view topic) const;
    void sort(std::vector<Row>& rows, SortOrder order) const;
    TableCell partitionCell(const Row& row, int column) const;

    std::shared_ptr<const TopicsOverview> m_overview;
    std::vector<SharedSnapshot> m_snapshots;
    std::unordered_map<std::string_view, std::vector<RowPath>> m_readers;
    std::vector<Row> m_rows;
    bool m_stale;
};

} // namespace tidemark::ui
