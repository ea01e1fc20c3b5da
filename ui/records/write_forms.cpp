#include "ui/records/write_forms.h"

#include "core/replay/produce.h"
#include "core/replay/replay.h"
#include "core/settings/profile_file.h"
#include "core/text/escape.h"
#include "ui/common/widgets.h"
#include "ui/records/write_dialog.h"

#include <QCheckBox>
#include <QPlainTextEdit>

namespace tidemark::ui {

static QLineEdit* addLine(WriteDialog* dialog, const QString& title, QLineEdit* edit,
                          const QString& text = {})
{
    edit->setText(text);
    dialog->fields()->addRow(title, edit);
    QObject::connect(edit, &QLineEdit::textChanged, dialog, &WriteDialog::fieldsChanged);
    return edit;
}

static Result<std::string> topicIn(const QLineEdit* edit)
{
    if (edit->text().trimmed().isEmpty())
        return fail(Error::Kind::Usage, "Name the topic to write");
    return edit->text().trimmed().toStdString();
}

static WriteDialog::Plan planToProduce(const ProduceRequest& request, const Connection& connection)
{
    return [=](const std::stop_token& stop) -> Result<WriteDialog::Planned> {
        const auto preview = TRY(previewProduce(request, connection.until(stop)));
        return WriteDialog::Planned{
            preview.sentences(), preview.destination,
            [preview](const std::stop_token& stop, const auto& consent, const ScanListener&) -> Result<Note> {
                const auto written = TRY(runProduce(preview, stop, consent.reason, consent.confirmed));
                return Note{fmt::format("Wrote {}.", counted(written, "record")), written < preview.records};
            }};
    };
}

void askToReplay(const std::shared_ptr<const RecordFeed>& feed, const Connection& connection, QWidget* parent)
{
    const auto query = feed->query();
    auto* dialog = new WriteDialog(QObject::tr("Replay these records"), QObject::tr("Replay"), parent);
    auto* cluster = comboBox("replayCluster", {QObject::tr("This cluster")});
    auto others = loadProfiles().value_or(std::vector<Profile>());
    std::erase_if(others, [&](const Profile& saved) { return saved.name == connection.profile.name; });
    for (const auto& saved : others)
        cluster->addItem(qt(saved.name));
    const auto* topic = addLine(dialog, QObject::tr("To topic"), lineEdit("toTopic"));
    dialog->fields()->addRow(QObject::tr("On"), cluster);
    const auto* rate = addLine(dialog, QObject::tr("Rate"),
                               lineEdit("replayRate", QObject::tr("Records a second; no limit if empty")));
    auto* restart = new QCheckBox(QObject::tr("Begin anew, even if this replay was left unfinished"));
    dialog->fields()->addRow(QString(), restart);
    QObject::connect(cluster, &QComboBox::currentIndexChanged, dialog, &WriteDialog::fieldsChanged);
    QObject::connect(restart, &QCheckBox::toggled, dialog, &WriteDialog::fieldsChanged);

    const auto request = [=]() -> Result<ReplayRequest> {
        ReplayRequest replay{.query = query, .toTopic = TRY(topicIn(topic)), .restart = restart->isChecked()};
        replay.query.span.until = query.span.until.value_or(Position());
        replay.query.newestFirst = false;
        if (cluster->currentIndex() > 0)
            replay.toProfile = others[cluster->currentIndex() - 1];
        if (!rate->text().isEmpty())
            replay.recordsPerSecond = TRY(parseRate(rate->text().toStdString()));
        return replay;
    };
    dialog->launch(
        [=]() -> Result<WriteDialog::Plan> {
            const auto replay = TRY(request());
            return [=](const std::stop_token& stop) -> Result<WriteDialog::Planned> {
                // "The last 100" must mean those in the table, and not the last 100 by now.
                auto shown = replay;
                shown.frozen = TRY(feed->frozen(connection.until(stop)));
                const auto preview = TRY(previewReplay(shown, connection.until(stop)));
                auto sentences = preview.sentences();
                sentences.front() += fmt::format(" The offsets are {}.", rangesText(preview.plan.ranges));
                return WriteDialog::Planned{
                    sentences, preview.destination,
                    [preview](const std::stop_token& stop, const auto& consent,
                              const ScanListener& listener) -> Result<Note> {
                        const auto result =
                            TRY(runReplay(preview, stop, consent.reason, consent.confirmed, listener));
                        return Note{fmt::format("Replayed {}. {}", counted(result.progress.matches, "record"),
                                                result.stopped ? "The same replay resumes from here."
                                                               : result.gap.value_or("")),
                                    result.stopped || result.gap};
                    }};
            };
        },
        [=] { return commandFor(*request(), connection.profile); });
}

/// toPlainText() would also change no-break spaces and line separators that nobody touched.
static std::string editedText(const QPlainTextEdit& editor, std::string_view original)
{
    const auto* lineEnd = original.contains("\r\n") ? "\r\n" : "\n";
    return editor.document()->toRawText().replace(QChar::ParagraphSeparator, lineEnd).toStdString();
}

void askToProduceEdited(const SharedRecord& shown, const Connection& connection, QWidget* parent)
{
    const auto& original = shown->kept.record();
    auto* dialog = new WriteDialog(QObject::tr("Edit and produce"), QObject::tr("Produce"), parent);
    const auto* topic = addLine(dialog, QObject::tr("To topic"), lineEdit("toTopic"), qt(original.topic));
    const auto* key = addLine(dialog, QObject::tr("Key"),
                              lineEdit("editedKey", original.key ? QString() : QObject::tr("(null)")),
                              qt(original.key.value_or("")));
    auto* value = new QPlainTextEdit(qt(original.value.value_or("")));
    value->setObjectName("editedValue");
    value->setTabChangesFocus(true);
    dialog->fields()->addRow(QObject::tr("Value"), value);
    dialog->fields()->addRow(
        QString(),
        paragraph(
            QObject::tr(
                "What you edit is written as UTF-8 text. The rest, and the headers, keep their exact bytes."),
            Tone::Muted));
    QObject::connect(value, &QPlainTextEdit::textChanged, dialog, &WriteDialog::fieldsChanged);

    dialog->launch(
        [=, keyBefore = key->text(),
         valueBefore = value->document()->toRawText()]() -> Result<WriteDialog::Plan> {
            const auto keyText = key->text().toStdString(),
                       valueText = editedText(*value, shown->kept.record().value.value_or(""));
            auto record = shown->kept.record();
            record.timestamp.reset();
            record.key = key->text() == keyBefore ? record.key : keyText;
            record.value = value->document()->toRawText() == valueBefore ? record.value : valueText;
            ProduceRequest request{TRY(topicIn(topic))};
            record.partition =
                key->text() == keyBefore && request.topic == record.topic ? record.partition : -1;
            RecordFormat(RecordFormat::Kind::Json).append(request.line, {&record, record.key, record.value});
            return planToProduce(request, connection);
        },
        {});
}

void askToLoadExport(const QString& path, const QString& topicName, const Connection& connection,
                     QWidget* parent)
{
    auto* dialog = new WriteDialog(QObject::tr("Load an export"), QObject::tr("Load"), parent);
    dialog->fields()->addRow(QObject::tr("File"), paragraph(path));
    const auto* topic = addLine(dialog, QObject::tr("To topic"), lineEdit("toTopic"), topicName);
    dialog->launch(
        [=]() -> Result<WriteDialog::Plan> {
            return planToProduce({TRY(topicIn(topic)), path.toStdString()}, connection);
        },
        [=] {
            auto words = commandWords("produce", connection.profile);
            words.insert(words.end(), {"--topic", *topicIn(topic), "--from-file", path.toStdString()});
            return shellCommand(words);
        });
}

} // namespace tidemark::ui
