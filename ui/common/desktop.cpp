#include "ui/common/desktop.h"

#include "ui/common/job.h"

#include <QDBusConnection>
#include <QDBusMessage>

namespace tidemark::ui {

void notifyDesktop(const QString& title, const QString& text)
{
    runInBackground([=] { // connecting to the bus can block
        const QString service = "org.freedesktop.Notifications";
        auto call =
            QDBusMessage::createMethodCall(service, "/org/freedesktop/Notifications", service, "Notify");
        // The body is markup; the title is not.
        call.setArguments({"Tidemark", 0U, "dialog-warning", title, text.toHtmlEscaped(), QStringList(),
                           QVariantMap(), -1});
        QDBusConnection::sessionBus().send(call);
    });
}

} // namespace tidemark::ui
