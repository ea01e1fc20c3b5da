#pragma once

#include "core/settings/profile.h"

#include "ui/common/job.h"
#include <QWidget>

class QBoxLayout;

namespace tidemark::ui {

class Banners;
struct Notice;

/// The saved connections, and the way to a new one.
class StartPage : public QWidget {
    Q_OBJECT
public:
    StartPage();

    /// Imports at once, unless the profiles run commands.
    void offerImport(const QString& path);

signals:
    void openRequested(const tidemark::Profile& profile);
    void editRequested(const tidemark::Profile& profile);

private:
    void reload();
    /// The keychain may take long, so this runs in the background.
    void change(const std::function<Result<>()>& work, const Notice& done);
    QWidget* cardFor(const Profile& profile);

    QBoxLayout* m_list;
    Banners* m_banners;
    Job m_changing;
};

Profile blankProfile();

} // namespace tidemark::ui
