#pragma once

#include "core/model/error.h"

namespace tidemark {

enum class StoreFormat { Pem, Pkcs12 };

/// By a key or trust store's content. For JKS, the error has the command that converts it.
Result<StoreFormat> storeFormatOf(const std::string& path);
/// The certificates of a PKCS#12 trust store, which librdkafka cannot read, as PEM.
Result<std::string> certificatesIn(const std::string& path, const std::string& password);
/// Java takes PEM on one line, and OpenSSL does not.
std::string tidyPem(std::string_view text);

} // namespace tidemark
