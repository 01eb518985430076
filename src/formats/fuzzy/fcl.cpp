// The Fuzzy Control Language of IEC 61131-7, with what fuzzylite and jFuzzyLogic add to it.
#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "formats/fuzzy/fcl_dialects.hpp"
#include "formats/fuzzy/fcl_tokens.hpp"
#include "formats/fuzzy/fuzzy.hpp"
#include "formats/fuzzy/options.hpp"

namespace formic::formats {
namespace {

using fuzzy::Norm;
using fuzzy::Shape;

enum class FclTool : std::uint8_t { Both, Fuzzylite, JFuzzyLogic };

struct FclWord {
    std::string_view word;
    std::string_view meaning;
    FclTool tool = FclTool::Both;
};

constexpr auto fcl_norms = std::to_array<FclWord>({
    {"MIN", "minimum"},
    {"PROD", "algebraic_product"},
    {"BDIF", "bounded_difference"},
    {"DPROD", "drastic_product", FclTool::Fuzzylite},
    {"DMIN", "drastic_product", FclTool::JFuzzyLogic},
    {"EPROD", "einstein_product", FclTool::Fuzzylite},
    {"HPROD", "hamacher_product", FclTool::Fuzzylite},
    {"HAMACHER", "hamacher_product", FclTool::JFuzzyLogic},
    {"NMIN", "nilpotent_minimum", FclTool::Fuzzylite},
    {"NIPMIN", "nilpotent_minimum", FclTool::JFuzzyLogic},
    {"MAX", "maximum"},
    {"ASUM", "algebraic_sum"},
    {"PROBOR", "algebraic_sum", FclTool::JFuzzyLogic},
    {"BSUM", "bounded_sum"},
    {"DSUM", "drastic_sum", FclTool::Fuzzylite},
    {"DMAX", "drastic_sum", FclTool::JFuzzyLogic},
    {"ESUM", "einstein_sum", FclTool::Fuzzylite},
    {"EINSTEIN", "einstein_sum", FclTool::JFuzzyLogic},
    {"HSUM", "hamacher_sum", FclTool::Fuzzylite},
    {"NMAX", "nilpotent_maximum", FclTool::Fuzzylite},
    {"NIPMAX", "nilpotent_maximum", FclTool::JFuzzyLogic},
    {"NSUM", "normalized_sum"},
    {"SUM", "unbounded_sum", FclTool::JFuzzyLogic},
});
constexpr auto fcl_methods = std::to_array<FclWord>({
    {"COG", "centroid"},
    {"COA", "bisector"},
    {"LM", "smallest_of_maximum"},
    {"MM", "mean_of_maximum"},
    {"RM", "largest_of_maximum"},
    {"COGS", "weighted_average"},
    {"COGF", "weighted_average", FclTool::JFuzzyLogic},
    {"COGSS", "weighted_sum", FclTool::Fuzzylite},
});

/// A shape of jFuzzyLogic's.
struct FclShape {
    std::string_view word;
    Shape shape;
    std::array<std::size_t, 4> places;  ///< Which parameter each of its numbers is.
};

constexpr auto fcl_shapes = std::to_array<FclShape>({
    {"TRIAN", Shape::Triangle, {0, 1, 2}},
    {"TRAPE", Shape::Trapezoid, {0, 1, 2, 3}},
    {"GAUSS", Shape::Gaussian, {0, 1}},
    {"GAUSS2", Shape::GaussianProduct, {0, 1, 2, 3}},
    {"GBELL", Shape::Bell, {1, 2, 0}},
    {"SIGM", Shape::Sigmoid, {1, 0}},
    {"DSIGM", Shape::ClippedSigmoidDifference, {1, 0, 2, 3}},
});

bool is_same_input(const fuzzy::Variable& a, const fuzzy::Variable& b) {
    const auto spelt = [](const fuzzy::Term& term) { return term.name.value + " " + spell_term(term); };
    return a.enabled == b.enabled && a.lock_range == b.lock_range &&
           std::ranges::equal(a.terms, b.terms, {}, spelt, spelt);
}

/// The function blocks of a file run side by side, and share the inputs that they declare alike.
void add_function(fuzzy::System& system, fuzzy::System more, Diagnostics& diagnostics) {
    const auto refuse = [&](const Text& name) {
        diagnostics.error(name.where,
                          fmt::format("an earlier function block has another '{}'; rename one, or "
                                      "give each block a file of its own",
                                      name.value));
    };
    for (fuzzy::Variable& input : more.inputs) {
        const std::optional<std::size_t> known = fuzzy::index_named(system.inputs, input.name.value);
        if (!known) {
            system.inputs.push_back(std::move(input));
        } else if (input.name.value != system.inputs[*known].name.value ||
                   !is_same_input(input, system.inputs[*known])) {
            refuse(input.name);
        }
    }
    for (fuzzy::Output& output : more.outputs) {
        if (fuzzy::index_named(system.outputs, output.name.value)) refuse(output.name);
        system.outputs.push_back(std::move(output));
    }
    std::ranges::move(more.blocks, std::back_inserter(system.blocks));
}

class FclReader {
public:
    FclReader(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics)
        : errors_before_(diagnostics.count()), tokens_(file, diagnostics), diagnostics_(diagnostics) {}

