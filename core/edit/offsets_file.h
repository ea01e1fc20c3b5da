#pragma once

#include "core/edit/plan.h"

namespace tidemark {

struct OffsetsFile {
    struct Line {
        int number = 0;
        std::optional<std::string> group; ///< Nothing in a file with no such column.
        TopicPartition partition;
        Offset offset = 0;
    };
    std::vector<Line> lines;
    std::vector<std::string> notes; ///< What was passed over.
};

constexpr std::int64_t largestOffsetsFile = 64 << 20;

/// Reads Apache's CSV, also as a spreadsheet saves it, and `offsets --format csv`, of which only
/// `store`'s rows count when there are several stores. An error names the line.
Result<OffsetsFile> parseOffsetsFile(std::string_view text, std::string_view store);

/// Apache's CSV: no header, and the group only `withGroups`.
std::string formatOffsetsFile(const Plan& plan, bool withGroups);

} // namespace tidemark
