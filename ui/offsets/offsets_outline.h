#pragma once

#include "core/health/verdict.h"
#include "ui/outline/outline.h"

namespace tidemark::ui {

struct OffsetsFilter {
    QString words;
    std::string store; ///< A store string; empty for all.
    bool onlyProblems = false;
};

/// Group → topic → partition, over several stores. Totals cover hidden rows too.
class OffsetsOutline final : public Outline {
public:
    enum Column {
        NameColumn,
        StoreColumn,
        StatusColumn,
        OffsetColumn,
        EndColumn,
        LagColumn,
        AgeColumn,
        TrendColumn,
        OwnerColumn
    };
    static std::vector<TableColumn> columns();

    OffsetsOutline(std::vector<SharedSnapshot> snapshots, ByName<std::string> storeNames,
                   const OffsetsFilter& filter, SortOrder order);

    TableCell cell(int node, int column) const override;

    const RowPath& pathOf(int node) const { return m_paths[node]; }

    /// The partitions at and under these nodes, which must be in order.
    std::vector<RowPath> partitionsUnder(const std::vector<int>& nodes) const;
    std::vector<RowPath> partitions() const;

    const ByName<std::string>& storeNames() const { return m_storeNames; }
    const LagTotal& grandTotal() const { return m_grandTotal; }
    std::int64_t groupCount() const { return m_groupCount; }
    std::int64_t shownPartitions() const { return m_shownPartitions; }

    static NodeId idOf(const RowPath& path);

private:
    struct Branch {
        explicit Branch(const RowPath& at) : path(at), verdict(verdictOf(at)) {}
        RowPath path;
        Verdict verdict;
    };

    void addGroup(const Branch& group, const WordFilter& words, bool onlyProblems, SortOrder order);
    void sortBranches(std::vector<Branch>& branches, SortOrder order) const;
    TableCell nameCell(const RowPath& path) const;
    TableCell ownerCell(const RowPath& path) const;

    std::vector<SharedSnapshot> m_snapshots;
    ByName<std::string> m_storeNames;
    std::vector<RowPath> m_paths;

    LagTotal m_grandTotal;
    std::int64_t m_groupCount = 0;
    std::int64_t m_shownPartitions = 0;
    std::int64_t m_largestLag = 1;
};

QString groupTitle(const GroupRows& group);

} // namespace tidemark::ui
