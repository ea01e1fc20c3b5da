#pragma once

// Internal to core/discovery.

#include "core/discovery/survey.h"

namespace tidemark {

/// Whether one family of numbers is a job's offsets on one topic.
struct Judgement {
    std::string topic;
    Confidence confidence = Confidence::Doubtful;
    std::string doubt;      ///< A clause, for a doubtful family.
    bool isCounter = false; ///< Doubtful, and not just out of range.
    double weight = 0;      ///< Of each number, from 0 to 1.
    double chance = 1;      ///< That unrelated numbers would lie this near the logs' ends.
    bool oneBehind = false; ///< Every number is one short of its log's end.
};

/// One judgement, or with no topic one for each that fits, the best first.
std::vector<Judgement> judgeFamily(const Candidate& candidate, const std::string& group,
                                   const std::string& topic, const Candidate::Family& family,
                                   const NameContext& context, const WatermarkTable& logs);

} // namespace tidemark
