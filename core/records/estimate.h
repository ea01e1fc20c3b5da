#pragma once

#include "core/records/read_plan.h"

namespace tidemark {

/// About how many bytes the plan's records come to, unpacked, from a sample of them.
Result<std::int64_t> estimateBytes(const ReadPlan& plan, const Connection& connection);

} // namespace tidemark
