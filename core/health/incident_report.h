#pragma once

#include "core/lag/offsets_report.h"
#include "core/records/match.h"
#include "core/settings/profile.h"

namespace tidemark {

/// One HTML page with no scripts, links or secrets: a group's offsets, chart and edits, and these records.
Result<std::string> incidentReport(const RowPath& group, const Profile& profile,
                                   std::span<const std::shared_ptr<const KeptMatch>> records);

} // namespace tidemark
