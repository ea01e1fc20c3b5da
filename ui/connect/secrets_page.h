#pragma once

#include "core/settings/profile.h"

#include <QWidget>

namespace tidemark::ui {

/// Asks for the passwords that neither the environment nor the keychain has.
class SecretsPage : public QWidget {
    Q_OBJECT
public:
    explicit SecretsPage(const Profile& profile);

signals:
    void accepted(const tidemark::Profile& profile, bool remember);
    void editRequested();
    void rejected();
};

} // namespace tidemark::ui
