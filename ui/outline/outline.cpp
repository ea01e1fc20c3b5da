#include "ui/outline/outline.h"

#include "core/text/words.h"

namespace tidemark::ui {

void Outline::addNode(NodeId id, int depth)
{
    const auto index = static_cast<int>(m_nodes.size());
    m_nodes.push_back({id, depth});
    m_path.resize(depth);
    m_path.push_back(index);
    for (const int ancestor : m_path)
        m_nodes[ancestor].end = index + 1;
    m_countByDepth.resize(std::max(m_countByDepth.size(), m_path.size()));
    ++m_countByDepth[depth];
}

int Outline::openLevels() const
{
    constexpr int skimmableRows = 24;
    int rows = 0, levels = -1;
    for (const int count : m_countByDepth)
        levels += (rows += count) <= skimmableRows ? 1 : 0;
    return std::max(levels, 0);
}

WordFilter WordFilter::after(std::string_view name) const
{
    auto rest = *this;
    if (!satisfied())
        rest.m_words.removeIf(
            [text = qt(name)](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    return rest;
}

} // namespace tidemark::ui
