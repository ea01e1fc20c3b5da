#include "tests/support/peer.h"

#include <QJsonDocument>
#include <QProcess>

namespace tidemark::test {

static std::unique_ptr<QProcess> peerProcess;

QJsonValue peer(const QString& call, QJsonObject arguments)
{
    if (!peerProcess) {
        peerProcess = std::make_unique<QProcess>();
        peerProcess->setWorkingDirectory(TIDEMARK_SOURCE_DIR "/tests");
        peerProcess->setProcessChannelMode(QProcess::ForwardedErrorChannel);
        peerProcess->start(TIDEMARK_SOURCE_DIR "/.deps/venv/bin/python", {"-m", "interop.peer"});
    }
    arguments["call"] = call;
    peerProcess->write(json(arguments) + '\n');
    while (!peerProcess->canReadLine()) {
        if (!peerProcess->waitForReadyRead(280'000))
            qFatal("The test servers did not answer %s. Set them up with ./dev test.", qPrintable(call));
    }
    const auto reply = QJsonDocument::fromJson(peerProcess->readLine()).object();
    if (!reply.contains("result"))
        qFatal("%s failed:\n%s", qPrintable(call), qPrintable(reply["error"].toString()));
    return reply["result"];
}

void stopPeer()
{
    if (const auto process = std::move(peerProcess)) {
        process->closeWriteChannel();
        process->waitForFinished();
    }
}

QString address(const QString& server)
{
    return peer("address", {{"server", server}}).toString();
}

void control(const QJsonValue& server, const QString& action)
{
    peer("control", {{"server", server}, {"action", action}});
}

void createTopic(const QString& topic, int partitions, int records, QJsonObject options)
{
    options["topic"] = topic;
    options["partitions"] = partitions;
    options["records"] = records;
    peer("create_topic", options);
}

void commit(const QString& group, const QString& topic, const QJsonArray& offsets)
{
    peer("commit", {{"group", group}, {"topic", topic}, {"offsets", offsets}});
}

QJsonValue ask(const QString& server, const QString& name, const QJsonArray& arguments)
{
    return peer("ask", {{"server", server}, {"name", name}, {"arguments", arguments}});
}

QString redisCli(const QStringList& arguments, const QString& server)
{
    return peer("redis_cli", {{"arguments", QJsonArray::fromStringList(arguments)}, {"server", server}})
        .toString();
}

void zkSet(const QJsonObject& nodes)
{
    peer("zk_set", {{"nodes", nodes}});
}

QByteArray json(const QJsonValue& value)
{
    return QJsonDocument(QJsonArray() << value).toJson(QJsonDocument::Compact).mid(1).chopped(1);
}

} // namespace tidemark::test
