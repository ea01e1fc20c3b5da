#pragma once

#include "core/model/error.h"

#include <QByteArray>

#include <functional>

namespace tidemark {

/// Takes bytes for a stream, a file or the clipboard.
using Output = std::function<Result<>(std::string_view)>;

Output toString(std::string& text);
/// A reader that has closed its pipe gives Error::Kind::Cancelled.
Output toStandardOutput();
/// Runs `produce`, and puts the file in place only if all of it was written.
Result<> saveFile(const std::string& path, const std::function<Result<>(const Output&)>& produce);
Result<> saveFile(const std::string& path, std::string_view bytes);
/// Refuses a file over `limit` bytes.
Result<QByteArray> loadBytes(const std::string& path, std::int64_t limit);
/// The same as UTF-8, whatever byte order mark it has.
Result<std::string> loadText(const std::string& path, std::int64_t limit);

} // namespace tidemark
