#include "core/text/output.h"

#include "core/text/words.h"

#include <QFileInfo>
#include <QSaveFile>
#include <QTextStream>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace tidemark {

Output toString(std::string& text)
{
    return [&text](std::string_view bytes) -> Result<> {
        text += bytes;
        return {};
    };
}

Output toStandardOutput()
{
    return [](std::string_view bytes) -> Result<> {
        if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0)
            return {};
        if (errno == EPIPE)
            return cancelled();
        return fail(Error::Kind::Failed, "Cannot write the output: {}",
                    std::generic_category().message(errno));
    };
}

Result<> saveFile(const std::string& path, const std::function<Result<>(const Output&)>& produce)
{
    // Saving renames a new file into place, which would destroy a device or a pipe.
    if (const QFileInfo target(qt(path)); target.exists() && !target.isFile())
        return fail(Error::Kind::Usage, "Cannot write {}: it is not a regular file", path);
    QSaveFile file(qt(path));
    const auto check = [&](bool worked) -> Result<> {
        if (worked)
            return {};
        return fail(Error::Kind::Failed, "Cannot write {}: {}", path, file.errorString().toStdString());
    };
    TRY(check(file.open(QIODevice::WriteOnly)));
    TRY(produce([&](std::string_view bytes) {
        return check(file.write(bytes.data(), std::ssize(bytes)) == std::ssize(bytes));
    }));
    return check(file.flush() && file.commit());
}

Result<> saveFile(const std::string& path, std::string_view bytes)
{
    return saveFile(path, [&](const Output& output) { return output(bytes); });
}

Result<QByteArray> loadBytes(const std::string& path, std::int64_t limit)
{
    QFile file(qt(path));
    if (!file.open(QIODevice::ReadOnly))
        return fail(Error::Kind::Usage, "Cannot read {}: {}", path, file.errorString().toStdString());
    QByteArray bytes;
    for (bool more = file.size() <= limit; more && bytes.size() <= limit;) { // a device has no size
        const auto piece = file.read(1 << 20);
        bytes += piece;
        more = !piece.isEmpty();
    }
    if (std::max<std::int64_t>(bytes.size(), file.size()) > limit)
        return fail(Error::Kind::Usage, "{} is over the limit of {} MB", path, limit >> 20);
    return bytes;
}

Result<std::string> loadText(const std::string& path, std::int64_t limit)
{
    return QTextStream(TRY(loadBytes(path, limit))).readAll().toStdString();
}

} // namespace tidemark