    fuzzy::System read() {
        for (const std::string& comment : tokens_.comments()) read_comment(comment);
        std::vector<FclFunction> functions;
        do {
            read_function();
            functions.push_back(std::exchange(function_, {}));
        } while (!tokens_.peek().empty());
        if (diagnostics_.count() != errors_before_) return {};
        if (functions.size() > 1) signs_.jfuzzylogic = true;
        fuzzy::System system = interpret_fcl(functions[0], signs_, diagnostics_);
        for (const FclFunction& function : std::span(functions).subspan(1))
            add_function(system, interpret_fcl(function, signs_, diagnostics_), diagnostics_);
        return system;
    }

private:
    void read_comment(std::string_view comment) {
        if (!signs_.declared) signs_.declared = dialect_in_comment(comment);
        constexpr std::string_view name = "fuzzylite ";
        const std::size_t at = comment.find(name);
        if (!comment.starts_with("//Code automatically generated with ") || at == std::string_view::npos)
            return;
        signs_.fuzzylite = true;
        const std::string_view version = comment.substr(at + name.size());
        if (fuzzy::number_in(version.substr(0, version.find('.'))) > 6)
            signs_.fuzzylite_version = fuzzy::Dialect::Fuzzylite8;
    }

    void read_function() {
        fuzzy::System& system = function_.system;
        const Location start = tokens_.where();
        tokens_.expect("FUNCTION_BLOCK");
        system.name = tokens_.title(
            {"VAR", "VAR_INPUT", "VAR_OUTPUT", "FUZZIFY", "DEFUZZIFY", "RULEBLOCK", "END_FUNCTION_BLOCK"});
        if (system.name.value.empty()) system.name.where = start;
        while (true) {
            switch (tokens_.one_of(
                {"VAR_INPUT", "VAR_OUTPUT", "FUZZIFY", "DEFUZZIFY", "RULEBLOCK", "END_FUNCTION_BLOCK"})) {
            case 0: declare(system.inputs); break;
            case 1: declare(system.outputs); break;
            case 2: read_input(); break;
            case 3: read_output(); break;
            case 4: read_block(); break;
            default: return;
            }
        }
    }

    /// Puts the full name in place of an abbreviation.
    Text spelt_out(Text text, std::span<const FclWord> words) {
        const auto found = std::ranges::find_if(
            words, [&](const FclWord& each) { return fuzzy::same_name(each.word, text.value); });
        const FclTool tool = found == words.end() ? FclTool::Fuzzylite : found->tool;
        if (tool == FclTool::Fuzzylite) signs_.fuzzylite = true;
        if (tool == FclTool::JFuzzyLogic) signs_.jfuzzylogic = true;
        if (found != words.end()) text.value = found->meaning;
        return text;
    }

    template <class Variable>
    void declare(std::vector<Variable>& variables) {
        while (!tokens_.peek().empty() && !tokens_.take("END_VAR")) {
            do {
                variables.emplace_back().name = tokens_.name("the name of a variable");
            } while (tokens_.take(","));
            tokens_.expect(":");
            tokens_.one_of({"REAL", "LREAL", "INT", "DINT"});
            tokens_.take(";");
            if (tokens_.at("RANGE") && tokens_.peek_second() != ":" && tokens_.take("RANGE"))
                read_range(variables.back());
        }
    }

