#pragma once

#include "core/settings/profile.h"

#include <QWidget>

class QBoxLayout;

namespace tidemark::ui {

class Banners;

/// The saved connections, and the way to a new one.
class StartPage : public QWidget {
    Q_OBJECT
public:
    StartPage();

signals:
    void openRequested(const tidemark::Profile& profile);
    void editRequested(const tidemark::Profile& profile);

private:
    void reload();
    QWidget* cardFor(const Profile& profile);

    QBoxLayout* m_list;
    Banners* m_banners;
};

Profile blankProfile();

} // namespace tidemark::ui
