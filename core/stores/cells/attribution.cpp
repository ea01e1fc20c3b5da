#include "core/stores/cells/attribution.h"

#include "core/stores/cells/codec.h"
#include "core/text/words.h"

#include <numeric>
#include <ranges>

namespace tidemark {
namespace {

/// A group and a topic.
using Owner = std::pair<std::string_view, std::string_view>;

/// Cells that can be read in the same ways, such as one job's partitions. They are decided together.
struct Family {
    std::string example;
    std::vector<Stored> values;
    std::vector<std::vector<std::optional<PartitionId>>> partitions; ///< By reading, then by value.
};

struct UnplacedRow {
    std::vector<PartitionRow>* rows = nullptr;
    std::optional<PartitionId> partition;
    Stored stored;
};

/// Keeps the items that pass, unless none does.
template <class T>
void prefer(std::vector<T>& items, const auto& passes)
{
    if (std::ranges::any_of(items, passes))
        std::erase_if(items, std::not_fn(passes));
}

std::string describe(const Owner& owner)
{
    return owner.first.empty() ? fmt::format("topic {}", owner.second)
                               : fmt::format("group {} on topic {}", printable(owner.first), owner.second);
}

bool isVacant(const PartitionRow& row)
{
    return !row.partition && row.stored.absent();
}

struct OwnerHash {
    std::size_t operator()(const Owner& owner) const
    {
        return std::hash<std::string_view>()(owner.first) * 31 + std::hash<std::string_view>()(owner.second);
    }
};

class EvidenceAttribution final : public Attribution {
public:
    EvidenceAttribution(const Layout& layout, const Selector& selector, const ClusterFacts& facts)
        : m_layout(layout), m_selector(selector)
    {
        for (const auto& [name, topic] : facts.topics) {
            m_partitionCounts[name] = std::ssize(topic.partitions);
            m_mostLikelyPartition = std::max(m_mostLikelyPartition, 4 * std::ssize(topic.partitions));
        }
    }

    void add(Cell& cell) override
    {
        findReadings(cell);
        if (!m_nameReadings.empty())
            decodeCell(m_layout, cell, [this, &cell](std::span<const ValueEntry> entry, Stored stored) {
                combineReadings(entry, stored);
                if (!m_readings.empty())
                    addOffset(cell, std::move(stored));
            });
    }

    Reading finish(const WatermarkLookup& lookup) override
    {
        std::set<std::string, std::less<>> topics;
        for (const auto& owners : m_contested | std::views::keys) {
            for (const auto& owner : owners)
                topics.emplace(owner.second);
        }
        const auto watermarks = topics.empty() ? WatermarkTable() : lookup(topics);
        for (const auto& [owners, family] : m_contested)
            settleContested(owners, family, watermarks);
        for (const auto& [owners, family] : m_orphaned)
            settleOrphaned(owners, family);
        return assemble();
    }

private:
    void findReadings(const Cell& cell)
    {
        m_nameReadings.clear();
        m_layout.key.match(cell.key, m_layout.constants(), [&](const Names& fromKey) {
            if (cell.field.empty())
                m_nameReadings.push_back(fromKey);
            else
                m_layout.field.match(cell.field, fromKey,
                                     [&](const Names& names) { m_nameReadings.push_back(names); });
        });
    }

    void combineReadings(std::span<const ValueEntry> entry, Stored& stored)
    {
        m_readings.clear();
        for (const auto& fromName : m_nameReadings) {
            for (const auto& fromValue : entry) {
                if (const auto names = fromName.with(fromValue.names))
                    m_readings.push_back(*names);
            }
        }
        if (m_readings.empty() && !m_layout.isList()) {
            m_readings = m_nameReadings;
            stored = misplaced(stored);
        }
        if (m_readings.size() > 1)
            prefer(m_readings, [&](const Names& names) { return m_partitionCounts.contains(names.topic); });
    }

