#pragma once

#include "core/model/error.h"

namespace tidemark {

/// A whole number as people and spreadsheets write it: 1234, 1,234, 1 234, 1.234.567 or 1234.0.
/// `noun` names it in an error. With `decimalComma`, 1,000 is as ambiguous as 1.000 always is.
Result<std::int64_t> parseWhole(std::string_view text, std::string_view noun, bool decimalComma = false);
/// The same, refusing what is negative.
Result<std::int64_t> parseCount(std::string_view text, std::string_view noun, bool decimalComma = false);

/// "500", "64kB" or "5MB", in powers of 1,000.
Result<std::int64_t> parseByteSize(std::string_view text);

} // namespace tidemark
