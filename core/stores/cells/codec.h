#pragma once

#include "core/stores/cells/cell.h"
#include "core/stores/store_spec.h"

namespace tidemark {

/// Anything but a plain decimal offset comes back with an error.
Stored decodeCell(const Layout& layout, Cell cell);
std::string encodeOffset(const Layout& layout, Offset next);

} // namespace tidemark
