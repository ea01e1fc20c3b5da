#include "core/settings/java_stores.h"

#include "core/text/escape.h"
#include "core/text/output.h"
#include "core/text/words.h"

#include <QRegularExpression>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

namespace tidemark {

constexpr std::int64_t largestKeyStore = 16 << 20;

static std::string conversionOf(const std::string& path)
{
    return shellCommand({"keytool", "-importkeystore", "-srckeystore", path, "-destkeystore", path + ".p12",
                         "-deststoretype", "PKCS12"});
}

Result<StoreFormat> storeFormatOf(const std::string& path)
{
    const auto bytes = TRY(loadBytes(path, largestKeyStore));
    if (bytes.startsWith("\xfe\xed\xfe\xed") || bytes.startsWith("\xce\xce\xce\xce"))
        return fail(Error::Kind::Usage,
                    "only Java can read JKS. Convert the store, and name the new file:\n{}",
                    conversionOf(path));
    return bytes.contains("-----BEGIN") ? StoreFormat::Pem : StoreFormat::Pkcs12;
}

Result<std::string> certificatesIn(const std::string& path, const std::string& password)
{
    const auto bytes = TRY(loadBytes(path, largestKeyStore));
    const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
    const std::unique_ptr<PKCS12, void (*)(PKCS12*)> store(d2i_PKCS12(nullptr, &start, bytes.size()),
                                                           PKCS12_free);
    if (!store)
        return fail(Error::Kind::Usage, "{} is neither PEM nor PKCS#12", printable(path));
    if (PKCS12_mac_present(store.get()) != 0 && PKCS12_verify_mac(store.get(), password.c_str(), -1) == 0)
        return fail(Error::Kind::Denied, "ssl.truststore.password does not open {}", printable(path));
    STACK_OF(X509)* certificates = nullptr;
    PKCS12_parse(store.get(), password.c_str(), nullptr, nullptr, &certificates);
    const std::unique_ptr<BIO, void (*)(BIO*)> pem(BIO_new(BIO_s_mem()), BIO_free_all);
    for (int index = 0; index < sk_X509_num(certificates); ++index)
        PEM_write_bio_X509(pem.get(), sk_X509_value(certificates, index));
    sk_X509_pop_free(certificates, X509_free);
    char* text = nullptr;
    if (const auto size = BIO_get_mem_data(pem.get(), &text); size > 0)
        return std::string(text, size);
    return fail(Error::Kind::Usage,
                "found no certificate in {}. If an old Java wrote it, convert it with a new one:\n{}",
                printable(path), conversionOf(path));
}

std::string tidyPem(std::string_view text)
{
    static const QRegularExpression block(R"((-----BEGIN [^-]+-----)([^-]+)(-----END [^-]+-----))"),
        space(R"(\s)"), line("(.{1,64})");
    QString pem;
    for (const auto& match : block.globalMatch(qt(text)))
        pem += match.captured(1) + '\n' + match.captured(2).remove(space).replace(line, "\\1\n") +
               match.captured(3) + '\n';
    return pem.toStdString();
}

} // namespace tidemark
