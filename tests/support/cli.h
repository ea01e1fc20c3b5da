#pragma once

#include "tests/support/peer.h"
#include "tests/support/suite.h"

namespace tidemark::test {

struct Run {
    int status = -1;
    QByteArray out;
    QString err;
    qint64 milliseconds = 0;

    /// Standard output as JSON Lines.
    QList<QJsonObject> rows() const;
    /// These members of each row, with spaces between them and " | " between rows.
    QString pick(const QStringList& members) const;
};

Run run(const QString& program, const QStringList& arguments, const QByteArray& input = {});
Run cli(const QStringList& arguments);
/// Runs a command against the peer's cluster, with JSON output.
Run cliJson(const QString& command, const QStringList& arguments);

QString redisStore(const QString& rest = {});
QString zkStore(const QString& rest = {});

} // namespace tidemark::test

#define VERIFY_STATUS(run, expected)                                                                         \
    do {                                                                                                     \
        const auto& ran = (run);                                                                             \
        QVERIFY2(ran.status == (expected),                                                                   \
                 qPrintable(QString("status %1: %2").arg(ran.status).arg(ran.err)));                         \
    } while (false)
