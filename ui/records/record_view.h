#pragma once

#include "ui/outline/table_view.h"
#include "ui/records/record_model.h"

namespace tidemark::ui {

/// The table of records. It follows the tail until the user scrolls up or selects a row.
class RecordView : public TableView {
    Q_OBJECT
public:
    explicit RecordView(RecordModel* model);

    void setFollowing(bool following);
    bool following() const { return m_following; }
    void keepUp();
    void addField(const QString& expression);
    void pick(int row);
    /// Null unless one is selected.
    SharedRecord current() const;

signals:
    void followingChanged();
    void currentRecordChanged();

protected:
    void copyRows(const std::vector<int>& rows) override;

private:
    void showFields(const QStringList& fields);

    RecordModel* m_model;
    bool m_following = false;
};

} // namespace tidemark::ui
