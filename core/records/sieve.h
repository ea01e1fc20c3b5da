#pragma once

#include "core/decode/decoder.h"
#include "core/expr/expression.h"
#include "core/records/match.h"
#include "core/records/query.h"
#include "core/settings/connection.h"

namespace tidemark {

/// A compiled search. Threads share it, and each runs it through a Sieve of its own.
struct Filter {
    Search search;
    Expressions expressions;
    std::shared_ptr<const Decoder> keyDecoder, valueDecoder;
    std::optional<Timestamp> notBefore, before;
    /// Counts a value that is not JSON as undecodable whenever the expressions enter it, as a job must.
    bool strict = false;

    static Result<Filter> compile(const Search& search, const Connection& connection);
    static Result<Filter> compile(const Query& query, const Connection& connection);
    bool needsHeaders() const { return !search.grep.empty() || expressions.usesHeaders(); }
};

/// decode → filter → select, for one thread.
class Sieve {
public:
    struct Tally {
        std::int64_t undecodable = 0;
        std::int64_t notJson = 0;
        std::string firstFailure;
    };

    /// The filter must outlive it.
    explicit Sieve(const Filter& filter)
        : m_filter(filter), m_evaluator(Evaluator::create(filter.expressions)),
          m_selects(filter.expressions.selects()), m_evaluates(m_selects || filter.expressions.filters()),
          m_needsJson(filter.strict && filter.expressions.entersValue())
    {
    }

    /// Null unless the record matches. Valid until the next call.
    const Match* sift(const Record& record);
    /// Why the last record could not be decoded, whether it matched or not; null if it could.
    const Error* failure() const { return m_failure ? &*m_failure : nullptr; }
    /// What has been met since the last call.
    Tally takeTally() { return std::exchange(m_tally, {}); }

private:
    struct Part {
        std::string decoded;
        std::string error;
    };

    bool decode(const Decoder& decoder, Bytes& bytes, Part& part, std::string_view name);
    void noteFailure(const Record& record, std::string_view name, const Error& error, Part& part);
    bool hasWantedKey(const Record& record, bool keyIsJson) const;
    bool passesExpressions(const Record& record, bool keyIsJson);

    const Filter& m_filter;
    std::unique_ptr<Evaluator> m_evaluator;
    bool m_selects, m_evaluates, m_needsJson;
    bool m_selected = false;
    Match m_match;
    Record m_decoded;
    Part m_key, m_value;
    std::string m_selection;
    std::optional<Error> m_failure;
    Tally m_tally;
};

} // namespace tidemark
