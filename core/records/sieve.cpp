#include "core/records/sieve.h"

#include "core/expr/json_text.h"
#include "core/text/words.h"

namespace tidemark {

Result<Filter> Filter::compile(const Search& search, const Connection& connection)
{
    const auto registry = TRY(connection.registry(search.registry));
    return Filter{search, TRY(Expressions::compile(search.where, search.select)),
                  TRY(Decoder::create(search.keyFormat, registry)),
                  TRY(Decoder::create(search.valueFormat, registry))};
}

Result<Filter> Filter::compile(const Query& query, const Connection& connection)
{
    auto filter = TRY(compile(query.search, connection));
    filter.notBefore = query.span.from.time();
    filter.before = query.span.until ? query.span.until->time() : std::nullopt;
    const auto& [from, until] = std::tie(query.span.from, query.span.until);
    if (until && until->kind == from.kind && from.kind != Position::Kind::Last && until->number < from.number)
        return fail(Error::Kind::Usage, "The read would end at {}, before it starts at {}",
                    query.span.until->text, query.span.from.text);
    return filter;
}

void Sieve::noteFailure(const Record& record, std::string_view name, const Error& error, Part& part)
{
    part.error = error.message;
    if (!m_failure && m_tally.undecodable++ == 0)
        m_tally.firstFailure = fmt::format("the {} of {}:{} at offset {}: {}", name, record.topic,
                                           record.partition, record.offset, error.message);
    m_failure = error;
}

/// True when the bytes became JSON.
bool Sieve::decode(const Decoder& decoder, Bytes& bytes, Part& part, std::string_view name)
{
    part.decoded.clear();
    const auto form = decoder.decode(*bytes, part.decoded);
    if (!form)
        noteFailure(m_decoded, name, form.error(), part);
    else if (*form != Decoder::Form::Raw)
        bytes = part.decoded;
    return form == Decoder::Form::Json;
}

static bool hasText(const Record& record, std::string_view text)
{
    const auto in = [&](const Bytes& bytes) { return bytes && containsText(*bytes, text); };
    return in(record.value) || in(record.key) ||
           std::ranges::any_of(record.headers,
                               [&](const Header& header) { return in(header.name) || in(header.value); });
}

bool Sieve::hasWantedKey(const Record& record, bool keyIsJson) const
{
    const auto& wanted = *m_filter.search.key;
    // A schema's string key is asked for without its JSON quotes.
    return record.key == wanted || (keyIsJson && record.key == '"' + wanted + '"');
}

bool Sieve::passesExpressions(const Record& record, bool keyIsJson)
{
    m_evaluator->load(record, keyIsJson);
    if (m_needsJson && !m_failure && !m_evaluator->valueIsJson()) [[unlikely]]
        noteFailure(record, "value", {Error::Kind::Failed, jsonProblem(*record.value)}, m_value);
    const bool matches = m_evaluator->matches();
    // What failed to decode is shown whole, and not as a row of nulls.
    if (m_selected = matches && m_selects && m_value.error.empty(); m_selected) {
        m_selection.clear();
        m_evaluator->select(m_selection);
    }
    m_tally.notJson += m_evaluator->metNonJson() && !m_failure ? 1 : 0;
    return matches;
}

const Match* Sieve::sift(const Record& record)
{
    if (m_failure) [[unlikely]] {
        m_failure.reset();
        m_key.error.clear();
        m_value.error.clear();
    }
    if (record.timestamp &&
        (record.timestamp < m_filter.notBefore || (m_filter.before && record.timestamp >= m_filter.before)))
        return nullptr;
    const auto& search = m_filter.search;
    const auto& seen = m_filter.keyDecoder || m_filter.valueDecoder ? m_decoded = record : record;
    const bool keyIsJson =
        m_filter.keyDecoder && record.key && decode(*m_filter.keyDecoder, m_decoded.key, m_key, "key");
    if (search.key && !hasWantedKey(seen, keyIsJson))
        return nullptr;
    if (m_filter.valueDecoder && record.value)
        decode(*m_filter.valueDecoder, m_decoded.value, m_value, "value");
    if ((!search.grep.empty() && !hasText(seen, search.grep)) ||
        (m_evaluates && !passesExpressions(seen, keyIsJson)))
        return nullptr;

    m_match.raw = &record;
    m_match.key = seen.key;
    m_match.value = seen.value;
    if (m_selected)
        m_match.value = m_selection;
    m_match.keyIsJson = keyIsJson;
    m_match.selected = m_selected;
    m_match.keyError = m_key.error;
    m_match.valueError = m_value.error;
    return &m_match;
}

} // namespace tidemark
