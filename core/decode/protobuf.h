#pragma once

#include "core/model/cluster_facts.h"
#include "core/model/error.h"

#include <memory>

namespace tidemark {

/// Messages of a .proto file, decoded by reflection.
class ProtobufSchema {
public:
    /// Imports are looked for beside the file and in the folders above it. With no `message`, the
    /// file's first is meant.
    static Result<std::shared_ptr<const ProtobufSchema>> load(const std::string& path,
                                                              const std::string& message);
    /// `imports` holds the text of each file by the name that it is imported under.
    static Result<std::shared_ptr<const ProtobufSchema>> parse(const std::string& text,
                                                               const ByName<std::string>& imports);
    virtual ~ProtobufSchema() = default;

    virtual Result<> decode(std::string_view bytes, std::string& out) const = 0;
    /// For bytes that start with a registry serializer's indexes of the message within its file.
    virtual Result<> decodeIndexed(std::string_view bytes, std::string& out) const = 0;
};

} // namespace tidemark
