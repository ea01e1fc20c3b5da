#pragma once

#include "core/stores/cells/cell.h"
#include "core/stores/store_spec.h"

namespace tidemark {

using WatermarkLookup = std::function<WatermarkTable(const std::set<std::string, std::less<>>& topics)>;

/// Decides whose offset each cell is. A name like `a_b_c_0` splits in several ways, so the readings
/// are tested against the cluster; docs/stores.md gives the order. It never guesses between two that
/// fit alike: both become unreadable rows that say so. `lookup` is called only for such names.
Reading attributeCells(std::vector<Cell> cells, const Layout& layout, const Selector& selector,
                       const ClusterFacts& facts, const WatermarkLookup& lookup);

} // namespace tidemark
