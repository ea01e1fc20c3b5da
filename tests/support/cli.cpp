#include "tests/support/cli.h"

#include <QElapsedTimer>
#include <QJsonDocument>
#include <QProcess>

namespace tidemark::test {

QList<QJsonObject> Run::rows() const
{
    QList<QJsonObject> objects;
    for (const auto& line : out.split('\n')) {
        if (!line.isEmpty())
            objects << QJsonDocument::fromJson(line).object();
    }
    return objects;
}

QString Run::pick(const QStringList& members) const
{
    QStringList lines;
    for (const auto& row : rows()) {
        QStringList values;
        for (const auto& member : members)
            values << (!row.contains(member)    ? "(missing)"
                       : row[member].isString() ? row[member].toString()
                                                : json(row[member]));
        lines << values.join(' ');
    }
    return lines.join(" | ");
}

Run run(const QString& program, const QStringList& arguments, const QByteArray& input)
{
    QElapsedTimer timer;
    timer.start();
    QProcess process;
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    const bool exited = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError(),
            timer.elapsed()};
}

Run cli(const QStringList& arguments)
{
    return run(TIDEMARK_CLI, arguments);
}

Run cliJson(const QString& command, const QStringList& arguments)
{
    return cli(QStringList{command, "-b", address("kafka"), "--format", "json"} + arguments);
}

QString redisStore(const QString& rest)
{
    return "redis://" + address("redis") + rest;
}

QString zkStore(const QString& rest)
{
    return "zk://" + address("zookeeper") + rest;
}

} // namespace tidemark::test
