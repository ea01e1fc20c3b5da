#include "core/settings/folders.h"

#include "core/text/words.h"

#include <QDir>
#include <QStandardPaths>

namespace tidemark {

std::string configFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation).toStdString() +
           "/tidemark";
}

std::string dataFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString() + "/tidemark";
}

Result<> makePrivateFolder(const std::string& path)
{
    if (QDir(qt(path)).exists())
        return {};
    if (!QDir().mkpath(qt(path)) ||
        !QFile::setPermissions(qt(path), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner))
        return fail(Error::Kind::Failed, "Cannot create the folder {}", path);
    return {};
}

} // namespace tidemark
