#include "core/stores/values/list_editing.h"
#include "core/text/words.h"

#include <QRegularExpression>

namespace tidemark {

Result<std::shared_ptr<const ValueTemplate>> ValueTemplate::parse(std::string_view text)
{
    TRY(NameTemplate::parseValue(text));
    const auto offset = NameTemplate::spelling(NameTemplate::Slot::Offset);
    const auto first = text.find(offset);
    if (first == std::string_view::npos)
        return fail(Error::Kind::Usage, "{} is missing", offset);
    if (const auto second = text.find(offset, first + 1); second != std::string_view::npos)
        return fail(Error::Kind::Usage, "a second {} at column {}; write any other number as <name>", offset,
                    second + 1);
    static const QRegularExpression opensAsJson(R"(^\s*(\[\s*)*(\{\s*"|\[\s*["[]|\[\s*\{partition\}\s*,))");
    auto parsed = TRY(opensAsJson.match(qt(text)).hasMatch() ? values::parseJsonTemplate(text)
                                                             : values::parseTextTemplate(text));
    parsed->m_text = text;
    return parsed;
}

} // namespace tidemark