    void addOffset(const Cell& cell, Stored stored)
    {
        const bool topicExists = m_partitionCounts.contains(m_readings.front().topic);
        const bool topicUnread = m_readings.front().topic.empty() && !stored.bytes.empty();
        const bool numberIsId = std::ranges::all_of(
            m_readings, [&](const Names& names) { return names.partition > m_mostLikelyPartition; });
        if (numberIsId && !topicExists)
            m_counters.emplace(keep(m_readings.front().group), keep(m_readings.front().topic));
        if (numberIsId || (!topicExists && !topicUnread && !stored.offset)) {
            if (m_strangers++ == 0)
                m_strangerExample = cell.key;
        } else if (m_readings.size() == 1) {
            emitRow({m_readings[0].group, m_readings[0].topic}, m_readings[0].partition, std::move(stored));
        } else {
            std::vector<Owner> owners;
            owners.reserve(m_readings.size());
            for (const auto& names : m_readings)
                owners.emplace_back(keep(names.group), keep(names.topic));
            auto& family = (topicExists ? m_contested : m_orphaned)[owners];
            if (family.values.empty())
                family = {cell.field.empty() ? cell.key : cell.key + " " + cell.field,
                          {},
                          decltype(family.partitions)(owners.size())};
            family.values.push_back(std::move(stored));
            for (std::size_t reading = 0; reading < owners.size(); ++reading)
                family.partitions[reading].push_back(m_readings[reading].partition);
        }
    }

    bool selected(const Owner& owner) const
    {
        return (owner.first.empty() || m_selector.wantsGroup(owner.first)) &&
               (owner.second.empty() || m_selector.wantsTopic(owner.second));
    }

    static std::vector<std::size_t> allOf(const std::vector<Owner>& owners)
    {
        std::vector<std::size_t> readings(owners.size());
        std::iota(readings.begin(), readings.end(), 0);
        return readings;
    }

    void settleContested(const std::vector<Owner>& owners, const Family& family,
                         const WatermarkTable& watermarks)
    {
        const auto isSelected = [&](std::size_t reading) { return selected(owners[reading]); };
        const auto fitsLog = [&](std::size_t reading, bool checkEnds) {
            const auto& marks = watermarks.find(owners[reading].second)->second;
            for (std::size_t index = 0; index < family.values.size(); ++index) {
                const auto partition = family.partitions[reading][index].value_or(0);
                // An offset before the start is no evidence: retention does that to real jobs.
                if (partition >= std::ssize(marks) ||
                    (checkEnds && marks[partition].end && family.values[index].offset > marks[partition].end))
                    return false;
            }
            return true;
        };
        auto left = allOf(owners);
        if (std::ranges::none_of(left, isSelected))
            return;
        if (!m_selector.groups.empty() && !m_selector.topics.empty())
            prefer(left, isSelected);
        const auto unsettled = left.size();
        prefer(left, [&](std::size_t reading) { return fitsLog(reading, false); });
        prefer(left, [&](std::size_t reading) { return fitsLog(reading, true); });
        prefer(left, isSelected);
        prefer(left, [&](std::size_t reading) {
            return m_partitionCounts.at(owners[reading].second) == std::ssize(family.values);
        });

        std::vector<std::string> kept, dropped;
        for (const auto reading : allOf(owners))
            (std::ranges::count(left, reading) ? kept : dropped).push_back(describe(owners[reading]));
        std::string doubt;
        if (left.size() > 1) {
            doubt = fmt::format("{} is ambiguous: it reads as {}; choose with --group or --topic",
                                inQuotes(family.example), fmt::join(kept, ", or as "));
        } else if (unsettled > 1 &&
                   (!isSelected(left[0]) || std::ranges::count_if(allOf(owners), isSelected) > 1)) {
            m_choices.push_back(fmt::format("{} is read as {}, whose partitions and offsets fit it better "
                                            "than {}. Giving both --group and --topic overrides this.",
                                            inQuotes(family.example), kept[0], fmt::join(dropped, " or ")));
        }
        for (const auto reading : left)
            emitFamily(owners[reading], family, reading, doubt);
    }

    /// No reading names a topic that exists, so the rows carry no lag whichever is shown.
    void settleOrphaned(const std::vector<Owner>& owners, const Family& family)
    {
        auto left = allOf(owners);
        prefer(left, [&](std::size_t reading) { return selected(owners[reading]); });
        prefer(left, [&](std::size_t reading) { return m_groups.contains(owners[reading].first); });
        emitFamily(owners[left.front()], family, left.front(), "");
    }

    void emitFamily(const Owner& owner, const Family& family, std::size_t reading, const std::string& doubt)
    {
        for (std::size_t index = 0; index < family.values.size(); ++index)
            emitRow(owner, family.partitions[reading][index],
                    doubt.empty() ? family.values[index] : Stored{.error = doubt});
    }

