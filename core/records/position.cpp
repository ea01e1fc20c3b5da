#include "core/records/position.h"

#include "core/text/numbers.h"
#include "core/text/times.h"
#include "core/text/words.h"

namespace tidemark {

Result<Position> Position::parse(std::string_view text)
{
    static const std::map<std::string_view, Kind> words{{"earliest", Kind::Earliest},
                                                        {"beginning", Kind::Earliest},
                                                        {"end", Kind::End},
                                                        {"latest", Kind::End},
                                                        {"stored", Kind::Stored}};
    text = trimmed(text);
    const auto at = [&](Kind kind, std::int64_t number = 0) {
        return Position{kind, number, std::string(text)};
    };
    if (const auto word = words.find(text); word != words.end())
        return at(word->second);
    if (text.size() > 4 && text[4] == '-')
        return at(Kind::Time, TRY(parseTime(text)).time_since_epoch().count());
    if (!text.empty() && text.find_first_not_of("-0123456789,. ") == std::string_view::npos)
        return text.starts_with('-') ? at(Kind::Last, TRY(parseCount(text.substr(1), "count")))
                                     : at(Kind::Offset, TRY(parseCount(text, "offset")));
    if (const auto ago = parseDuration(text))
        return at(Kind::Time, std::max(0ms, (wallClock() - *ago).time_since_epoch()).count());
    return fail(Error::Kind::Usage,
                "{} is not earliest, end, stored, an offset, -N, a time such as 2024-05-01T12:00, or a "
                "duration such as 15m",
                inQuotes(text));
}

} // namespace tidemark
