#include "ui/shell/main_window.h"

#include "core/settings/profile_file.h"
#include "core/settings/secrets.h"
#include "ui/common/tab_order.h"
#include "ui/common/widgets.h"
#include "ui/connect/connection_page.h"
#include "ui/connect/secrets_page.h"
#include "ui/connect/start_page.h"
#include "ui/session/session.h"
#include "ui/shell/keys_dialog.h"
#include "ui/shell/workspace.h"

#include <QActionGroup>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QScreen>
#include <QStackedWidget>

namespace tidemark::ui {

static Theme savedTheme()
{
    return static_cast<Theme>(windowSettings().value("theme").toInt());
}

MainWindow::MainWindow(Millis timeout) : m_timeout(timeout), m_stack(new QStackedWidget)
{
    applyTheme(savedTheme());
    setWindowIcon(icon("tidemark"));
    setCentralWidget(m_stack);
    buildMenus();
    if (!restoreGeometry(windowSettings().value("geometry").toByteArray()))
        resize(
            QSize(1280, 720).boundedTo(screen()->availableSize() - QSize(0, space(4)))); // less a title bar
}

void MainWindow::buildMenus()
{
    m_connectionMenu = menuBar()->addMenu(tr("&Connection"));
    addCommand(m_connectionMenu, "new", tr("&New…"), QKeySequence::New, [this] { edit(blankProfile()); });
    auto* change = addCommand(m_connectionMenu, "edit", tr("&Edit…"), Qt::CTRL | Qt::Key_Comma, [this] {
        if (m_workspace)
            edit(m_workspace->session().profile());
    });
    addCommand(m_connectionMenu, "disconnect", tr("&All connections"), QKeySequence::Close,
               [this] { leaveWorkspace([this] { showStart(); }); });
    m_connectionMenu->addSeparator()->setObjectName("afterProfiles");
    addCommand(m_connectionMenu, "quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { close(); });
    connect(m_connectionMenu, &QMenu::aboutToShow, this, &MainWindow::fillConnectionMenu);
    connect(m_stack, &QStackedWidget::currentChanged, change,
            [this, change] { change->setEnabled(m_workspace && m_stack->currentWidget() == m_workspace); });

    auto* view = menuBar()->addMenu(tr("&View"));
    auto* themes = new QActionGroup(view);
    for (const auto& [theme, title] : {std::pair(Theme::System, tr("&System theme")),
                                       {Theme::Light, tr("&Light theme")},
                                       {Theme::Dark, tr("&Dark theme")}}) {
        auto* action = themes->addAction(addCommand(view, "theme", title, {}, [theme = theme] {
            windowSettings().setValue("theme", static_cast<int>(theme));
            applyTheme(theme);
        }));
        action->setCheckable(true);
        action->setChecked(theme == savedTheme());
    }

    auto* help = menuBar()->addMenu(tr("&Help"));
    addCommand(help, "keys", tr("&Keys"), QKeySequence::HelpContents, [this] { showKeys(this); });
    addCommand(help, "about", tr("&About Tidemark"), {}, [this] {
        auto* about = new QMessageBox(QMessageBox::NoIcon, tr("About Tidemark"),
                                      tr("Tidemark %1, on Qt %2").arg(TIDEMARK_VERSION, qVersion()),
                                      QMessageBox::Close, this);
        about->setAttribute(Qt::WA_DeleteOnClose);
        about->open();
    });
}

void MainWindow::fillConnectionMenu()
{
    qDeleteAll(m_connectionMenu->findChildren<QAction*>("savedProfile"));
    auto* end = m_connectionMenu->findChild<QAction*>("afterProfiles");
    const auto profiles = loadProfiles().value_or(std::vector<Profile>());
    if (!profiles.empty())
        m_connectionMenu->insertSeparator(end)->setObjectName("savedProfile");
    for (const auto& profile : profiles) {
        const auto title = qt(profile.name).replace('&', "&&");
        m_connectionMenu->insertAction(
            end, addCommand(m_connectionMenu, "savedProfile", title, {}, [this, profile] { open(profile); }));
    }
}

void MainWindow::showOnly(QWidget* page)
{
    if (m_stack->indexOf(page) < 0)
        m_stack->addWidget(page);
    m_stack->setCurrentWidget(page);
    for (int index = m_stack->count() - 1; index >= 0; --index) {
        if (auto* other = m_stack->widget(index); other != page && other != m_workspace) {
            m_stack->removeWidget(other);
            other->deleteLater();
        }
    }
    page->setFocus();
}

void MainWindow::showStart()
{
    auto* start = new StartPage;
    connect(start, &StartPage::openRequested, this, &MainWindow::open);
    connect(start, &StartPage::editRequested, this, &MainWindow::edit);
    m_workspace = nullptr;
    setWindowTitle("Tidemark");
    showOnly(start);
}

void MainWindow::withSecrets(const Profile& profile, const std::function<void(const Profile&)>& next)
{
    m_unlocking.cancel();
    if (missingSecrets(profile).empty())
        return next(profile);
    m_unlocking.start([profile](const std::stop_token&) { return withStoredSecrets(profile); }, next);
}

void MainWindow::open(const Profile& profile)
{
    leaveWorkspace([this, profile] {
        withSecrets(profile, [this](const Profile& known) {
            missingSecrets(known).empty() ? showWorkspace(known) : askForSecrets(known);
        });
    });
}

void MainWindow::askForSecrets(const Profile& profile)
{
    auto* page = new SecretsPage(profile);
    connect(page, &SecretsPage::accepted, this, [this](const Profile& unlocked, bool remember) {
        showWorkspace(unlocked);
        if (remember)
            m_unlocking.start(
                [unlocked](const std::stop_token&) { return keepSecrets(unlocked); },
                [this](const Result<>& kept) { warn(kept ? QString() : qt(kept.error().message)); });
    });
    connect(page, &SecretsPage::editRequested, this, [this, profile] { edit(profile); });
    connect(page, &SecretsPage::rejected, this, &MainWindow::goBack);
    showOnly(page);
}

void MainWindow::showWorkspace(const Profile& profile)
{
    auto connection = Connection::open(profile, {m_timeout}).value();
    if (profile.stores.empty())
        connection.profile.stores.emplace_back();
    m_workspace = new Workspace(connection, m_connectionMenu);
    connect(m_workspace, &Workspace::editConnectionRequested, this,
            [this] { edit(m_workspace->session().profile()); });
    setWindowTitle(qt(profile.title()) + " – Tidemark");
    showOnly(m_workspace);
}

void MainWindow::edit(const Profile& profile)
{
    withSecrets(profile, [this](const Profile& known) {
        auto* page = new ConnectionPage(known, m_timeout);
        connect(page, &ConnectionPage::accepted, this, [this](const Profile& saved, const QString& warning) {
            open(saved);
            warn(warning);
        });
        connect(page, &ConnectionPage::rejected, this, &MainWindow::goBack);
        showOnly(page);
    });
}

void MainWindow::warn(const QString& text)
{
    if (m_workspace && !text.isEmpty())
        emit m_workspace->session().noticed(text);
}

void MainWindow::goBack()
{
    m_workspace ? showOnly(m_workspace) : showStart();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    windowSettings().setValue("geometry", saveGeometry());
    event->setAccepted(m_mayClose || unfinishedWork().isEmpty());
    if (!event->isAccepted())
        leaveWorkspace([this] {
            m_mayClose = true;
            close();
        });
}

QStringList MainWindow::unfinishedWork() const
{
    return m_workspace ? m_workspace->unfinishedWork() : QStringList();
}

void MainWindow::leaveWorkspace(const std::function<void()>& next)
{
    const auto work = unfinishedWork();
    if (work.isEmpty())
        return next();
    auto* dialog = new QDialog(this);
    dialog->setWindowTitle(tr("Close this connection?"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* stay = button(tr("Keep it open"), "keepOpen", "primary");
    auto* leave = button(tr("&Close anyway"), "closeAnyway");
    dialog->setLayout(
        column({heading(dialog->windowTitle(), 1.3), paragraph(work.join('\n')), row({stretch, leave, stay})},
               2, 1.5));
    dialog->setMinimumWidth(space(54));
    connect(stay, &QPushButton::clicked, dialog, &QDialog::reject);
    connect(leave, &QPushButton::clicked, dialog, &QDialog::accept);
    connect(dialog, &QDialog::accepted, this, next, Qt::QueuedConnection);
    dialog->open();
    stay->setFocus();
}

bool MainWindow::focusNextPrevChild(bool next)
{
    return moveFocus(*this, next);
}

} // namespace tidemark::ui
