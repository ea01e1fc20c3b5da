#include "app/connection_options.h"
#include "core/platform/platform.h"
#include "ui/shell/main_window.h"

#include <QApplication>
#include <QFontDatabase>

using namespace tidemark;

static int refuse(const Error& error)
{
    std::fprintf(stderr, "tidemark: %s\n", error.message.c_str());
    return 2;
}

int main(int argc, char** argv)
{
    platform::ignoreBrokenPipes();
    Arguments arguments("tidemark", "Kafka consumers' offsets and lag, wherever they are kept");
    ConnectionOptions connection;
    connection.addTo(arguments);
    if (const auto status = arguments.parse(argc, argv))
        return *status;
    const auto wait = connection.wait();
    const auto profile = connection.given() ? connection.resolve() : Profile();
    if (!wait || !profile)
        return refuse(wait ? profile.error() : wait.error());

    int programOnly = 1;
    const QApplication application(programOnly, argv);
    QApplication::setApplicationName("tidemark");
    QApplication::setDesktopFileName("tidemark");
    // The archive carries a font for a machine that has none, as one reached by ssh -X may.
    QFontDatabase::addApplicationFont(QApplication::applicationDirPath() + "/../lib/tidemark/DejaVuSans.ttf");
    auto window = std::make_unique<ui::MainWindow>(wait->timeout);
    if (connection.given())
        window->open(*profile);
    else
        window->showStart();
    window->show();
    const int status = QApplication::exec();
    window.reset();
    // Reads that still wait on a frozen server must not hold up the exit.
    std::_Exit(status);
}
