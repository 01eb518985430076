// The FuzzyLite Language: lines of `key: value`, in which some keys begin a section.
#include <algorithm>
#include <optional>
#include <set>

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
        case Section::Output:
            note_output_line(key, value);
            return read_variable(key, value, system_.outputs.back(), "an output");
        case Section::Rules:
            if (fuzzy::same_name(key.value, "rule")) return system_.blocks.back().rules.push_back(value);
            read_fuzzy_option(key, value, system_.blocks.back(), "a rule block", keys_with("rule"),
                              diagnostics_);
        }
    }

    void read_comment(std::string_view comment) {
        if (!declared_) declared_ = dialect_in_comment(comment);
    }

    void finish() {
        // Version 6 always writes a defuzzifier's resolution or kind, and later ones only an unusual one. A
        // person who leaves it out seldom writes `lock-previous`, as they all do.
        const auto is_exported = [&](std::size_t output) { return with_lock_line_.contains(output); };
        const bool is_newer = has_newer_shape_ || std::ranges::any_of(with_bare_defuzzifier_, is_exported);
        system_.dialect =
            declared_.value_or(is_newer ? fuzzy::Dialect::Fuzzylite8 : fuzzy::Dialect::Fuzzylite6);
        if (system_.dialect != fuzzy::Dialect::Fuzzylite8) return;
        for (const std::size_t output : with_bare_defuzzifier_)
            system_.outputs[output].defuzzifier.resolution = fuzzy::finer_resolution;
        for (fuzzy::Variable& input : system_.inputs) order_rectangles(input);
        for (fuzzy::Output& output : system_.outputs) order_rectangles(output);
    }

private:
    enum class Section : std::uint8_t { Engine, Input, Output, Rules };
    static constexpr auto section_keys =
        std::to_array<std::string_view>({"Engine", "InputVariable", "OutputVariable", "RuleBlock"});

    static std::vector<std::string_view> keys_with(std::string_view key) {
        return {key, section_keys[1], section_keys[2], section_keys[3]};
    }

    static void order_rectangles(fuzzy::Variable& variable) {
        for (fuzzy::Term& term : variable.terms) {
            std::vector<double>& ends = term.parameters;
            if (term.shape == fuzzy::Shape::Rectangle && ends.size() == 2 && ends[0] > ends[1])
                std::ranges::reverse(ends);
        }
    }

    void note_output_line(const Text& key, const Text& value) {
        const std::size_t output = system_.outputs.size() - 1;
        if (fuzzy::same_keyword(key.value, "lock_previous")) with_lock_line_.insert(output);
        const auto method =
            fuzzy::keyword_among<fuzzy::Defuzzifier::Method>(fuzzy::defuzzifier_names, value.value);
        if (fuzzy::same_name(key.value, "defuzzifier") && method &&
            method != fuzzy::Defuzzifier::Method::None)
            with_bare_defuzzifier_.insert(output);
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
        const fuzzy::Shape shape = variable.terms.emplace_back(read_term(std::move(name), phrase)).shape;
        if (shape == fuzzy::Shape::Arc || shape == fuzzy::Shape::SemiEllipse) has_newer_shape_ = true;
    }

    fuzzy::System& system_;
    Diagnostics& diagnostics_;
    Section section_ = Section::Engine;
    std::optional<fuzzy::Dialect> declared_;
    bool has_newer_shape_ = false;
    std::set<std::size_t> with_bare_defuzzifier_;  ///< Outputs, by their indices.
    std::set<std::size_t> with_lock_line_;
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
        const std::size_t comment = std::min(line.find('#'), line.size());
        reader.read_comment(line.substr(comment));
        line = line.substr(0, comment);
        const std::size_t colon = line.find(':');
        const Text key = trimmed_text(file, line.substr(0, colon), start);
        if (colon != std::string_view::npos) {
            reader.read(key, trimmed_text(file, line.substr(colon + 1), start + colon + 1));
        } else if (!key.value.empty()) {
            diagnostics.error(key.where, "expected a line such as 'key: value', but this one has no colon");
        }
    }
    reader.finish();
    return system;
}

}  // namespace formic::formats
