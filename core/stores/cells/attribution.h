#pragma once

#include "core/stores/cells/cell.h"
#include "core/stores/store_spec.h"

#include <memory>

namespace tidemark {

using WatermarkLookup = std::function<WatermarkTable(const std::set<std::string, std::less<>>& topics)>;

/// Decides whose offset each cell is. A name like `a_b_c_0` splits in several ways, so the readings
/// are tested against the cluster; docs/stores.md gives the order. It never guesses between two that
/// fit alike: both become unreadable rows that say so.
class Attribution {
public:
    /// The arguments must outlive it.
    static std::unique_ptr<Attribution> create(const Layout& layout, const Selector& selector,
                                               const ClusterFacts& facts);
    virtual ~Attribution() = default;

    /// Takes the cell's value.
    virtual void add(Cell& cell) = 0;
    /// `lookup` is called only for names that have several readings.
    virtual Reading finish(const WatermarkLookup& lookup) = 0;
};

} // namespace tidemark
