#pragma once

#include "core/model/offsets.h"

#include <functional>

namespace tidemark {

/// A Redis string, a Redis hash's field, or a ZooKeeper node.
struct Cell {
    std::string key;
    std::string field;
    std::optional<std::string> bytes; ///< Nothing when the cell does not exist.
    std::int32_t version = -1;
    std::string error; ///< Why a cell that exists cannot be read.
    bool hasChildren = false;
};

/// Takes the cells of a scan as they arrive.
using CellSink = std::function<void(std::vector<Cell>)>;
/// Places that a scan could not look into, and why.
using ClosedPlaces = std::vector<std::string>;

/// Replaces a cell's bytes, if it is still as `expected` says.
struct CellSwap {
    Cell expected;
    std::optional<std::string> bytes; ///< Nothing deletes.
};

} // namespace tidemark
