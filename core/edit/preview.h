#pragma once

#include "core/edit/plan.h"
#include "core/edit/request.h"
#include "core/settings/connection.h"

namespace tidemark {

/// A plan, and what stands between it and the store.
struct Preview {
    Plan plan;
    Connection connection; ///< Where the plan will be written: another cluster's, for a copy there.
    Policy policy;

    std::string members; ///< Names the running members that block it.
};

/// Plans the edit and looks up what a person needs to judge it. It never writes, and works while the
/// group runs.
Result<Preview> previewEdit(const EditRequest& request, const Connection& connection,
                            bool withRecordTimes = true);

/// Refuses a plan that was made on another cluster, or before one of its topics was re-created.
Result<> checkIdentity(const Plan& plan, ClusterView& view);

/// Why no members proves nothing, and what to do about it.
std::string_view cannotTellAdvice(const StoreSpec& store);

} // namespace tidemark
