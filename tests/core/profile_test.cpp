#include "core/settings/client_properties.h"
#include "core/settings/folders.h"
#include "core/settings/profile_file.h"
#include "core/settings/secrets.h"
#include "tests/support/suite.h"

using namespace tidemark;
using namespace tidemark::test;

class ProfileTest : public QObject {
    Q_OBJECT

    static void writeProfiles(const QByteArray& text)
    {
        QVERIFY(makePrivateFolder(configFolder()));
        writeScratch("config/tidemark/profiles.toml", text);
    }

private slots:
    void init() { QFile::remove(qt(profilesPath())); }

    void savesEverythingButSecrets()
    {
        const Profile profile{
            .name = "prod \"eu\"",
            .kafka{"b:9092",
                   {{"sasl.username", "me"}, {"sasl.password", "hunter2"}, {"ssl.key.password", "hunter2"}}},
            .stores{*StoreSpec::parse("redis://:hunter2@r/2?key={topic}:{partition}")},
            .safety = Safety::Production};
        QVERIFY(saveProfile(profile, ""));
        QVERIFY(!readFile(qt(profilesPath())).contains("hunter2"));
        const auto loaded = loadProfile(profile.name).value();
        QVERIFY(loaded.kafka == (KafkaSettings{"b:9092", {{"sasl.username", "me"}}}));
        QCOMPARE(loaded.stores.at(0).text, "redis://r/2?key={topic}:{partition}");
        QCOMPARE(loaded.safety, Safety::Production);
        QCOMPARE(missingSecrets(loaded), (std::vector<std::string>{"redis://r", "sasl.password"}));
        QVERIFY(!saveProfile(profile, ""));
    }

    // Released files must open for ever: add to this sample, and never change it.
    void opensVersionOne()
    {
        writeProfiles("\xEF\xBB\xBFversion = 1\r\n[[profile]]\r\nname = 'p'\nbootstrap = 'b:1'\nsafety = "
                      "'read-only'\ncluster_id = 'c'\n"
                      "password_env = 'P'\nmirrors = ['flink']\nstores = ['kafka', "
                      "'zk://z']\n[profile.kafka]\nsecurity.protocol = 'SSL'\n'fetch.max.bytes' = 5\n");
        const auto profile = loadProfile("p").value();
        QCOMPARE(profile.safety, Safety::ReadOnly);
        QCOMPARE(profile.clusterId + profile.passwordEnv + *profile.mirrors.begin() +
                     profile.stores.at(1).text,
                 "cPflinkzk://z");
        QVERIFY(profile.kafka.properties ==
                (Properties{{"security.protocol", "SSL"}, {"fetch.max.bytes", "5"}}));
    }

    void aFileThatCannotBeReadIsNeverOverwritten()
    {
        const std::map<QByteArray, QString> files{
            {"version = 2\n", "newer Tidemark"},
            {"[[profile]\n", "line 1"},
            {"[[profile]]\nname = 'p'\nbootstrap = 'b'\nsaftey = 'read-only'\n", "line 4"}};
        for (const auto& [text, cause] : files) {
            writeProfiles(text);
            VERIFY_CONTAINS(qt(saveProfile({.name = "new", .kafka{"b"}}, "").error().message), cause);
            QCOMPARE(readFile(qt(profilesPath())), text);
        }
    }

    void readsJavaClientProperties()
    {
        Profile profile;
        const auto load = [&](const QByteArray& text) {
            return importClientProperties(writeScratch("client.properties", text).toStdString(),
                                          profile = {});
        };
        const auto remark =
            load("\xEF\xBB\xBF# login\r\nbootstrap.servers=b\\:1\r\nsecurity.protocol = "
                 "SASL_SSL\r\n\r\nsasl.jaas.config=x.ScramLoginModule required \\\n"
                 "  username=\"me\" password=\"a=b\\\\\"c\";\nkey.serializer=org.apache.X\nacks=1\n"
                 "schema.registry.url=https://r\nbasic.auth.user.info=u:p@ss\n");
        QVERIFY(profile.kafka == (KafkaSettings{"b:1",
                                                {{"security.protocol", "SASL_SSL"},
                                                 {"sasl.username", "me"},
                                                 {"sasl.password", "a=b\"c"}}}));
        QCOMPARE(profile.registry, "https://u:p%40ss@r");
        VERIFY_CONTAINS(qt(*remark), "acks, key.serializer");
        VERIFY_CONTAINS(qt(load("a=b\nhunter2").error().message), "line 2 is not name=value");
    }
};

TIDEMARK_SUITE(ProfileTest)
#include "profile_test.moc"
