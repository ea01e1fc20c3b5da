#pragma once

#include "core/edit/request.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace tidemark::ui {

/// The choices that an edit has: a reset's strategy, a copy's target, or none.
class EditForm : public QWidget {
    Q_OBJECT
public:
    EditForm(EditRequest initial, const Profile& profile);

    /// An error with no message means that a field is still empty.
    Result<EditRequest> request() const;
    void allowRewind();

signals:
    void changed();

private:
    void buildReset(const ResetRequest& reset);
    void buildCopy();
    void showStrategyFields();
    void fillStores();
    Result<Strategy> strategy() const;

    EditRequest m_request;
    std::vector<Profile> m_profiles; ///< This connection, then the other saved ones.
    QComboBox* m_strategy = nullptr;
    QLineEdit* m_argument = nullptr;
    QComboBox* m_zone = nullptr;
    QPushButton* m_browse = nullptr;
    QCheckBox* m_onlyMissing = nullptr;
    QComboBox* m_cluster = nullptr;
    QComboBox* m_store = nullptr;
    QLineEdit* m_group = nullptr;
};

} // namespace tidemark::ui
