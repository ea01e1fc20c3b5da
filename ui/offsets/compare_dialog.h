#pragma once

#include "core/stores/store_spec.h"

#include <QDialog>

class QComboBox;
class QLabel;

namespace tidemark::ui {

class OutlineView;
class Session;

/// One group beside another, in any of the connection's stores. It follows each refresh.
class CompareDialog : public QDialog {
    Q_OBJECT
public:
    CompareDialog(Session& session, const StoreSpec& store, const std::string& group, QWidget* parent);

private:
    void listGroups();
    void compare();

    Session& m_session;
    std::string m_store, m_group;
    QComboBox* m_otherStore;
    QComboBox* m_otherGroup;
    OutlineView* m_table;
    QLabel* m_summary;
};

} // namespace tidemark::ui
