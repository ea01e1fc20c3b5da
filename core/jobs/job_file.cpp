#include "core/jobs/job_spec.h"
#include "core/settings/toml_text.h"

#include <sstream>

namespace tidemark {

constexpr int jobFileVersion = 1;

static Result<> setFromToml(JobSpec& job, std::string_view name, const toml::node& node)
{
    if (name == "version")
        return node.value_or(0) == jobFileVersion
                   ? Result<>()
                   : fail(Error::Kind::Usage, "this Tidemark reads only job files of version {}",
                          jobFileVersion);
    if (const auto* items = node.as_array(); items && name == "topics") {
        for (const auto& item : *items)
            TRY(setFromToml(job, name, item));
        return {};
    }
    if (!node.is_value())
        return fail(Error::Kind::Usage, "{} takes one value", name);
    std::ostringstream text;
    node.visit([&](const auto& value) { text << value; }); // numbers, dates and booleans, as they are written
    return job.set(name, node.value_exact<std::string>().value_or(text.str()));
}

Result<JobSpec> parseJobFile(std::string_view text)
{
    const auto table = TRY(parseToml(text));
    JobSpec job;
    for (const auto& [name, node] : table) {
        if (const auto set = setFromToml(job, name.str(), node); !set)
            return within(fmt::format("line {}", node.source().begin.line), set.error());
    }
    return job;
}

} // namespace tidemark
