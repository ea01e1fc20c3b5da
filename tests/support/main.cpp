#include "core/platform/platform.h"
#include "tests/support/peer.h"
#include "tests/support/suite.h"
#include "ui/common/job.h"

#include <QApplication>
#include <QFileInfo>
#include <QTemporaryDir>

namespace tidemark::test {

static auto& suites()
{
    static std::map<QString, std::function<std::unique_ptr<QObject>()>> registered;
    return registered;
}

bool registerSuite(const char* file, std::function<std::unique_ptr<QObject>()> create)
{
    return suites().emplace(QFileInfo(file).baseName(), std::move(create)).second;
}

static auto& children()
{
    static std::map<QString, std::function<void(const QStringList&)>> registered;
    return registered;
}

bool registerChild(const QString& name, std::function<void(const QStringList&)> run)
{
    return children().emplace(name, std::move(run)).second;
}

QString scratchPath(const QString& name)
{
    static const QTemporaryDir folder;
    return folder.filePath(name);
}

QString writeScratch(const QString& name, const QByteArray& bytes)
{
    QFile file(scratchPath(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
        qFatal("cannot write %s", qPrintable(file.fileName()));
    return file.fileName();
}

QByteArray readFile(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace tidemark::test

int main(int argc, char** argv)
{
    using namespace tidemark;
    if (argc > 2 && argv[1] == std::string_view("--child")) {
        const QCoreApplication application(argc, argv);
        test::children().at(argv[2])(QCoreApplication::arguments().mid(3));
        return 0;
    }
    if (argc < 2 || !test::suites().contains(argv[1])) {
        qCritical("usage: tidemark-tests SUITE [QTEST OPTIONS], where SUITE is a test file's name");
        return 2;
    }
    platform::ignoreBrokenPipes();
    qputenv("XDG_CONFIG_HOME", test::scratchPath("config").toUtf8());
    qputenv("XDG_DATA_HOME", test::scratchPath("data").toUtf8());
    qputenv("XDG_RUNTIME_DIR", test::scratchPath({}).toUtf8());
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:"); // not the developer's keychain
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QTEST_DISABLE_STACK_DUMP", "1");
    qputenv("RC_PARAMS", "seed=20240501 max_success=300");
    int programOnly = 1;
    const QApplication application(programOnly, argv);
    const int failures = QTest::qExec(test::suites().at(argv[1])().get(), argc - 1, argv + 1);
    test::stopPeer();
    ui::waitForBackgroundWork();
    return failures == 0 ? 0 : 1;
}
