#pragma once

#include "core/edit/plan.h"
#include "core/edit/request.h"

namespace tidemark {

/// Sets the row's new offset to `wanted`, or to the nearer end of the log, with a note.
void aimAt(PlanRow& row, Offset wanted);

/// Sets the row's new offset as kafka-consumer-groups.sh would. The row needs its watermarks.
/// `found` is the offset at the strategy's time, or the one in its file.
Result<> aim(PlanRow& row, const Strategy& strategy, std::optional<Offset> found);

} // namespace tidemark
