#include "core/records/match.h"

namespace tidemark {

KeptMatch::KeptMatch(const Match& match, std::pmr::memory_resource* memory)
    : m_bytes(memory), m_headers(match.raw->headers.begin(), match.raw->headers.end(), memory),
      m_record(*match.raw), m_match(match)
{
    const bool ownKey = match.keyDecoded(), ownValue = match.selected || match.valueDecoded();
    // Reserved whole, so that the views stay valid while it fills.
    m_bytes.reserve(m_record.size() + m_record.topic.size() + match.keyError.size() +
                    match.valueError.size() + (ownKey ? match.key->size() : 0) +
                    (ownValue ? match.value->size() : 0) + 2);
    // In place: rebuilding an optional and copying it stalls the processor.
    const auto keep = [&](std::string_view& text) {
        const auto start = m_bytes.size();
        text = {m_bytes.append(text).data() + start, text.size()};
    };
    const auto keepBytes = [&](Bytes& bytes) {
        if (bytes)
            keep(*bytes);
    };
    keep(m_record.topic);
    keepBytes(m_record.key);
    keepBytes(m_record.value);
    for (auto& [name, value] : m_headers) {
        keep(name);
        keepBytes(value);
    }
    m_record.headers = m_headers;
    m_bytes += '\0'; // an empty raw value must not share its address with the decoded one
    m_match.raw = &m_record;
    if (ownKey)
        keepBytes(m_match.key);
    else
        m_match.key = m_record.key;
    if (ownValue)
        keepBytes(m_match.value);
    else
        m_match.value = m_record.value;
    keep(m_match.keyError);
    keep(m_match.valueError);
}

} // namespace tidemark
