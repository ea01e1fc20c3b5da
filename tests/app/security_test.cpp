#include "tests/support/stores.h"

#include <QDirIterator>
#include <QProcess>

using namespace tidemark::test;

/// Every password here has "s3cret" or "hunter2" in it, and neither may reach an output or a file.
class SecurityTest : public QObject {
    Q_OBJECT

    Run tidemark(const QStringList& arguments)
    {
        auto result = cli(arguments);
        m_printed += result.out + result.err.toUtf8();
        return result;
    }
    QString filled(QString text) const
    {
        for (const auto& name : m_facts.keys())
            text.replace('<' + name + '>', m_facts[name].toString());
        return text;
    }
    /// `properties` is a client.properties, with | for a line break.
    QStringList through(const QString& listener, const QString& properties) const
    {
        return {"-b",
                m_facts[listener].toString(),
                "--timeout",
                "5s",
                "--command-config",
                writeScratch("client.properties", filled(properties).replace('|', '\n').toUtf8())};
    }
    static QString sasl(const QString& mechanism, const QString& options)
    {
        return "security.protocol=SASL_SSL|ssl.ca.location=<ca>|sasl.mechanism=" + mechanism +
               "|sasl.jaas.config=x.LoginModule required " + options + ";|";
    }
    QString tokenCommand(int seconds) const
    {
        return QString("echo run >>%1; curl -sf --noproxy '*' -d x -u \"admin:$(cat %2)\" %3/%4")
            .arg(scratchPath("tokens"), writeScratch("password", "kafka-s3cret"),
                 m_facts["issuer"].toString())
            .arg(seconds);
    }

    QJsonObject m_facts;
    QByteArray m_printed;
    const QString m_admin = "username=admin password=\"<password>\"";

private slots:
    void initTestCase()
    {
        peer("use_cluster", {{"secure", true}});
        m_facts = peer("secured").toObject();
        m_facts["ca"] = peer("secrets")["ca"];
        qputenv("KRB5_CONFIG", m_facts["krb5"].toString().toUtf8());
        qputenv("KRB5CCNAME", scratchPath("tickets").toUtf8());
        createTopic("t", 1, 100);
        createTopic("hidden", 1, 1);
        commit("seen", "t", {40});
        commit("unseen", "t", {41});
    }

    void logsIn_data()
    {
        QTest::addColumn<QString>("listener");
        QTest::addColumn<QString>("properties");
        const QString tls = "security.protocol=SSL|",
                      trust = tls + "ssl.truststore.location=<ca>|ssl.truststore.type=PEM|";
        QTest::newRow("TLS") << "TLS" << trust;
        QTest::newRow("PKCS#12 trust store")
            << "TLS"
            << tls + "ssl.truststore.location=<folder>/"
                     "trust.p12|ssl.truststore.password=<password>|ssl.protocol=TLSv1.3";
        QTest::newRow("PEM key store")
            << "MTLS" << trust + "ssl.keystore.type=PEM|ssl.keystore.location=<folder>/both.pem";
        QTest::newRow("PKCS#12 key store")
            << "MTLS"
            << trust + "ssl.keystore.location=<folder>/"
                       "keys.p12|ssl.keystore.password=<password>|ssl.key.password=<password>";
        const auto oneLine = [&](const char* name) {
            return QString(readFile(m_facts[name].toString())).replace('\n', " \\|");
        };
        QTest::newRow("inline PEM") << "MTLS"
                                    << tls + "ssl.truststore.certificates=" + oneLine("ca") +
                                           " |ssl.keystore.certificate.chain=" + oneLine("ca") +
                                           " |ssl.keystore.key=" + oneLine("key") + " ";
        for (const auto* mechanism : {"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"})
            QTest::newRow(mechanism) << "SASL" << sasl(mechanism, m_admin);
        QTest::newRow("no TLS") << "CLEAR"
                                << sasl("SCRAM-SHA-512", m_admin) + "security.protocol=SASL_PLAINTEXT";
        QTest::newRow("OIDC") << "SASL"
                              << sasl("OAUTHBEARER", "clientId=admin clientSecret='<password>'") +
                                     "sasl.oauthbearer.token.endpoint.url=<issuer>/600";
        QTest::newRow("Kerberos")
            << "SASL"
            << sasl("GSSAPI", "useKeyTab=true keyTab=\"<keytab>\" principal=admin serviceName=kafka");
    }
    void logsIn()
    {
        QFETCH(QString, listener);
        QFETCH(QString, properties);
        const auto run = tidemark(QStringList{"offsets", "--format", "json"} + through(listener, properties));
        VERIFY_STATUS(run, 0);
        QCOMPARE(run.pick({"lag"}), "60 | 59");
        QVERIFY(!run.err.contains("ACLs"));
    }

