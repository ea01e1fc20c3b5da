#pragma once

#include "core/model/error.h"
#include "core/model/record.h"

#include <memory>

namespace tidemark {

namespace expr {
struct Program;
} // namespace expr

/// A compiled --where and --select, either of which may be empty. Threads can share it.
class Expressions {
public:
    /// An error names the option and points at its column.
    static Result<Expressions> compile(std::string_view where, std::string_view select);

    bool filters() const;
    bool selects() const;
    bool usesHeaders() const;
    /// Whether some path leads into the value, which must then be JSON.
    bool entersValue() const;

private:
    friend class Evaluator;
    std::shared_ptr<const expr::Program> m_program;
};

/// Runs expressions on one record at a time, for one thread.
class Evaluator {
public:
    static std::unique_ptr<Evaluator> create(const Expressions& expressions);
    virtual ~Evaluator() = default;

    /// The record's key and value are text or JSON, already decoded. With `keyIsJson`, the key is
    /// selected as JSON and not as text. The record must outlive the calls below.
    void load(const Record& record, bool keyIsJson = false)
    {
        m_record = &record;
        m_keyIsJson = keyIsJson;
        m_metNonJson = false;
        ++m_serial;
    }
    virtual bool matches() = 0;
    /// Appends the selected fields as one JSON object.
    virtual void select(std::string& out) = 0;
    /// Each selected field as a person would read it: text without its quotes, nothing if missing.
    virtual std::vector<std::optional<std::string>> fields() = 0;
    /// Whether the expressions have entered this record's value and found that it is not JSON.
    bool metNonJson() const { return m_metNonJson; }
    /// A null value counts as JSON.
    virtual bool valueIsJson() = 0;

protected:
    static const std::shared_ptr<const expr::Program>& programOf(const Expressions& expressions)
    {
        return expressions.m_program;
    }

    const Record* m_record = nullptr;
    bool m_keyIsJson = false;
    bool m_metNonJson = false;
    std::uint64_t m_serial = 0; ///< Counts the records, so that nothing need be cleared between them.
};

} // namespace tidemark
