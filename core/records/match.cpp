#include "core/records/match.h"

namespace tidemark {

KeptMatch::KeptMatch(const Match& match)
    : m_headers(match.raw->headers.begin(), match.raw->headers.end()), m_record(*match.raw), m_match(match)
{
    const bool ownKey = match.keyDecoded(), ownValue = match.selected || match.valueDecoded();
    // Reserved whole, so that the views stay valid while it fills.
    m_bytes.reserve(m_record.size() + m_record.topic.size() + match.keyError.size() +
                    match.valueError.size() + (ownKey ? match.key->size() : 0) +
                    (ownValue ? match.value->size() : 0) + 2);
    const auto keep = [&](std::string_view text) {
        const auto start = m_bytes.size();
        return std::string_view(m_bytes.append(text)).substr(start);
    };
    const auto keepBytes = [&](Bytes bytes) { return bytes ? Bytes(keep(*bytes)) : std::nullopt; };
    m_record.topic = keep(m_record.topic);
    m_record.key = keepBytes(m_record.key);
    m_record.value = keepBytes(m_record.value);
    for (auto& header : m_headers)
        header = {keep(header.name), keepBytes(header.value)};
    m_record.headers = m_headers;
    m_bytes += '\0'; // an empty raw value must not share its address with the decoded one
    m_match = {&m_record,
               ownKey ? keepBytes(match.key) : m_record.key,
               ownValue ? keepBytes(match.value) : m_record.value,
               match.keyIsJson,
               match.selected,
               keep(match.keyError),
               keep(match.valueError)};
}

} // namespace tidemark