    void testNamesTheStepThatFailed_data()
    {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("properties");
        QTest::addColumn<QString>("step");
        QTest::addColumn<QString>("advice");
        const auto row = [](const char* name, const QString& arguments, const QString& properties,
                            const char* step, const char* advice) {
            QTest::newRow(name) << arguments.split(' ') << properties << step << advice;
        };
        const QString tls = "security.protocol=SSL|ssl.ca.location=<ca>";
        row("no such name", "-b inside.invalid:1", "", "name", "spelling");
        row("closed port", "-b 127.0.0.1:1", "", "connection", "port");
        row("TLS not asked for", "-b <TLS>", "", "TLS", "to SSL");
        row("TLS not offered", "-b <PLAINTEXT>", tls, "TLS", "to PLAINTEXT");
        row("unknown authority", "-b <TLS>", "security.protocol=SSL", "TLS", "ssl.ca.location");
        row("wrong name", "-b " + m_facts["TLS"].toString().replace("localhost", "127.0.0.1"), tls, "TLS",
            "a name that the certificate has");
        row("no client certificate", "-b <MTLS>", tls, "TLS", "client certificate");
        row("no login", "-b <CLEAR>", "", "login", "SASL_PLAINTEXT");
        for (const auto* mechanism : {"PLAIN", "SCRAM-SHA-256"})
            row(mechanism, "-b <SASL>", sasl(mechanism, "username=admin password=hunter2"), "login",
                "password");
        row("wrong mechanism", "-b <CLEAR>", sasl("PLAIN", m_admin) + "security.protocol=SASL_PLAINTEXT",
            "login", "one that the broker offers");
        row("wrong client secret", "-b <SASL>",
            sasl("OAUTHBEARER", "clientId=admin clientSecret=hunter2") +
                "sasl.oauthbearer.token.endpoint.url=<issuer>/600",
            "login", "secret");
        row("bad token", "-b <SASL> --token-command echo\thunter2", "ssl.ca.location=<ca>", "login", "token");
        row("no token", "-b <SASL> --token-command false", "ssl.ca.location=<ca>", "login", "token");
        row("no source of tokens", "-b <SASL>", sasl("AWS_MSK_IAM", ""), "login", "Correct");
        row("login not offered", "-b <TLS>", sasl("PLAIN", m_admin), "login", "to SSL");
        row("no ACLs", "-b <SASL>", sasl("PLAIN", "username=limited password=<password>"), "permission",
            "Describe");
        row("advertised", "-b " + m_facts["INSIDE"].toString().replace("inside.invalid", "localhost"), tls,
            "advertised address", "advertised.listeners");
    }
    void testNamesTheStepThatFailed()
    {
        QFETCH(QStringList, arguments);
        QFETCH(QString, properties);
        QFETCH(QString, step);
        QFETCH(QString, advice);
        for (auto& argument : arguments)
            argument = filled(argument);
        const auto run =
            tidemark(QStringList{"test", "--format", "json"} + through("TLS", properties).mid(2) + arguments);
        VERIFY_STATUS(run, 1);
        const auto last = run.rows().value(run.rows().size() - 1);
        QVERIFY2(last["step"] == step && last["advice"].toString().contains(advice),
                 json(last) + run.err.toUtf8());
    }

    void aJavaStoreThatCannotBeReadSaysWhatToDo()
    {
        const auto jks =
            tidemark(QStringList{"offsets"} + through("TLS", "ssl.truststore.location=<folder>/trust.jks"));
        VERIFY_STATUS(jks, 2);
        const auto command =
            jks.err.section('\n', 1, 1) + " -srcstorepass kafka-s3cret -deststorepass kafka-s3cret";
        VERIFY_STATUS(run("sh", {"-c", command}), 0);
        const QString converted =
            "security.protocol=SSL|ssl.truststore.location=<folder>/trust.jks.p12|ssl.truststore.password=";
        VERIFY_STATUS(tidemark(QStringList{"test"} + through("TLS", converted + "<password>")), 0);
        VERIFY_CONTAINS(tidemark(QStringList{"test"} + through("TLS", converted + "hunter2")).err,
                        "does not open");
    }

    void aLimitedUserSeesItsGroupsAndIsToldOfTheRest()
    {
        ask("kafka", "allow", {"GROUP", "seen"});
        ask("kafka", "allow", {"TOPIC", "t"});
        const auto offsets = QStringList{"offsets", "--format", "json"} +
                             through("SASL", sasl("PLAIN", "username=limited password=<password>"));
        QTRY_COMPARE(tidemark(offsets).pick({"group", "lag"}), "seen 60");
        VERIFY_CONTAINS(tidemark(offsets).err, "there may be others");
        VERIFY_CONTAINS(tidemark(offsets + QStringList{"--group", "unseen"}).err, "authorization failed");
    }

