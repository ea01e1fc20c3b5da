#pragma once

#include "core/settings/connection.h"
#include "ui/common/job.h"

#include <QFrame>
#include <QTimer>

class QLabel;
class QLineEdit;

namespace tidemark::ui {

class DiscoveryPanel;
class StoreFields;

/// One store of a connection: fields and the store string, each following the other, and a preview
/// of what they match.
class StoreForm : public QFrame {
    Q_OBJECT
public:
    /// `kafka` gives the cluster that names are split against, and `inUse` whether the connection has a
    /// layout.
    StoreForm(const StoreSpec& spec, Millis timeout, std::function<Result<Profile>()> kafka,
              std::function<bool(const StoreSpec&)> inUse);

    StoreKind kind() const { return m_kind; }
    Result<StoreSpec> spec() const;
    void preview();
    /// A layout that discovery finds is then added beside this one, and not in its place.
    void keepLayout() { m_keepsLayout = true; }

signals:
    void removeRequested();
    void grew(QWidget* part);
    /// Discovery found a further layout that the user wants.
    void addRequested(const tidemark::StoreSpec& spec);

private:
    Result<StoreSpec> withTypedPassword(Result<StoreSpec> parsed) const;
    void composeText();
    void adopt(const StoreSpec& spec);
    bool validate();
    void discover();

    StoreKind m_kind;
    Millis m_timeout;
    std::function<Result<Profile>()> m_kafka;
    StoreFields* m_fields;
    QLineEdit* m_text;
    QLabel* m_status;
    DiscoveryPanel* m_discovery;
    bool m_keepsLayout = false;
    QTimer m_typingPause;
    Job m_previewing;
};

} // namespace tidemark::ui
