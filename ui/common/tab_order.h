#pragma once

class QWidget;

namespace tidemark::ui {

/// Moves the focus in the order of the window's layouts. Qt's own order is that in which widgets were
/// given a parent, so one that is added later, such as a banner's button, would come last.
bool moveFocus(QWidget& window, bool forward);

} // namespace tidemark::ui
