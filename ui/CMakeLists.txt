file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(tidemark_ui STATIC ${sources})
set_target_properties(tidemark_ui PROPERTIES AUTOMOC ON)
target_link_libraries(tidemark_ui PUBLIC tidemark_core Qt6::Widgets PRIVATE Qt6::DBus Qt6::Svg)
target_precompile_headers(tidemark_ui PRIVATE ${TIDEMARK_COMMON_HEADERS} <QApplication> <QBoxLayout>
    <QCheckBox> <QComboBox> <QDialog> <QFormLayout> <QLabel> <QLineEdit> <QMenu> <QPainter>
    <QPushButton> <QSplitter> <QStyledItemDelegate> <QTableView> <QTimer> <QToolButton>)

set(resource_folder "${PROJECT_SOURCE_DIR}/resources")
file(GLOB resources CONFIGURE_DEPENDS "${resource_folder}/*/*")
qt_add_resources(tidemark_ui resources PREFIX / BASE "${resource_folder}" FILES ${resources})
qt_add_resources(tidemark_ui manual PREFIX / BASE "${PROJECT_SOURCE_DIR}" FILES "${PROJECT_SOURCE_DIR}/docs/keys.md")