    template <class Variable>
    Variable* declared(std::vector<Variable>& variables, std::string_view section) {
        const Text name = tokens_.name("the name of a variable");
        if (const auto index = fuzzy::index_named(variables, name.value)) return &variables[*index];
        NearestName nearest(name.value);
        for (const Variable& variable : variables) nearest.consider(variable.name.value);
        tokens_.fail(name.where,
                     fmt::format("'{}' is not declared in {}{}", name.value, section, nearest.hint()));
        return nullptr;
    }

    void read_input() {
        for (fuzzy::Variable* input = declared(function_.system.inputs, "VAR_INPUT"); input != nullptr;) {
            switch (tokens_.one_of({"TERM", "RANGE", "ENABLED", "LOCK", "END_FUZZIFY"})) {
            case 0: input->terms.push_back(read_fcl_term()); break;
            case 1:
                signs_.like_fuzzylite = true;
                read_range(*input);
                break;
            case 2: input->enabled = read_flag(); break;
            case 3: read_locks(*input, nullptr); break;
            default: return;
            }
        }
    }

    void read_output() {
        fuzzy::Output* const output = declared(function_.system.outputs, "VAR_OUTPUT");
        if (output == nullptr) return;
        output->lock_is_implied = true;
        while (true) {
            switch (tokens_.one_of(
                {"TERM", "RANGE", "ENABLED", "LOCK", "METHOD", "ACCU", "DEFAULT", "END_DEFUZZIFY"})) {
            case 0: output->terms.push_back(read_fcl_term()); break;
            case 1: read_range(*output); break;
            case 2: output->enabled = read_flag(); break;
            case 3: read_locks(*output, &output->lock_previous); break;
            case 4:
                read_fuzzy_option({"defuzzifier"}, spelt_out(setting(), fcl_methods), *output, {}, {},
                                  diagnostics_);
                break;
            case 5:
                signs_.like_fuzzylite = true;
                output->aggregation = read_fcl_norm(Norm::Maximum);
                break;
            case 6: read_default(*output); break;
            default: return;
            }
        }
    }

    void read_block() {
        const std::initializer_list<std::string_view> keys{"RULE", "AND",     "OR",           "ACT",
                                                           "ACCU", "ENABLED", "END_RULEBLOCK"};
        fuzzy::RuleBlock& block = function_.system.blocks.emplace_back();
        FclFunction::Block& written = function_.blocks.emplace_back();
        block.name = tokens_.title(keys);
        while (true) {
            switch (tokens_.one_of(keys)) {
            case 0: block.rules.push_back(read_rule()); break;
            case 1: written.latest_operator = block.conjunction = read_fcl_norm(Norm::Minimum); break;
            case 2: written.latest_operator = block.disjunction = read_fcl_norm(Norm::Maximum); break;
            case 3: block.implication = read_fcl_norm(Norm::Minimum); break;
            case 4:
                signs_.jfuzzylogic = true;
                written.accumulation = read_fcl_norm(Norm::Maximum);
                break;
            case 5: block.enabled = read_flag(); break;
            default: return;
            }
        }
    }

    Text read_rule() {
        if (!tokens_.at(":")) tokens_.name("the rule's number");
        tokens_.expect(":");
        if (tokens_.peek() != "if") signs_.jfuzzylogic = true;  // fuzzylite has it only in small letters.
        Text rule = tokens_.statement({"RULE", "END_RULEBLOCK"});
        if (!tokens_.take(";")) signs_.like_fuzzylite = true;
        return rule;
    }

    void take_assignment() {
        if (!tokens_.take(":") && !tokens_.take("=")) tokens_.expect(":=");
    }

    Text setting() {
        take_assignment();
        Text value = tokens_.name("a value");
        tokens_.take(";");
        return value;
    }

    bool read_flag() {
        signs_.fuzzylite = true;
        return Phrase(setting(), diagnostics_).flag();
    }

