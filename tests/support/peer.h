#pragma once

#include <QJsonArray>
#include <QJsonObject>

namespace tidemark::test {

/// Calls a method of tests/interop/peer.py, which runs the servers and the clients that are not
/// ours. Any failure there, a server that will not start included, is fatal to the suite.
QJsonValue peer(const QString& call, QJsonObject arguments = {});
void stopPeer();

QString address(const QString& server);
void control(const QJsonValue& server, const QString& action);
void createTopic(const QString& topic, int partitions, int records, QJsonObject options = {});
/// `offsets` is indexed by partition; null skips one.
void commit(const QString& group, const QString& topic, const QJsonArray& offsets);
QString redisCli(const QStringList& arguments, const QString& server = "redis");
/// A server's attribute, or what one of its methods returns.
QJsonValue ask(const QString& server, const QString& name, const QJsonArray& arguments = {});
void zkSet(const QJsonObject& nodes);

/// Compact JSON, which makes for readable comparisons.
QByteArray json(const QJsonValue& value);
const QJsonValue null;

} // namespace tidemark::test
