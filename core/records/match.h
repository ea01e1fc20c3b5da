#pragma once

#include "core/model/record.h"

#include <memory>
#include <memory_resource>

namespace tidemark {

/// A record that passed the filter. Its views last until the next record is looked at.
struct Match {
    const Record* raw = nullptr;
    /// Decoded, and the value selected from. What needed no decoding, or failed it, is the raw bytes.
    Bytes key;
    Bytes value;
    bool keyIsJson = false;
    bool selected = false;
    std::string_view keyError;
    std::string_view valueError;

    bool keyDecoded() const { return key && key->data() != raw->key->data(); }
    bool valueDecoded() const { return value && !selected && value->data() != raw->value->data(); }
    /// As expressions see it.
    Record decoded() const
    {
        return {raw->topic, raw->partition, raw->offset, raw->timestamp, key, value, raw->headers};
    }
};

/// A match with its own copy of the bytes.
class KeptMatch {
public:
    explicit KeptMatch(const Match& match,
                       std::pmr::memory_resource* memory = std::pmr::get_default_resource());
    KeptMatch(const KeptMatch&) = delete;
    KeptMatch& operator=(const KeptMatch&) = delete;

    const Match& match() const { return m_match; }
    const Record& record() const { return m_record; }
    std::size_t memory() const
    {
        return sizeof *this + m_bytes.capacity() + m_headers.capacity() * sizeof(Header);
    }

private:
    std::pmr::string m_bytes;
    std::pmr::vector<Header> m_headers;
    Record m_record;
    Match m_match;
};

} // namespace tidemark
