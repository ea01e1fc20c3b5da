#pragma once

#include "core/model/offsets.h"

namespace tidemark {

/// A Redis string, a Redis hash's field, or a ZooKeeper node.
struct Cell {
    std::string key;
    std::string field;
    std::optional<std::string> bytes; ///< Nothing when the cell does not exist.
    std::int32_t version = -1;
    std::string error; ///< Why a cell that exists cannot be read.
};

struct CellScan {
    std::vector<Cell> cells;
    std::vector<std::string> closed; ///< Places that could not be looked into, and why.
};

/// Replaces a cell's bytes, if it is still as `expected` says.
struct CellSwap {
    Cell expected;
    std::optional<std::string> bytes; ///< Nothing deletes.
};

} // namespace tidemark
