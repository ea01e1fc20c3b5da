#pragma once

#include "core/edit/plan.h"

namespace tidemark {

/// A plan as JSON that a colleague can review; docs/editing.md gives the format. It holds no secrets.
Result<> savePlan(const Plan& plan, const std::string& path);
Result<Plan> loadPlan(const std::string& path);

} // namespace tidemark
