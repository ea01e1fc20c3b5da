#pragma once

#include <memory>
#include <string_view>

namespace tidemark::expr {

/// Checks the usual kind of JSON in about half the time that parsing it takes. For one thread.
class PlainJson {
public:
    PlainJson();
    ~PlainJson();

    /// True only for a valid object or array with no \u in it. False proves nothing.
    bool accepts(std::string_view text);

private:
    struct Walker;
    std::unique_ptr<Walker> m_walker;
};

} // namespace tidemark::expr
