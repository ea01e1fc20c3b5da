#pragma once

#include "core/edit/plan.h"
#include "core/settings/connection.h"
#include "core/stores/offset_store.h"

namespace tidemark {

/// A sentence naming the members that block the plan; empty when there are none. A job that keeps
/// its offsets elsewhere still blocks through a Kafka group of the same name on the same topics.
Result<std::string> runningMembers(const Plan& plan, ClusterView& view);

/// Watches the plan's groups, on all their topics. A sentence about the first write that it sees;
/// empty when all stayed quiet for `duration`.
Result<std::string> watchForWrites(const Plan& plan, OffsetStore& store, const Connection& connection,
                                   Millis duration);

/// The two above, as errors of the kind Busy.
Result<> refuseMembers(const Plan& plan, ClusterView& view);
Result<> refuseWrites(const Plan& plan, OffsetStore& store, const Connection& connection, Millis duration);

/// Returns once the groups have no members and have stayed quiet for `quiet`, or on a stop request.
Result<> waitUntilStopped(const Plan& plan, const Connection& connection, Millis quiet);

} // namespace tidemark
