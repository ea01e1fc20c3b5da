#pragma once

#include "core/edit/apply.h"
#include "ui/common/banners.h"
#include "ui/session/session.h"

namespace tidemark::ui {

QString titleOf(const EditRequest& request);
/// Whose offsets, in which store and on which cluster.
QString scopeOf(const EditRequest& request, const Profile& profile);
QString historyOf(const Session::Activity& activity);
std::vector<Notice> noticesOf(const Preview& preview);
std::vector<Notice> noticesOf(const Applied& applied);

} // namespace tidemark::ui
