#pragma once

#include "core/kafka/cluster.h"
#include "core/stores/store_spec.h"
#include "ui/common/job.h"

#include <QFrame>
#include <QTimer>

class QCheckBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace tidemark::ui {

/// One store of a connection: fields and the store string, each following the other, and a preview
/// of what they match.
class StoreForm : public QFrame {
    Q_OBJECT
public:
    /// `cluster` gives the brokers that names are split against.
    StoreForm(const StoreSpec& spec, Millis timeout,
              std::function<Result<std::shared_ptr<Cluster>>()> cluster);

    Result<StoreSpec> spec() const;
    void preview();

signals:
    void removeRequested();

private:
    QLayout* buildFields();
    void fillFields(const StoreSpec& spec);
    void composeText();
    void adoptText();
    bool validate();

    StoreKind m_kind;
    Millis m_timeout;
    std::function<Result<std::shared_ptr<Cluster>>()> m_cluster;
    std::map<std::string, QLineEdit*, std::less<>> m_fields;
    QCheckBox* m_tls;
    QCheckBox* m_storesLast;
    QLineEdit* m_text;
    QLabel* m_status;
    QTimer m_typingPause;
    Job m_previewing;
};

} // namespace tidemark::ui
