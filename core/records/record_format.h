#pragma once

#include "core/model/error.h"
#include "core/records/match.h"

namespace tidemark {

/// How matches are written out; docs/records.md describes each form. Threads can share it.
class RecordFormat {
public:
    enum class Kind { Value, Json, Csv, Custom };

    explicit RecordFormat(Kind kind = Kind::Value) : m_kind(kind) {}
    /// "value", "json" or "csv".
    static Result<RecordFormat> named(std::string_view name);
    /// kcat's -f.
    static Result<RecordFormat> custom(std::string_view pattern);
    /// By a file's ending: CSV for .csv, bare values for .txt, else JSON Lines.
    static RecordFormat forFile(std::string_view path);

    /// Records' control characters become escapes, which a terminal cannot obey.
    void makeSafeForTerminal() { m_terminal = true; }
    bool needsHeaders() const;
    std::string header() const;
    void append(std::string& out, const Match& match) const;

private:
    struct Piece {
        char field = 0; ///< 0 for literal text.
        std::string text;
    };

    void appendBytes(std::string& out, Bytes bytes) const;
    void appendField(std::string& out, char field, const Match& match) const;

    Kind m_kind;
    std::vector<Piece> m_pieces;
    bool m_terminal = false;
};

/// [["name","value"]], with a third item in base64 for a value that is not UTF-8.
void appendJsonHeaders(std::string& out, std::span<const Header> headers);

} // namespace tidemark
