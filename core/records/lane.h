#pragma once

#include "core/records/record_format.h"
#include "core/text/output.h"

#include <mutex>

namespace tidemark {

/// Where one reading thread puts its matches. A partition's matches stay in one lane, in order.
class Lane {
public:
    virtual ~Lane() = default;
    virtual Result<> add(const Match& match) = 0;
    /// Called whenever the thread has used up what had arrived.
    virtual Result<> flush() = 0;
    /// Called once, after the last flush.
    virtual Result<> finish() { return {}; }
};

struct Lanes {
    /// Called on each reading thread.
    std::function<std::unique_ptr<Lane>()> open;
    bool needHeaders = true;
};

/// Lanes that format on their own threads, and take turns to write whole records.
Lanes lanesTo(const RecordFormat& format, Output output);

} // namespace tidemark
