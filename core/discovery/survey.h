#pragma once

// Internal to core/discovery.

#include "core/discovery/discovery.h"
#include "core/discovery/guesses.h"
#include "core/stores/cells/cell.h"

#include <unordered_map>

namespace tidemark {

/// A layout that some cells could have.
struct Candidate {
    struct Sighting {
        std::uint32_t cell;
        std::optional<PartitionId> partition;
        Offset number;
    };
    /// One group's numbers for one topic.
    struct Family {
        std::vector<Sighting> sightings;
        int rank = 0;
    };

    int database = 0;
    std::string name; ///< As NameGuess::text.
    ValueGuess value;
    std::set<Wrapper> wrappers;
    std::map<std::pair<std::string, std::string>, Family> families; ///< By group and topic.
};

/// Turns cells into the candidates that they support.
class Survey {
public:
    struct Seen {
        int database = 0;
        std::string name;
        bool hasNumbers = false;
    };

    explicit Survey(NameContext context) : m_context(context) {}

    const TopicFinder& topics() const { return m_context.topics; }
    const NameContext& context() const { return m_context; }
    /// True if the cell could be a real partition's offset.
    bool add(int database, const Cell& cell);
    /// It has seen as much as it can hold.
    bool full() const
    {
        return m_sightings > 2'000'000 || m_cells.size() > 1'000'000 || m_candidates.size() > 60'000;
    }

    const std::unordered_map<std::string, Candidate>& candidates() const { return m_candidates; }
    /// Indexed by Sighting::cell.
    const std::vector<Seen>& cells() const { return m_cells; }

private:
    bool addValue(int database, std::string_view name, Unwrapped value, const ValueGuess& guess);

    NameContext m_context;
    std::unordered_map<std::string, std::shared_ptr<const ValueTemplate>> m_templates;
    std::unordered_map<std::string, Candidate> m_candidates;
    std::vector<Seen> m_cells;
    std::int64_t m_sightings = 0;
};

/// Each fills in the notes and the count of `found`.
Result<> surveyRedis(const StoreSpec& address, Survey& survey, Discovery& found, const Wait& wait,
                     const DiscoveryProgress& progress);
Result<> surveyZooKeeper(const StoreSpec& address, Survey& survey, Discovery& found, const Wait& wait,
                         const DiscoveryProgress& progress);
Result<Discovery> discoverTables(const StoreSpec& address, ClusterView& view);

/// Weighs the candidates against the logs, and keeps the few that explain the cells best.
void chooseLayouts(const StoreSpec& address, const Survey& survey, const WatermarkTable& logs,
                   Discovery& found);

} // namespace tidemark
