#pragma once

#include "core/replay/delivery.h"

namespace tidemark {

/// Records to write that come from no topic: an export's file, or one that was typed.
struct ProduceRequest {
    std::string topic;
    std::string path; ///< JSON Lines, as `tail --format json` writes them.
    std::string line; ///< With no path, one such record.
};

struct ProducePreview {
    ProduceRequest request;
    Destination destination;
    std::int64_t records = 0;
    bool keepsPartitions = false;

    std::vector<std::string> sentences() const;
};

/// Checks every record first, so that a bad line names itself and nothing is written.
Result<ProducePreview> previewProduce(const ProduceRequest& request, const Connection& connection);
/// Returns how many were written, which is fewer than all only after a stop request.
Result<std::int64_t> runProduce(const ProducePreview& preview, const std::stop_token& stop,
                                const std::string& reason, const std::vector<std::string>& confirmed);

} // namespace tidemark