    void theTokenCommandRunsAgainBeforeItsTokenExpires()
    {
        QProcess tail;
        tail.start(TIDEMARK_CLI, QStringList{"tail", "--topic", "hidden", "--from", "1", "--limit", "1",
                                             "--token-command", tokenCommand(3)} +
                                     through("SASL", "ssl.ca.location=<ca>"));
        QTRY_VERIFY_WITH_TIMEOUT(readFile(scratchPath("tokens")).count("run") >= 4, 30'000);
        peer("produce", {{"topic", "hidden"}, {"records", 1}});
        QVERIFY(tail.waitForFinished());
        QCOMPARE(tail.readAllStandardOutput(), "v0\n");
    }

    void everyServerIsReachedThroughTheJumpHost()
    {
        qputenv("PATH", ask("jump_host", "bin").toString().toUtf8() + ':' + qgetenv("PATH"));
        const auto inside = [](QString text) { return text.replace("127.0.0.1", "inside.invalid"); };
        const auto made = peer("serialized").toObject();
        peer("produce", {{"topic", "t"}, {"records", QJsonArray{QJsonObject{{"value", made["avro"]}}}}});
        QStringList stores{filled("rediss://:redis%2Fs3cret@inside.invalid:%9?ca=<ca>")
                               .replace("%9", QString::number(peer("secrets")["redisPort"].toInt())),
                           inside(zkStore()),
                           inside(sqlStore("postgresql", filled("table=o&group=g&ca=<ca>"))),
                           inside(sqlStore("mariadb", "table=o&group=g"))};
        for (const auto* server : {"postgresql", "mariadb"})
            sql(server, R"(CREATE TABLE o (topic VARCHAR(9), "partition" INT, "offset" BIGINT))");
        auto route =
            QStringList{"-J", "bastion"} + through("INSIDE", "security.protocol=SSL|ssl.ca.location=<ca>");
        for (const auto& store : stores) {
            const auto scope =
                route + QStringList{"--store", store, "--group", "g", "--topic", "t", "--format", "json"};
            VERIFY_STATUS(
                tidemark(QStringList{"reset", "--to-offset", "1", "--execute", "--observe", "0s"} + scope),
                0);
            QCOMPARE(tidemark(QStringList{"offsets"} + scope).pick({"lag"}), "100");
        }
        const auto tail = [&](const QString& login, const QString& host, const QString& ca) {
            return tidemark(
                QStringList{"tail", "--topic", "t", "--from", "100", "--until", "end", "--schema-registry-ca",
                            ca, "--schema-registry",
                            QString("https://%1@%2:%3").arg(login, host).arg(made["securePort"].toInt())} +
                route);
        };
        VERIFY_CONTAINS(tail("me:registry-s3cret", "inside.invalid", filled("<ca>")).out, "9007199254740993");
        VERIFY_CONTAINS(tail("me:hunter2", "inside.invalid", filled("<ca>")).err, "refused the login");
        VERIFY_CONTAINS(tail("me:hunter2", "127.0.0.1", filled("<ca>")).err, "TLS failed");
        VERIFY_CONTAINS(tail("me:hunter2", "inside.invalid", "").err, "TLS failed");
        VERIFY_STATUS(tidemark(QStringList{"test"} + route), 0);

        route[3].replace("inside.invalid", "127.0.0.1");
        VERIFY_CONTAINS(tidemark(QStringList{"offsets"} + route).err, "verify failed");
        route[3] = "inside.invalid:1";
        VERIFY_CONTAINS(tidemark(QStringList{"test"} + route).out, "the jump host cannot connect");
        route[1] = "stranger";
        VERIFY_CONTAINS(tidemark(QStringList{"offsets"} + route).err, "Permission denied");
        QTRY_COMPARE(run("pgrep", {"-f", ask("jump_host", "bin").toString()}).out, "");
    }

    void aDroppedJumpHostIsDialledAgain()
    {
        QProcess tail;
        tail.start(TIDEMARK_CLI,
                   QStringList{"tail", "-J", "bastion", "--topic", "hidden", "--from", "1", "--limit", "2"} +
                       through("INSIDE", "security.protocol=SSL|ssl.ca.location=<ca>"));
        QVERIFY(tail.waitForReadyRead());
        VERIFY_STATUS(run("pkill", {"-P", QString::number(tail.processId()), "ssh"}), 0);
        peer("produce", {{"topic", "hidden"}, {"records", 1}});
        QVERIFY(tail.waitForFinished());
        QCOMPARE(tail.readAllStandardOutput(), "v0\nv0\n");
        QTRY_COMPARE(run("pgrep", {"-f", ask("jump_host", "bin").toString()}).out, "");
    }

    void passwordsGoToTheKeychainOrAreAskedFor()
    {
        const auto save = [&](const QString& name) {
            return tidemark(QStringList{"profiles", "--save", name, "--store",
                                        "redis://:redis%2Fs3cret@" + address("secure_redis")} +
                            through("SASL", sasl("PLAIN", m_admin)));
        };
        VERIFY_CONTAINS(save("forgetful").err, "no keychain");
        VERIFY_CONTAINS(tidemark({"test", "--profile", "forgetful"}).err, "is missing");
        const auto typed =
            peer("at_terminal", {{"command", QJsonArray{TIDEMARK_CLI, "test", "--profile", "forgetful"}},
                                 {"answers", QJsonArray{"redis/s3cret", "kafka-s3cret"}}})
                .toString();
        m_printed += typed.toUtf8();
        VERIFY_CONTAINS(typed, "Found 1 partition");

        qputenv("DBUS_SESSION_BUS_ADDRESS", address("keychain").toUtf8());
        QVERIFY(!save("kept").err.contains("keychain"));
        VERIFY_CONTAINS(ask("keychain", "lookup", {"kept"}).toString(), "kafka-s3cret");
        VERIFY_STATUS(tidemark({"reset", "--profile", "kept", "--group", "g", "--topic", "t", "--to-latest",
                                "--execute", "--observe", "0s"}),
                      0);
        VERIFY_STATUS(tidemark({"undo", "--profile", "kept", "--execute", "--observe", "0s"}), 0);
        VERIFY_STATUS(tidemark({"report", "--profile", "kept", "--group", "g", "--output",
                                scratchPath("data/report.html")}),
                      0);
        writeScratch("data/shared.toml", tidemark({"profiles", "--export", "kept"}).out);
        VERIFY_STATUS(tidemark({"profiles", "--remove", "kept"}), 0);
        QCOMPARE(ask("keychain", "lookup", {"kept"}).toString(), "");
        VERIFY_STATUS(tidemark({"profiles", "--import", scratchPath("data/shared.toml")}), 0);
        VERIFY_CONTAINS(tidemark({"offsets", "--profile", "kept"}).err, "is missing");
    }

    void anImportedProfileShowsItsCommandsFirst()
    {
        const auto marker = scratchPath("ran");
        const auto file =
            writeScratch("theirs.toml",
                         "[[profile]]\nname = 'theirs'\nbootstrap = 'localhost:1'\ntoken_command = 'touch " +
                             marker.toUtf8() + "'\n");
        const auto refused = tidemark({"profiles", "--import", file});
        VERIFY_STATUS(refused, 1);
        VERIFY_CONTAINS(refused.err, "theirs runs: touch");
        QVERIFY(!tidemark({"profiles"}).out.contains("theirs"));
        VERIFY_STATUS(tidemark({"profiles", "--import", file, "--allow-commands"}), 0);
        QVERIFY(!QFile::exists(marker));
    }

    void aSlipDoesNotGiveAPasswordAway()
    {
        for (const auto* slip : {"-X sasl.pasword=hunter2", "-X sasl.password hunter2",
                                 "-X sasl.password:hunter2==", "--schema-registry me:hunter2@localhost",
                                 "--schema-registry http://me:1/hunter2@localhost",
                                 "--schema-registry http://me:hunter2#@localhost"})
            VERIFY_STATUS(tidemark(QStringList{"profiles", "--save", "slip", "-b", address("kafka")} +
                                   QString(slip).split(' ')),
                          2);
        VERIFY_CONTAINS(tidemark({"offsets", "-b", address("kafka"), "--token-command",
                                  "echo no eyJhbGciOiJSUzI1NiIsImtpZCI6ImsifQ >&2; false"})
                            .err,
                        "exited with 1: no …");
    }

    void noSecretWasPrintedOrSaved()
    {
        int files = 0;
        for (const auto* folder : {"config", "data"}) {
            for (QDirIterator all(scratchPath(folder), QDir::Files, QDirIterator::Subdirectories);
                 all.hasNext(); ++files)
                m_printed += readFile(all.next());
        }
        QVERIFY(files >= 4);
        for (const auto* secret : {"s3cret", "hunter2", "PRIVATE KEY", "eyJhbGci"})
            QVERIFY2(!m_printed.contains(secret), m_printed.mid(m_printed.indexOf(secret) - 200, 300));
    }
};

TIDEMARK_SUITE(SecurityTest)
#include "security_test.moc"
