#pragma once

#include "ui/outline/cell.h"

#include <QHash>

#include <vector>

namespace tidemark::ui {

using NodeId = std::size_t;

struct SortOrder {
    int column = 0;
    bool descending = false;
};

/// A filtered and sorted tree, flat and in display order. It is built off the GUI thread and never
/// changed, so showing it costs one pass over its nodes.
class Outline {
public:
    struct Node {
        NodeId id = 0; ///< The same from one refresh to the next.
        int depth = 0;
        int end = 0; ///< One past the node's last descendant.
    };

    virtual ~Outline() = default;
    virtual TableCell cell(int node, int column) const = 0;

    const std::vector<Node>& nodes() const { return m_nodes; }
    bool hasChildren(int node) const { return m_nodes[node].end > node + 1; }
    bool isTree() const { return m_countByDepth.size() > 1; }
    /// How many levels start out open: as many as make a list that can still be skimmed.
    int openLevels() const;

    static NodeId childId(NodeId parent, std::string_view name)
    {
        return qHashBits(name.data(), name.size(), parent + 1);
    }
    static NodeId childId(NodeId parent, int number) { return qHashBits(&number, sizeof number, parent + 2); }

protected:
    /// Nodes are added parents first.
    void addNode(NodeId id, int depth);

private:
    std::vector<Node> m_nodes;
    std::vector<int> m_path;
    std::vector<int> m_countByDepth;
};

/// The words of a filter, each of which must appear somewhere in a row's names.
class WordFilter {
public:
    explicit WordFilter(const QString& text) : m_words(text.split(' ', Qt::SkipEmptyParts)) {}

    /// The words that `name` does not supply.
    WordFilter after(std::string_view name) const;
    bool satisfied() const { return m_words.isEmpty(); }

private:
    QStringList m_words;
};

/// Sorts by a key that may be unknown. Unknown goes last either way, and ties keep their order.
template <class T>
void sortRows(std::vector<T>& rows, bool descending, const auto& keyOf)
{
    const auto precedes = [&](const T& left, const T& right) {
        const auto first = keyOf(left), second = keyOf(right);
        if (!first || !second)
            return first && !second;
        return descending ? *second < *first : *first < *second;
    };
    if (!std::ranges::is_sorted(rows, precedes))
        std::ranges::stable_sort(rows, precedes);
}

} // namespace tidemark::ui
