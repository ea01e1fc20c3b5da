#include "ui/common/theme.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QRegularExpression>
#include <QSvgRenderer>

#include <map>

namespace tidemark::ui {
namespace {

bool darkTheme = false;

QByteArray resource(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

class TintedIcon final : public QIconEngine {
public:
    TintedIcon(QByteArray svg, Tone tone) : m_svg(std::move(svg)), m_tone(tone) {}

    QIconEngine* clone() const override { return new TintedIcon(m_svg, m_tone); }
    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State) override
    {
        const auto color = mode == QIcon::Disabled ? themeColor("faint") : colorOf(m_tone);
        QSvgRenderer(QByteArray(m_svg).replace("currentColor", color.name().toLatin1()))
            .render(painter, rect);
    }
    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

private:
    QByteArray m_svg;
    Tone m_tone;
};

} // namespace

QColor themeColor(std::string_view name)
{
    static const std::map<std::string_view, std::pair<QRgb, QRgb>> lightAndDark{
        {"window", {0xf7f8fa, 0x1b1f26}},    {"surface", {0xffffff, 0x14171d}},
        {"sidebar", {0xeef1f5, 0x20252d}},   {"hover", {0xe6eaf0, 0x2a303a}},
        {"selection", {0xdbeafb, 0x1f3a57}}, {"border", {0xdde2e9, 0x2e3540}},
        {"outline", {0xc6cdd8, 0x414a58}},   {"text", {0x1b2330, 0xe4e8ee}},
        {"muted", {0x5a6678, 0x9ca7b7}},     {"faint", {0x929cab, 0x687384}},
        {"accent", {0x0f6fb8, 0x62b0f0}},    {"button", {0x0f6fb8, 0x1f74ba}},
        {"good", {0x17753f, 0x5dcb8a}},      {"goodWash", {0xe1f4e8, 0x173324}},
        {"warning", {0x935d00, 0xeab54f}},   {"warningWash", {0xfdf1d6, 0x3a2f15}},
        {"bad", {0xbf2a2a, 0xff8585}},       {"badWash", {0xfde6e6, 0x42201f}},
    };
    const auto& [light, dark] = lightAndDark.at(name);
    return darkTheme ? dark : light;
}

const char* nameOf(Tone tone)
{
    constexpr std::array names{"text", "muted", "accent", "good", "warning", "bad"};
    return names.at(static_cast<std::size_t>(tone));
}

QColor colorOf(Tone tone)
{
    return themeColor(nameOf(tone));
}

void applyTheme(Theme theme)
{
    // Qt 6.4 cannot be asked for the colour scheme, so the desktop's own palette tells.
    static const bool systemIsDark = [] {
        const bool dark = QApplication::palette().window().color().lightness() < 128;
        QApplication::setStyle("Fusion");
        return dark;
    }();
    darkTheme = theme == Theme::Dark || (theme == Theme::System && systemIsDark);

    QPalette palette(themeColor("surface"), themeColor("window"));
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText}) {
        palette.setColor(role, themeColor("text"));
        palette.setColor(QPalette::Disabled, role, themeColor("faint"));
    }
    palette.setColor(QPalette::Base, themeColor("surface"));
    palette.setColor(QPalette::Highlight, themeColor("selection"));
    palette.setColor(QPalette::PlaceholderText, themeColor("faint"));
    palette.setColor(QPalette::Link, themeColor("accent"));
    QApplication::setPalette(palette);

    const QString source = resource(":/themes/style.qss");
    static const QRegularExpression variable(R"((?<=: |solid )@(\w+))");
    auto sheet = source;
    for (const auto& match : variable.globalMatch(source))
        sheet.replace(match.captured() + ';', themeColor(match.captured(1).toStdString()).name() + ';');
    qApp->setStyleSheet(sheet);
}

QIcon icon(const QString& name, Tone tone)
{
    return QIcon(new TintedIcon(resource(":/icons/" + name + ".svg"), tone));
}

} // namespace tidemark::ui
