#pragma once

#include "core/edit/preview.h"
#include "core/journal/journal.h"

namespace tidemark {

enum class ApplyStep { Guarding, Journalling, Writing, ReadingBack, Recording, Done };

struct ApplyOptions {
    Millis observe = 6s; ///< How long the offsets must stay quiet first.
    std::string reason;
    std::vector<std::string> confirmed;
    /// Called as each step begins, on the calling thread.
    std::function<void(ApplyStep)> onStep = [](ApplyStep) {};
};

struct Applied {
    std::int64_t journalId = 0;
    EditStatus status = EditStatus::Unknown;
    std::vector<WriteResult> results; ///< One for each row of the plan.
    std::string warning;
};

/// The one way that offsets are edited: policy, guard, journal, conditional write, read back.
/// A failure means that nothing was written; Error::Kind::Busy that a job is running, and
/// Error::Kind::Moved that the plan is out of date. A stop request is honoured only before the write.
Result<Applied> applyPlan(const Plan& plan, const Connection& connection, const ApplyOptions& options);

/// Watches what was just written. A sentence if a job wrote over it within `duration`, else empty.
std::string watchForOverwrite(const Plan& plan, const Applied& applied, const Connection& connection,
                              Millis duration);

} // namespace tidemark
