#pragma once

#include "core/records/query.h"

#include <QFrame>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace tidemark::ui {

class Session;

/// What to read, how to decode it, and what to look for.
class QueryBar : public QFrame {
    Q_OBJECT
public:
    /// `commands` go at the end of the first row.
    QueryBar(Session& session, const QList<QWidget*>& commands);

    Result<Query> query() const;
    /// Keeps the decoding options, and clears the search.
    void setSpan(const Span& span);

signals:
    void submitted();

private:
    QWidget* buildOptions();
    void offerTopics();
    void validate();

    Session& m_session;
    Span m_stored; ///< Whose offsets the position `stored` means.
    QStringList m_offered;
    QComboBox* m_topics;
    QComboBox* m_from;
    QComboBox* m_until;
    QComboBox* m_mode;
    QLineEdit* m_search;
    QComboBox* m_keyFormat = nullptr;
    QComboBox* m_valueFormat = nullptr;
    QComboBox* m_bandwidth = nullptr;
    QCheckBox* m_newestFirst;
    QCheckBox* m_uncommitted;
    QLabel* m_error;
};

} // namespace tidemark::ui
