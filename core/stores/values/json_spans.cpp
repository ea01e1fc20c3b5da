#include "core/stores/values/json_spans.h"

#include "core/expr/json_text.h"

namespace tidemark {

static const char* skipJsonFiller(const char* at)
{
    while (*at == ' ' || *at == ',' || *at == ':' || *at == '\n' || *at == '\t' || *at == '\r')
        ++at;
    return at;
}

static const char* skipJsonScalar(const char* at)
{
    if (*at != '"') {
        while (*at > ' ' && *at != ',' && *at != '}' && *at != ']')
            ++at;
        return at;
    }
    for (++at; *at != '"'; ++at)
        at += *at == '\\' ? 1 : 0;
    return at + 1;
}

/// simdjson has checked the text, so that only the positions are left to find.
static const char* addJsonSpans(const char* start, bool named, std::vector<JsonSpan>& spans)
{
    const auto index = spans.size();
    spans.emplace_back();
    const auto* nameEnd = named ? skipJsonScalar(start) : start;
    const auto* value = skipJsonFiller(nameEnd);
    const auto* end = value;
    if (*value == '{' || *value == '[') {
        for (end = skipJsonFiller(value + 1); *end != '}' && *end != ']';)
            end = skipJsonFiller(addJsonSpans(end, *value == '{', spans));
        ++end;
    } else {
        end = skipJsonScalar(value);
    }
    spans[index] = {named ? std::string_view(start + 1, nameEnd - 1) : "",
                    {start, end},
                    {value, end},
                    static_cast<std::uint32_t>(spans.size() - index)};
    return end;
}

bool findJsonSpans(std::string_view text, std::vector<JsonSpan>& spans)
{
    spans.clear();
    const auto first = text.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos || (text[first] != '{' && text[first] != '[') ||
        !jsonProblem(text).empty())
        return false;
    addJsonSpans(text.data() + first, false, spans);
    return true;
}

} // namespace tidemark
