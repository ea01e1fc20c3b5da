#pragma once

#include "core/edit/apply.h"
#include "ui/common/banners.h"
#include "ui/session/session.h"

namespace tidemark::ui {

QString titleOf(const EditRequest& request);
/// Whose offsets, in which store and on which cluster. An undo or a saved plan knows that only once planned.
QString scopeOf(EditRequest request, const Profile& profile, const Plan* plan = nullptr);
QString historyOf(const Session::Activity& activity);
std::vector<Notice> noticesOf(const Preview& preview, bool sourceIsMoving);
std::vector<Notice> noticesOf(const Applied& applied);

} // namespace tidemark::ui
