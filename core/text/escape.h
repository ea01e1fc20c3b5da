#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tidemark {

/// Appends a JSON string. Bytes that are not UTF-8 become U+FFFD.
void appendJsonString(std::string& out, std::string_view text);
void appendJsonBase64(std::string& out, std::string_view bytes);
std::string toBase64(std::string_view bytes);
void appendNumber(std::string& out, std::int64_t number);
/// Appends a CSV cell. Text that a spreadsheet would run as a formula gets an apostrophe in front.
void appendCsvCell(std::string& out, std::string_view text);
/// Appends a CSV cell for a program to read back: quoted where needed, and otherwise untouched.
void appendExactCsvCell(std::string& out, std::string_view text);
/// The words as a POSIX shell would need them typed.
std::string shellCommand(const std::vector<std::string>& words);

} // namespace tidemark
