#include "core/stores/cells/codec.h"

#include "core/text/words.h"

#include <limits>

namespace tidemark {

Stored decodeCell(const Layout& layout, Cell cell)
{
    Stored stored{.version = cell.version, .error = std::move(cell.error)};
    if (!cell.bytes)
        return stored;
    stored.bytes = std::move(*cell.bytes);
    stored.replaceable = true;
    const Offset toNext = layout.storesLast ? 1 : 0;
    const auto number = parseNumber<Offset>(stored.bytes);
    if (number && *number >= -toNext && *number <= std::numeric_limits<Offset>::max() - toNext)
        stored.offset = *number + toNext;
    else if (stored.bytes.empty())
        stored.error = "the value is empty";
    else
        stored.error = fmt::format("the value {} is not an offset", inQuotes(stored.bytes));
    return stored;
}

std::string encodeOffset(const Layout& layout, Offset next)
{
    return fmt::to_string(next - (layout.storesLast ? 1 : 0));
}

} // namespace tidemark
