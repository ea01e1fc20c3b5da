#pragma once

#include "core/text/words.h"

#include <QTest>

#include <functional>

namespace tidemark::test {

bool registerSuite(const char* file, std::function<std::unique_ptr<QObject>()> create);

/// Work that a test runs in a process of its own, as `tidemark-tests --child NAME ARGUMENT...`.
bool registerChild(const QString& name, std::function<void(const QStringList&)> run);

/// A file in a folder that is removed after the run, as the XDG folders are.
QString scratchPath(const QString& name);
QString writeScratch(const QString& name, const QByteArray& bytes);
QByteArray readFile(const QString& path);

} // namespace tidemark::test

namespace QTest {
template <>
inline char* toString(const std::string& text)
{
    return qstrdup(text.c_str());
}
} // namespace QTest

/// The suite is named after its file.
#define TIDEMARK_SUITE(Class)                                                                                \
    static const bool registered##Class =                                                                    \
        tidemark::test::registerSuite(__FILE__, [] { return std::make_unique<Class>(); });

#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString& haystack = (text);                                                                    \
        QVERIFY2(haystack.contains(part), qPrintable(haystack));                                             \
    } while (false)
