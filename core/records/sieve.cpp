#include "core/records/sieve.h"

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

void Sieve::noteFailure(std::string_view name, const Error& error, Part& part)
{
    part.error = error.message;
    if (!m_failure && m_tally.undecodable++ == 0)
        m_tally.firstFailure = fmt::format("the {} of {}:{} at offset {}: {}", name, m_match.raw->topic,
                                           m_match.raw->partition, m_match.raw->offset, error.message);
    m_failure = error;
}

/// True when the bytes became JSON.
bool Sieve::decode(const Decoder& decoder, Bytes& bytes, Part& part, std::string_view name)
{
    part.decoded.clear();
    const auto form = decoder.decode(*bytes, part.decoded);
    if (!form)
        noteFailure(name, form.error(), part);
    else if (*form != Decoder::Form::Raw)
        bytes = part.decoded;
    return form == Decoder::Form::Json;
}

bool Sieve::hasText(std::string_view text) const
{
    const auto in = [&](Bytes bytes) { return bytes && containsText(*bytes, text); };
    return in(m_match.value) || in(m_match.key) ||
           std::ranges::any_of(m_match.raw->headers,
                               [&](const Header& header) { return in(header.name) || in(header.value); });
}

const Match* Sieve::sift(const Record& record)
{
    m_failure.reset();
    if (record.timestamp &&
        (record.timestamp < m_filter.notBefore || (m_filter.before && record.timestamp >= m_filter.before)))
        return nullptr;
    const auto& search = m_filter.search;
    m_match.raw = &record;
    m_match.key = record.key;
    m_match.value = record.value;
    m_match.keyIsJson = m_match.selected = false;
    m_key.error.clear();
    m_value.error.clear();
    if (m_filter.keyDecoder && record.key)
        m_match.keyIsJson = decode(*m_filter.keyDecoder, m_match.key, m_key, "key");
    // A schema's string key is asked for without its JSON quotes.
    if (search.key && m_match.key != *search.key &&
        !(m_match.keyIsJson && m_match.key == '"' + *search.key + '"'))
        return nullptr;
    if (m_filter.valueDecoder && record.value)
        decode(*m_filter.valueDecoder, m_match.value, m_value, "value");
    if (!search.grep.empty() && !hasText(search.grep))
        return nullptr;

    if (const auto& expressions = m_filter.expressions; expressions.filters() || expressions.selects()) {
        m_evaluator->load(m_filter.keyDecoder || m_filter.valueDecoder ? m_decoded = m_match.decoded()
                                                                       : record,
                          m_match.keyIsJson);
        if (m_filter.strict && expressions.entersValue() && !m_failure) {
            if (auto problem = m_evaluator->valueProblem())
                noteFailure("value", {Error::Kind::Failed, std::move(*problem)}, m_value);
        }
        const bool matches = m_evaluator->matches();
        // What failed to decode is shown whole, and not as a row of nulls.
        if (matches && expressions.selects() && m_value.error.empty()) {
            m_selection.clear();
            m_evaluator->select(m_selection);
            m_match.value = m_selection;
            m_match.selected = true;
        }
        m_tally.notJson += m_evaluator->metNonJson() && !m_failure ? 1 : 0;
        if (!matches)
            return nullptr;
    }
    m_match.keyError = m_key.error;
    m_match.valueError = m_value.error;
    return &m_match;
}

} // namespace tidemark
