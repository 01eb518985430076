// An entry of a behaviour's `fuzzy` map, in YAML.
#include <fmt/format.h>

#include "formats/fuzzy/fuzzy.hpp"
#include "formats/fuzzy/options.hpp"
#include "formats/yaml_emitter.hpp"

namespace formic::formats {
namespace {

using YamlLayout = YamlEmitter::Layout;

fuzzy::RuleBlock usual_block() {
    return {.conjunction = fuzzy::Norm::Minimum,
            .disjunction = fuzzy::Norm::Maximum,
            .implication = fuzzy::Norm::Minimum};
}

fuzzy::Variable usual_variable(const fuzzy::Variable& like) {
    return {like.name, like.min, like.max, like.terms};
}

/// The options that an output with these terms has if it names none.
fuzzy::Output usual_variable(const fuzzy::Output& like) {
    using Method = fuzzy::Defuzzifier::Method;
    const bool crisp = std::ranges::all_of(like.terms, fuzzy::is_crisp);
    return {{like.name, like.min, like.max, like.terms},
            fuzzy::Norm::Maximum,
            {crisp ? Method::WeightedAverage : Method::Centroid}};
}

/// A list such as `[0, 10]` reads as its items do, one after the other.
std::optional<Text> read_words(const Node& node, std::string_view what, Diagnostics& diagnostics) {
    if (node.kind != Node::Kind::List) return read_text(node, what, diagnostics);
    Text words{"", node.text.where};
    for (const Node& item : node.items) {
        const std::optional<Text> word = read_text(item, what, diagnostics);
        if (!word) return std::nullopt;
        words.value += word->value + " ";
        if (word->where.offset > words.where.offset)
            words.where.length = word->where.offset + word->where.length - words.where.offset;
    }
    return words;
}

template <class Owner>
void read_option_entry(const Entry& entry, Owner& owner, std::string_view kind,
                       std::vector<std::string_view> other_keys, Diagnostics& diagnostics) {
    const auto is_key = [&](const FuzzyOption<Owner>& option) {
        return fuzzy::same_keyword(option.key, entry.key.value);
    };
    const std::optional<Text> value = std::ranges::any_of(fuzzy_options<Owner>(), is_key)
                                          ? read_words(entry.value, "a value", diagnostics)
                                          : Text{};
    if (value) read_fuzzy_option(entry.key, *value, owner, kind, std::move(other_keys), diagnostics);
}

Text read_rule_word(const Text& name, Diagnostics& diagnostics) {
    if (name.value.empty() || name.value.find_first_of(" \t\r\n(),") != std::string::npos)
        diagnostics.error(name.where,
                          fmt::format("rules could not use the name '{}'; make it one word", name.value));
    return name;
}

template <class Variable>
Variable read_fuzzy_variable(const Entry& declaration, std::string_view kind, Diagnostics& diagnostics) {
    Variable variable;
    variable.name = read_rule_word(declaration.key, diagnostics);
    if (const Node* const terms = declaration.value.find("terms")) {
        for (const Entry& term :
             read_entries(*terms, "a map of terms, such as 'slow: ramp 4 0'", diagnostics)) {
            const std::optional<Text> shape =
                read_text(term.value, "a shape such as 'triangle 0 1 2'", diagnostics);
            if (!shape) continue;
            Phrase phrase(*shape, diagnostics);
            variable.terms.push_back(read_term(read_rule_word(term.key, diagnostics), phrase));
        }
    }
    variable = usual_variable(variable);
    const std::size_t errors = diagnostics.count();
    for (const Entry& entry :
         read_entries(declaration.value, "a map with 'range' and 'terms'", diagnostics)) {
        if (entry.key.value != "terms") read_option_entry(entry, variable, kind, {"terms"}, diagnostics);
    }
    if (diagnostics.count() == errors && declaration.value.find("range") == nullptr &&
        !has_rejected_part(declaration.value))
        diagnostics.error(variable.name.where,
                          fmt::format("'{}' needs a range, such as 'range: [0, 10]'", variable.name.value));
    return variable;
}

void read_sentences(const Node& value, fuzzy::RuleBlock& block, Diagnostics& diagnostics) {
    for (const Node& rule : one_or_many(value)) {
        if (auto text = read_text(rule, "a rule such as 'if a is low then b is high'", diagnostics))
            block.rules.push_back(std::move(*text));
    }
}

fuzzy::RuleBlock read_further_block(const Node& node, fuzzy::RuleBlock block, Diagnostics& diagnostics) {
    block.rules.clear();
    for (const Entry& entry : read_entries(node, "a map with 'rules'", diagnostics)) {
        if (entry.key.value == "rules") {
            read_sentences(entry.value, block, diagnostics);
        } else if (entry.key.value == "name") {
            block.name = read_text(entry.value, "a name", diagnostics).value_or(Text{});
        } else {
            read_option_entry(entry, block, "a rule block", {"name", "rules"}, diagnostics);
        }
    }
    return block;
}

fuzzy::Dialect read_dialect(const Node& value, Diagnostics& diagnostics) {
    const std::optional<Text> text = read_text(value, "a dialect", diagnostics);
    if (!text) return fuzzy::Dialect::Formic;
    Phrase phrase(*text, diagnostics);
    const auto dialect = static_cast<fuzzy::Dialect>(phrase.keyword(fuzzy::dialect_names, "a dialect"));
    phrase.finish();
    return dialect;
}

fuzzy::System read_inline_system(const Entry& declaration, Diagnostics& diagnostics) {
    fuzzy::System system{declaration.key};
    fuzzy::RuleBlock first = usual_block();
    const std::size_t errors = diagnostics.count();
    for (const Entry& entry : declaration.value.entries) {
        const std::string& key = entry.key.value;
        if (key == "inputs") {
            for (const Entry* input : read_ordered_entries(entry.value, "a map of inputs", diagnostics))
                system.inputs.push_back(
                    read_fuzzy_variable<fuzzy::Variable>(*input, "an input", diagnostics));
        } else if (key == "outputs") {
            for (const Entry* output : read_ordered_entries(entry.value, "a map of outputs", diagnostics))
                system.outputs.push_back(
                    read_fuzzy_variable<fuzzy::Output>(*output, "an output", diagnostics));
        } else if (key == "rules") {
            read_sentences(entry.value, first, diagnostics);
        } else if (key == "dialect") {
            system.dialect = read_dialect(entry.value, diagnostics);
        } else if (key != "blocks") {
            read_option_entry(entry, first, "a fuzzy system",
                              {"file", "inputs", "outputs", "rules", "blocks", "dialect"}, diagnostics);
        }
    }
    const Node* const blocks = declaration.value.find("blocks");
    if (declaration.value.find("rules") != nullptr) {
        system.blocks.push_back(first);
    } else if (blocks == nullptr && diagnostics.count() == errors) {
        diagnostics.error(declaration.key.where,
                          fmt::format("'{}' needs 'rules', or else a 'file'", declaration.key.value));
    }
    for (const Node& block : blocks == nullptr ? std::span<const Node>() : one_or_many(*blocks))
        system.blocks.push_back(read_further_block(block, first, diagnostics));
    return system;
}

void read_file_defaults(const Node& value, model::Fuzzy& declaration, Diagnostics& diagnostics) {
    const auto add = [&](const Text& output, const Node& number) {
        const std::optional<Text> text = read_text(number, "a number", diagnostics);
        if (!text) return;
        Phrase phrase(*text, diagnostics);
        declaration.defaults.push_back({output, static_cast<float>(phrase.number())});
        phrase.finish();
    };
    if (value.kind != Node::Kind::Map) add({"", value.text.where}, value);
    for (const Entry& entry : value.entries) add(entry.key, entry.value);
}

template <class Owner>
void write_unusual_options(const Owner& owner, const Owner& usual, YamlEmitter& out) {
    for (const FuzzyOption<Owner>& option : fuzzy_options<Owner>()) {
        if (option.spell != nullptr && option.spell(owner) != option.spell(usual))
            out.key(option.key).text(option.spell(owner));
    }
}

template <class Variable>
void write_fuzzy_variables(std::string_view key, const std::vector<Variable>& variables, YamlEmitter& out) {
    out.key(key).begin_map();
    for (const Variable& variable : variables) {
        out.key(variable.name.value).begin_map();
        out.key("range").begin_list(YamlLayout::OneLine);
        out.text(fmt::to_string(variable.min));
        out.text(fmt::to_string(variable.max));
        out.end_list();
        write_unusual_options(variable, usual_variable(variable), out);
        out.key("terms").begin_map();
        for (const fuzzy::Term& term : variable.terms) out.key(term.name.value).text(spell_term(term));
        out.end_map();
        out.end_map();
    }
    out.end_map();
}

void write_block_entries(const fuzzy::RuleBlock& block, YamlEmitter& out) {
    write_unusual_options(block, usual_block(), out);
    out.key("rules").begin_list();
    for (const Text& rule : block.rules) out.text(rule.value);
    out.end_list();
}

void write_inline_system(const fuzzy::System& system, YamlEmitter& out) {
    if (system.dialect != fuzzy::Dialect::Formic)
        out.key("dialect").text(std::string(fuzzy::keyword_of(fuzzy::dialect_names, system.dialect)));
    write_fuzzy_variables("inputs", system.inputs, out);
    write_fuzzy_variables("outputs", system.outputs, out);
    if (system.blocks.size() == 1 && system.blocks[0].name.value.empty())
        return write_block_entries(system.blocks[0], out);
    out.key("blocks").begin_list();
    for (const fuzzy::RuleBlock& block : system.blocks) {
        out.begin_map();
        if (!block.name.value.empty()) out.key("name").text(block.name.value);
        write_block_entries(block, out);
        out.end_map();
    }
    out.end_list();
}

void write_file_defaults(const std::vector<model::Fuzzy::Default>& defaults, YamlEmitter& out) {
    if (defaults[0].output.value.empty()) return out.key("default").text(fmt::to_string(defaults[0].value));
    out.key("default").begin_map(YamlLayout::OneLine);
    for (const auto& [output, value] : defaults) out.key(output.value).text(fmt::to_string(value));
    out.end_map();
}

}  // namespace

std::optional<model::Fuzzy> read_fuzzy_declaration(const Entry& entry, Diagnostics& diagnostics) {
    const std::size_t errors = diagnostics.count();
    model::Fuzzy declaration{entry.key};
    if (entry.value.kind != Node::Kind::Map) {
        declaration.file = read_text(
            entry.value, "the name of an FLL or FCL file, or a map with 'inputs', 'outputs' and 'rules'",
            diagnostics);
    } else if (const Node* const file = entry.value.find("file")) {
        check_keys(entry.value, std::to_array<std::string_view>({"file", "default"}),
                   "a fuzzy system from a file", diagnostics);
        declaration.file = read_text(*file, "the name of an FLL or FCL file", diagnostics);
        if (const Node* const defaults = entry.value.find("default"))
            read_file_defaults(*defaults, declaration, diagnostics);
    } else {
        declaration.system = std::make_shared<fuzzy::System>(read_inline_system(entry, diagnostics));
    }
    if (diagnostics.count() != errors || has_rejected_part(entry.value)) return std::nullopt;
    return declaration;
}

void write_fuzzy_declaration(const model::Fuzzy& declaration, YamlEmitter& out) {
    if (declaration.file && declaration.defaults.empty())
        return out.key(declaration.name.value).text(declaration.file->value);
    out.key(declaration.name.value).begin_map(declaration.file ? YamlLayout::OneLine : YamlLayout::Lines);
    if (declaration.file) {
        out.key("file").text(declaration.file->value);
        write_file_defaults(declaration.defaults, out);
    } else {
        write_inline_system(*declaration.system, out);
    }
    out.end_map();
}

}  // namespace formic::formats
