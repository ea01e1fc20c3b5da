#pragma once

#include "core/stores/store_spec.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;

namespace tidemark::ui {

/// A store string's parts as fields, most of them named after its options.
class StoreFields : public QWidget {
    Q_OBJECT
public:
    /// `whole` goes in the last row.
    StoreFields(const StoreSpec& spec, QWidget* whole);

    void fill(const StoreSpec& spec);
    std::string text() const { return compose(true); }
    /// The server and how to log in, with no layout.
    std::string address() const { return compose(false); }
    std::string password() const;

signals:
    void edited();
    /// It is now safe to connect: half an address may be somebody else's server.
    void settled();

private:
    QLineEdit* field(const char* name, const QString& placeholder, bool isAddress = false);
    void addServerRows(QFormLayout* layout, const StoreSpec& spec);
    void addNameRows(QFormLayout* layout);
    std::string value(std::string_view name) const;
    std::string compose(bool withLayout) const;

    StoreKind m_kind;
    std::string m_scheme;
    ByName<QLineEdit*> m_fields;
    std::vector<std::string> m_otherOptions; ///< Those with no field.
    QCheckBox* m_tls;
    QCheckBox* m_storesLast;
    QComboBox* m_wrapper;
};

} // namespace tidemark::ui