    void emitRow(const Owner& owner, std::optional<PartitionId> partition, Stored stored)
    {
        if (!selected(owner))
            return;
        auto found = m_rows.find(owner);
        if (found == m_rows.end()) {
            found = m_rows.try_emplace({keep(owner.first), keep(owner.second)}).first;
            m_groups.insert(found->first.first);
            if (const auto count = m_partitionCounts.find(owner.second); count != m_partitionCounts.end())
                found->second.resize(count->second); // each partition will get a row
        }
        m_unplaced.push_back({&found->second, partition, std::move(stored)});
        if (constexpr std::size_t rowsAtOnce = 256; m_unplaced.size() == rowsAtOnce)
            placeRows();
    }

    /// Rows come in any order, and putting each in its place saves sorting them. Each misses the processor's
    /// cache, and in one loop those waits overlap.
    void placeRows()
    {
        for (const auto& [rows, partition, stored] : m_unplaced) {
            if (partition && *partition < std::ssize(*rows)) {
                __builtin_prefetch(&(*rows)[*partition].partition);
                __builtin_prefetch(&(*rows)[*partition].stored.error);
            }
        }
        for (auto& [rows, partition, stored] : m_unplaced) {
            auto& row = partition && *partition < std::ssize(*rows) && isVacant((*rows)[*partition])
                            ? (*rows)[*partition]
                            : rows->emplace_back();
            row.partition = partition;
            row.stored = std::move(stored);
        }
        m_unplaced.clear();
    }

    /// A view that outlives the cell.
    std::string_view keep(std::string_view name) { return *m_names.emplace(name).first; }

    Reading assemble()
    {
        placeRows();
        for (const auto& owner : m_counters) {
            if (const auto rows = m_rows.extract(owner))
                m_strangers += std::ranges::count_if(rows.mapped(), std::not_fn(isVacant));
        }
        Reading reading;
        const auto keys = m_rows | std::views::keys;
        for (const auto& owner : std::set(keys.begin(), keys.end())) {
            auto& rows = m_rows.at(owner);
            if (reading.groups.empty() || reading.groups.back().name != owner.first)
                reading.groups.push_back({std::string(owner.first)});
            std::erase_if(rows, isVacant);
            // SCAN may return a key twice.
            if (!std::ranges::is_sorted(rows, {}, &PartitionRow::partition))
                std::ranges::stable_sort(rows, {}, &PartitionRow::partition);
            rows.erase(std::ranges::unique(rows, {}, &PartitionRow::partition).begin(), rows.end());
            reading.groups.back().topics.push_back({std::string(owner.second), std::move(rows)});
        }
        constexpr std::size_t mostChoices = 5;
        reading.notes.assign(m_choices.begin(), m_choices.begin() + std::min(mostChoices, m_choices.size()));
        if (m_choices.size() > mostChoices)
            reading.notes.push_back(fmt::format("{} more names were read the same way.",
                                                grouped(m_choices.size() - mostChoices)));
        if (m_strangers > 0) {
            reading.notes.push_back(fmt::format("Left out {} with no offset of any partition, such as {}.",
                                                counted(m_strangers, "matching name"),
                                                inQuotes(m_strangerExample)));
        }
        return reading;
    }

    const Layout& m_layout;
    const Selector& m_selector;
    std::unordered_map<std::string_view, std::ptrdiff_t> m_partitionCounts;
    /// A larger number in a name is an ID, as in user:5012, and all numbers of that name are.
    std::ptrdiff_t m_mostLikelyPartition = 1024;
    std::set<Owner> m_counters;
    std::vector<Names> m_nameReadings, m_readings;
    std::unordered_set<std::string> m_names;
    std::unordered_set<std::string_view> m_groups;
    std::unordered_map<Owner, std::vector<PartitionRow>, OwnerHash> m_rows;
    std::vector<UnplacedRow> m_unplaced;
    std::map<std::vector<Owner>, Family> m_contested, m_orphaned;
    std::vector<std::string> m_choices;
    std::int64_t m_strangers = 0;
    std::string m_strangerExample;
};

} // namespace

std::unique_ptr<Attribution> Attribution::create(const Layout& layout, const Selector& selector,
                                                 const ClusterFacts& facts)
{
    return std::make_unique<EvidenceAttribution>(layout, selector, facts);
}

} // namespace tidemark
