#pragma once

#include <string>

namespace google::protobuf {
class Message;
} // namespace google::protobuf

namespace tidemark {

/// Unlike protobuf's own printer, this keeps the schema's names, writes 64-bit integers as numbers,
/// and includes defaults, so that `value.count == 0` finds what it should.
void appendMessageJson(std::string& out, const google::protobuf::Message& message);

} // namespace tidemark
