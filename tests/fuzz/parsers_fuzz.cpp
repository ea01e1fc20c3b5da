// libFuzzer's entry to the parsers that we wrote. An input is a letter that picks one, a pattern, a line
// break, and the data to try the pattern on.

#include "core/discovery/survey.h"
#include "core/edit/offsets_file.h"
#include "core/expr/expression.h"
#include "core/stores/cells/codec.h"

using namespace tidemark;

static void fuzzExpression(std::string_view text, std::string_view value)
{
    const auto filter = Expressions::compile(text, ""), selection = Expressions::compile("", text);
    const Record record{.key = "k", .value = value};
    std::string selected;
    if (selection) {
        const auto evaluator = Evaluator::create(*selection);
        evaluator->load(record);
        evaluator->select(selected);
    }
    // Inside `not not`, the condition takes no shortcut.
    if (const auto slow = Expressions::compile(fmt::format("not not ({})", text), "");
        filter && filter->filters() && slow) {
        const auto one = Evaluator::create(*filter), other = Evaluator::create(*slow);
        one->load(record);
        other->load(record);
        if (one->matches() != other->matches())
            std::abort();
        one->load(record);
        if (one->valueIsJson() != other->valueIsJson() || one->matches() != other->matches())
            std::abort();
    }
}

/// Whatever is written must read back.
static void fuzzValue(const Layout& layout, std::string_view value)
{
    const std::array changes{Change{{"g", "t", 0}, {}, 7}, Change{{"g", "t", 1}, {}, std::nullopt},
                             Change{{"g", "u", 1}, {}, 9}};
    const std::optional<std::string> bytes(value);
    for (const auto& change : changes) {
        const std::array keys{&change.key};
        const auto before = entriesFor(layout, {.bytes = bytes}, keys).front();
        if (!before.error.empty() && !before.replaceable)
            continue;
        for (const auto& old : {bytes, std::optional<std::string>()}) {
            const auto after = patchCell(layout, old, std::array{&change},
                                         ValueModel::of(layout, bytes).value_or(ValueModel()));
            if (after && entriesFor(layout, {.bytes = *after}, keys).front().offset != change.offset)
                std::abort();
        }
    }
}

static void fuzzDiscovery(std::string_view name, std::string_view value)
{
    static const ClusterFacts facts{.topics{{"t", {{{}, {}}}}, {"orders", {{{}}}}}};
    static const TopicFinder topics(facts);
    static const std::set<std::string, std::less<>> groups;
    Survey survey({topics, groups, name.starts_with('/')});
    survey.add(0, {std::string(name), {}, std::string(value)});
    Discovery found;
    chooseLayouts(*StoreSpec::parse("redis://h"), survey, {{"t", {{0, 99}, {0, 99}}}, {"orders", {{0, 99}}}},
                  found);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    const std::string_view input(data, size);
    const auto end = input.find('\n');
    if (end == 0 || end == std::string_view::npos)
        return -1;
    const auto pattern = input.substr(1, end - 1), rest = input.substr(end + 1);
    if (input[0] == 'e') {
        fuzzExpression(pattern, rest);
    } else if (input[0] == 'v') {
        if (const auto value = ValueTemplate::parse(pattern))
            fuzzValue({.value = *value}, rest);
    } else if (input[0] == 's') {
        if (const auto store = StoreSpec::parse(pattern)) {
            store->layout.key.matches(rest, {});
            fuzzValue(store->layout, rest);
        }
    } else if (input[0] == 'd') {
        fuzzDiscovery(pattern, rest);
    } else {
        std::ignore = parseOffsetsFile(rest, "kafka");
    }
    return 0;
}