    Norm read_fcl_norm(Norm family) {
        Phrase phrase(spelt_out(setting(), fcl_norms), diagnostics_);
        return read_norm(phrase, family);
    }

    void read_range(fuzzy::Variable& variable) {
        if (!tokens_.at("(")) take_assignment();
        const bool bracketed = tokens_.take("(");
        variable.min = tokens_.number();
        tokens_.expect("..");
        variable.max = tokens_.number();
        if (bracketed) tokens_.expect(")");
        tokens_.take(";");
    }

    void read_locks(fuzzy::Variable& variable, bool* previous) {
        signs_.fuzzylite = true;
        take_assignment();
        do {
            if (previous != nullptr && tokens_.take("PREVIOUS")) {
                *previous = true;
            } else {
                tokens_.expect("RANGE");
                variable.lock_range = true;
            }
        } while (tokens_.take("|"));
        tokens_.take(";");
    }

    void read_default(fuzzy::Output& output) {
        take_assignment();
        output.lock_is_implied = false;
        if (tokens_.at("nan") || tokens_.peek_second() == "|") signs_.like_fuzzylite = true;
        do {
            if (tokens_.take("NC")) {
                output.lock_previous = true;
            } else {
                output.fallback = tokens_.number();
            }
        } while (tokens_.take("|"));
        tokens_.take(";");
    }

    fuzzy::Term read_fcl_term() {
        Text name = tokens_.name("the name of a term");
        take_assignment();
        if (tokens_.at("(")) return read_points(std::move(name));
        for (const FclShape& shape : fcl_shapes) {
            if (tokens_.take(shape.word)) return read_shape(std::move(name), shape);
        }
        const std::string_view word = tokens_.peek();
        const bool is_input = tokens_.peek_second() == ";" && is_input_name(word);
        if (is_input || tokens_.at("COSINE") || tokens_.at("FUNCTION")) {
            if (word != "Cosine" && word != "Function") signs_.jfuzzylogic = true;
        } else if (!fuzzy::number_in(word)) {
            signs_.fuzzylite = true;
        }
        Text text = tokens_.statement({"TERM", "END_FUZZIFY", "END_DEFUZZIFY"});
        tokens_.take(";");
        if (is_input) return {.name = std::move(name), .shape = Shape::Function, .formula = std::move(text)};
        Phrase phrase(std::move(text), diagnostics_);
        return read_term(std::move(name), phrase);
    }

    [[nodiscard]] bool is_input_name(std::string_view word) const {
        return !fuzzy::number_in(word) &&
               std::ranges::any_of(function_.system.inputs,
                                   [&](const fuzzy::Variable& input) { return input.name.value == word; });
    }

    void read_parameter(fuzzy::Term& term, std::size_t place) {
        term.parameters.resize(std::max(term.parameters.size(), place + 1), fuzzy::no_value);
        if (is_input_name(tokens_.peek())) {
            signs_.jfuzzylogic = true;
            term.moving[place] = tokens_.name("an input");
        } else {
            term.parameters[place] = tokens_.number();
        }
    }

    fuzzy::Term read_points(Text name) {
        fuzzy::Term term{std::move(name), Shape::Discrete};
        while (tokens_.take("(")) {
            read_parameter(term, term.parameters.size());
            tokens_.expect(",");
            read_parameter(term, term.parameters.size());
            tokens_.expect(")");
            tokens_.take(",");
        }
        tokens_.take(";");
        return term;
    }

    fuzzy::Term read_shape(Text name, const FclShape& shape) {
        signs_.jfuzzylogic = true;
        fuzzy::Term term{std::move(name), shape.shape};
        for (const std::size_t place :
             std::span(shape.places).first(fuzzy::parameter_names(shape.shape).size()))
            read_parameter(term, place);
        if (!tokens_.at("TERM") && !tokens_.at("END_FUZZIFY") && !tokens_.at("END_DEFUZZIFY"))
            tokens_.expect(";");
        return term;
    }

    std::size_t errors_before_;
    FclTokens tokens_;
    Diagnostics& diagnostics_;
    FclFunction function_;
    FclSigns signs_;
};

}  // namespace

fuzzy::System read_fcl(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics) {
    return FclReader(file, diagnostics).read();
}

}  // namespace formic::formats
