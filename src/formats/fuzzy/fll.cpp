// The FuzzyLite Language: lines of `key: value`, in which some keys begin a section.
#include "formats/fuzzy/fuzzy.hpp"
#include "formats/fuzzy/options.hpp"

namespace formic::formats {
namespace {

class FllReader {
public:
    FllReader(fuzzy::System& system, Diagnostics& diagnostics) : system_(system), diagnostics_(diagnostics) {}

    void read(Text key, const Text& value) {
        if (const auto section = fuzzy::keyword_among<Section>(section_keys, key.value))
            return begin(*section, value);
        if (fuzzy::same_name(key.value, "description")) return;
        if (fuzzy::same_name(key.value, "accumulation")) key.value = "aggregation";  // As in older files.
        switch (section_) {
        case Section::Engine: return report_unknown_key(key, section_keys, "an FLL file", diagnostics_);
        case Section::Input: return read_variable(key, value, system_.inputs.back(), "an input");
        case Section::Output: return read_variable(key, value, system_.outputs.back(), "an output");
        case Section::Rules:
            if (fuzzy::same_name(key.value, "rule")) return system_.blocks.back().rules.push_back(value);
            read_fuzzy_option(key, value, system_.blocks.back(), "a rule block", keys_with("rule"),
                              diagnostics_);
        }
    }

private:
    enum class Section : std::uint8_t { Engine, Input, Output, Rules };
    static constexpr auto section_keys =
        std::to_array<std::string_view>({"Engine", "InputVariable", "OutputVariable", "RuleBlock"});

    static std::vector<std::string_view> keys_with(std::string_view key) {
        return {key, section_keys[1], section_keys[2], section_keys[3]};
    }

    void begin(Section section, const Text& name) {
        if (section == Section::Engine && (!system_.inputs.empty() || !system_.outputs.empty()))
            diagnostics_.error(name.where, "a file can hold only one engine, and 'Engine' goes first");
        section_ = section;
        switch (section) {
        case Section::Engine: system_.name = name; break;
        case Section::Input: system_.inputs.emplace_back().name = one_word(name); break;
        case Section::Output: system_.outputs.emplace_back().name = one_word(name); break;
        case Section::Rules: system_.blocks.emplace_back().name = name;
        }
    }

    Text one_word(const Text& name) {
        Phrase phrase(name, diagnostics_);
        Text word = phrase.word("a name");
        phrase.finish();
        return word;
    }

    template <class Variable>
    void read_variable(const Text& key, const Text& value, Variable& variable, std::string_view kind) {
        if (!fuzzy::same_name(key.value, "term"))
            return read_fuzzy_option(key, value, variable, kind, keys_with("term"), diagnostics_);
        Phrase phrase(value, diagnostics_);
        Text name = phrase.word("the name of a term");
        variable.terms.push_back(read_term(std::move(name), phrase));
    }

    fuzzy::System& system_;
    Diagnostics& diagnostics_;
    Section section_ = Section::Engine;
};

}  // namespace

fuzzy::System read_fll(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics) {
    fuzzy::System system{.name = {"", {file}}};
    FllReader reader(system, diagnostics);
    const std::string plain = fuzzy::with_plain_spaces(file->text());
    const std::string_view text = plain;
    for (std::size_t start = 0, end = 0; start < text.size() && !diagnostics.full(); start = end + 1) {
        end = std::min(text.find_first_of("\r\n", start), text.size());
        std::string_view line = text.substr(start, end - start);
        line = line.substr(0, line.find('#'));
        const std::size_t colon = line.find(':');
        const Text key = trimmed_text(file, line.substr(0, colon), start);
        if (colon != std::string_view::npos) {
            reader.read(key, trimmed_text(file, line.substr(colon + 1), start + colon + 1));
        } else if (!key.value.empty()) {
            diagnostics.error(key.where, "expected a line such as 'key: value', but this one has no colon");
        }
    }
    return system;
}

}  // namespace formic::formats
