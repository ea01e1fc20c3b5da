#pragma once

#include "core/settings/profile.h"
#include "ui/common/job.h"

#include <QWidget>

class QBoxLayout;

namespace tidemark::ui {

class Banners;
class KafkaForm;
class StoreForm;

/// Creates or changes a profile.
class ConnectionPage : public QWidget {
    Q_OBJECT
public:
    ConnectionPage(const Profile& profile, Millis timeout);
    ~ConnectionPage() override;

signals:
    /// The profile has been saved. This copy still holds the passwords that were typed.
    void accepted(const tidemark::Profile& profile, const QString& warning);
    void rejected();

private:
    StoreForm* addStore(const StoreSpec& spec);
    bool lists(const StoreSpec& spec) const;
    Result<Profile> profile() const;
    Result<Profile> kafkaOnly();
    void reveal(QWidget* widget);
    void test();
    void save();

    std::string m_formerName;
    Millis m_timeout;
    KafkaForm* m_kafka;
    QBoxLayout* m_storeList;
    std::vector<StoreForm*> m_stores;
    Banners* m_banners;
    std::array<QWidget*, 3> m_lastInOrder{};
    std::shared_ptr<JumpHost> m_jump; ///< Held, so that each test need not log in again.
    Job m_testing;
    Job m_saving;
};

} // namespace tidemark::ui
