#include "core/stores/values/json_shape.h"

#include "core/text/words.h"

#include <QRegularExpression>

namespace tidemark::values {
namespace {

class ShapeParser {
public:
    explicit ShapeParser(std::string_view text) : m_text(qt(text)) {}

    Result<JsonShape> parse()
    {
        auto shape = TRY(value(0));
        if (!take("$"))
            return expected("the end");
        return shape;
    }

private:
    static constexpr int deepest = 32;
    static constexpr auto stringPattern = R"re("((?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[[:xdigit:]]{4})*)")re";

    std::optional<std::string> take(const char* pattern)
    {
        while (m_at < m_text.size() && m_text[m_at].isSpace())
            ++m_at;
        const auto match = QRegularExpression(pattern).match(m_text, m_at, QRegularExpression::NormalMatch,
                                                             QRegularExpression::AnchorAtOffsetMatchOption);
        if (!match.hasMatch())
            return std::nullopt;
        m_at = match.capturedEnd();
        return match.captured(match.lastCapturedIndex()).toStdString();
    }

    std::unexpected<Error> expected(std::string_view what) const
    {
        return fail(Error::Kind::Usage, "expected {} at column {}", what, m_at + 1);
    }

    static Result<JsonShape> scalar(JsonShape::Kind kind, std::string_view text)
    {
        JsonShape shape{.kind = kind, .text = TRY(NameTemplate::parseValue(text))};
        shape.holdsOffset = shape.text.has(NameTemplate::Slot::Offset);
        shape.holdsNames = shape.text.hasNames();
        return shape;
    }

    Result<JsonShape> value(int depth)
    {
        if (const auto text = take(stringPattern))
            return scalar(JsonShape::Kind::Quoted, *text);
        if (const auto text =
                take(R"(\{(?:offset|partition)\}|<\w[\w ]*>|true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?)"))
            return scalar(JsonShape::Kind::Bare, *text);
        if (depth == deepest)
            return expected(fmt::format("at most {} levels", deepest));
        const auto opening = take(R"(\{(?!\w)|\[)");
        if (!opening)
            return expected("a JSON value, with {group} and {topic} in quotes,");
        JsonShape shape{opening == "{" ? JsonShape::Kind::Object : JsonShape::Kind::Array};
        const auto* closing = opening == "{" ? "}" : "]";
        bool dots = false;
        while (!take(closing)) {
            if (dots || (!shape.children.empty() && !take(",")))
                return expected(fmt::format("{}{}", dots ? "" : ", or ", closing));
            dots = !shape.children.empty() && take(R"(\.\.\.)");
            if (!dots)
                TRY(addChild(shape, depth));
        }
        if (dots && shape.kind == JsonShape::Kind::Array && shape.children.size() > 1)
            return expected("one item before ...");
        shape.repeats = shape.holdsOffset &&
                        (shape.kind == JsonShape::Kind::Array ? dots : shape.spine().name.hasNames());
        shape.holdsRepeat |= shape.repeats;
        return shape;
    }

    Result<> addChild(JsonShape& parent, int depth)
    {
        const auto start = m_at;
        const auto name = parent.kind == JsonShape::Kind::Object ? take(stringPattern) : "";
        if (!name)
            return expected("a member's name in quotes");
        if (parent.kind == JsonShape::Kind::Object && !take(":"))
            return expected(":");
        auto& child = parent.children.emplace_back(TRY(value(depth + 1)));
        child.name = TRY(NameTemplate::parseValue(*name));
        if (child.name.has(NameTemplate::Slot::Offset) || (child.name.hasNames() && !child.holdsOffset))
            return fail(Error::Kind::Usage,
                        "the name at column {} has a placeholder, so its value must hold {{offset}}",
                        start + 1);
        parent.holdsOffset |= child.holdsOffset;
        parent.holdsNames |= child.holdsNames || child.name.hasNames();
        parent.holdsRepeat |= child.holdsRepeat;
        return {};
    }

    QString m_text;
    qsizetype m_at = 0;
};

} // namespace

Result<JsonShape> JsonShape::parse(std::string_view text)
{
    return ShapeParser(text).parse();
}

} // namespace tidemark::values
