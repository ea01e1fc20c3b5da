// Values such as `0:12,1:40` and `12@1700000000`.

#include "core/stores/values/list_editing.h"
#include "core/text/words.h"

#include <QRegularExpression>

namespace tidemark::values {
namespace {

class TextTemplate final : public ValueTemplate {
public:
    TextTemplate(std::string prefix, NameTemplate item, std::string separator, std::string suffix)
        : m_prefix(std::move(prefix)), m_separator(std::move(separator)), m_suffix(std::move(suffix)),
          m_item(std::move(item)),
          m_divider(trimmed(m_separator).empty() ? m_separator : trimmed(m_separator)),
          m_dividersInItem(isList() ? qt(m_item.render()).count(qt(m_divider)) : 0)
    {
    }

    bool isList() const override { return !m_separator.empty(); }

    bool read(std::string_view value, std::vector<ValueEntry>& entries) const override
    {
        const auto body = bodyOf(value);
        for (auto rest = body.value_or(""); !rest.empty();) {
            const auto item = takeItem(rest);
            const auto before = entries.size();
            m_item.match(item, {}, [&](const Names& names) { entries.push_back({names, item}); });
            if (entries.size() == before)
                return false;
        }
        return body && (isList() || !body->empty());
    }

    Result<std::string> patch(std::string_view value, std::span<const ValueEdit> edits) const override
    {
        const SortedEdits sorted(edits);
        auto rest = *bodyOf(value);
        ListEditor list(value, rest.data(), m_separator);
        while (!rest.empty()) {
            const auto item = takeItem(rest);
            std::string text(item);
            m_item.match(item, {}, [&](const Names& names) {
                if (const auto* edit = sorted.at(names.offset))
                    text = edit->removes() || !edit->item.empty()
                               ? edit->item
                               : replaced(item, names.offset, edit->names.offset);
            });
            list.put(item, text);
        }
        for (const auto* edit : sorted.added)
            list.add(edit->item.empty() ? TRY(fillIn(m_item, edit->names)) : edit->item);
        return list.empty() ? "" : list.finish();
    }

    Result<std::string> create(std::string_view, std::span<const ValueEdit> edits) const override
    {
        return patch(m_prefix + m_suffix, edits);
    }

private:
    std::optional<std::string_view> bodyOf(std::string_view value) const
    {
        const auto text = trimmed(value).empty() ? value.substr(0, 0) : trimmed(value);
        if (text.size() < m_prefix.size() + m_suffix.size() || !text.starts_with(m_prefix) ||
            !text.ends_with(m_suffix))
            return std::nullopt;
        return text.substr(m_prefix.size(), text.size() - m_prefix.size() - m_suffix.size());
    }

    /// The divider may also stand inside an item, as in `0,12,1,40`, and after the last one.
    std::string_view takeItem(std::string_view& rest) const
    {
        auto end = isList() ? rest.find(m_divider) : std::string_view::npos;
        for (auto inner = m_dividersInItem; inner > 0 && end != std::string_view::npos; --inner)
            end = rest.find(m_divider, end + m_divider.size());
        const auto item = rest.substr(0, end);
        rest.remove_prefix(std::min(rest.size(), item.size() + m_divider.size()));
        return trimmed(item);
    }

    std::string m_prefix, m_separator, m_suffix;
    NameTemplate m_item;
    std::string m_divider; ///< The separator, less spaces that a job may leave out.
    qsizetype m_dividersInItem;
};

} // namespace

Result<std::shared_ptr<ValueTemplate>> parseTextTemplate(std::string_view text)
{
    // The item runs from the first placeholder to the last.
    static const QRegularExpression shape(
        R"(^(.*?)((?:\{\w+\}|<\w[\w ]*>)(?:.*(?:\{\w+\}|<\w[\w ]*>))?)(.*?)(?:(\.\.\.)(.*))?$)",
        QRegularExpression::DotMatchesEverythingOption);
    const auto parts = shape.match(qt(text).trimmed());
    const auto part = [&](int number) { return parts.captured(number).toStdString(); };
    const bool list = parts.hasCaptured(4);
    if (const auto dots = text.find("...");
        dots != std::string_view::npos && (!list || part(3).empty() || dots != text.rfind("...")))
        return fail(Error::Kind::Usage, "... at column {} must follow the last placeholder and a separator",
                    dots + 1);
    return std::make_shared<TextTemplate>(part(1), TRY(NameTemplate::parseValue(part(2))),
                                          list ? part(3) : "", part(list ? 5 : 3));
}

} // namespace tidemark::values
