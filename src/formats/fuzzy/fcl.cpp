// The Fuzzy Control Language of IEC 61131-7, with what fuzzylite and jFuzzyLogic add to it.
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "formats/fuzzy/fcl_tokens.hpp"
#include "formats/fuzzy/fuzzy.hpp"
#include "formats/fuzzy/options.hpp"

namespace formic::formats {
namespace {

using fuzzy::Norm;
using fuzzy::Shape;
using DefuzzifierMethod = fuzzy::Defuzzifier::Method;

/// FCL has no way to give one. A file in the standard's own form is taken to mean the exact figure.
constexpr std::uint32_t standard_resolution = 1000;

struct FclWord {
    std::string_view word;
    std::string_view meaning;
};

constexpr auto fcl_norms = std::to_array<FclWord>({
    {"MIN", "minimum"},
    {"PROD", "algebraic_product"},
    {"BDIF", "bounded_difference"},
    {"DPROD", "drastic_product"},
    {"DMIN", "drastic_product"},
    {"EPROD", "einstein_product"},
    {"HPROD", "hamacher_product"},
    {"HAMACHER", "hamacher_product"},
    {"NMIN", "nilpotent_minimum"},
    {"NIPMIN", "nilpotent_minimum"},
    {"MAX", "maximum"},
    {"ASUM", "algebraic_sum"},
    {"PROBOR", "algebraic_sum"},
    {"BSUM", "bounded_sum"},
    {"DSUM", "drastic_sum"},
    {"DMAX", "drastic_sum"},
    {"ESUM", "einstein_sum"},
    {"EINSTEIN", "einstein_sum"},
    {"HSUM", "hamacher_sum"},
    {"NMAX", "nilpotent_maximum"},
    {"NIPMAX", "nilpotent_maximum"},
    {"NSUM", "normalized_sum"},
    {"SUM", "unbounded_sum"},
});
constexpr auto fcl_methods = std::to_array<FclWord>({
    {"COG", "centroid"},
    {"COA", "bisector"},
    {"LM", "smallest_of_maximum"},
    {"MM", "mean_of_maximum"},
    {"RM", "largest_of_maximum"},
    {"COGS", "weighted_average"},
    {"COGF", "weighted_average"},
    {"COGSS", "weighted_sum"},
});
constexpr auto fcl_shapes = std::to_array<FclWord>({
    {"TRIAN", "triangle"},
    {"TRAPE", "trapezoid"},
    {"GAUSS", "gaussian"},
    {"GAUSS2", "gaussian_product"},
});

/// Puts the full name in place of an abbreviation at the start.
Text spelt_out(Text text, std::span<const FclWord> words) {
    const std::size_t length = std::min(text.value.find_first_of(fuzzy::blanks), text.value.size());
    const auto found = std::ranges::find_if(words, [&](const FclWord& each) {
        return fuzzy::same_name(each.word, std::string_view(text.value).substr(0, length));
    });
    if (found != words.end()) text.value.replace(0, length, found->meaning);
    return text;
}

/// The `or` that goes with an `and`, and the other way round. Both families are in the same order.
Norm partner_of(Norm norm) {
    constexpr int apart = static_cast<int>(Norm::Maximum) - static_cast<int>(Norm::Minimum);
    if (norm == Norm::None || norm > Norm::NilpotentMaximum) return Norm::Minimum;
    return static_cast<Norm>(static_cast<int>(norm) + (norm < Norm::Maximum ? apart : -apart));
}

class FclReader {
public:
    FclReader(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics)
        : tokens_(file, diagnostics), diagnostics_(diagnostics) {}

    fuzzy::System read() {
        const std::initializer_list<std::string_view> parts{"VAR_INPUT", "VAR_OUTPUT", "FUZZIFY",
                                                            "DEFUZZIFY", "RULEBLOCK",  "END_FUNCTION_BLOCK"};
        system_.name.where = tokens_.where();
        tokens_.expect("FUNCTION_BLOCK");
        if (!fuzzy::keyword_among<int>(std::span(parts), tokens_.peek()) && !tokens_.at("VAR"))
            system_.name = tokens_.name("a name");
        for (bool open = true; open;) {
            switch (tokens_.one_of(parts)) {
            case 0: declare(system_.inputs); break;
            case 1: declare(system_.outputs); break;
            case 2: read_input(); break;
            case 3: read_output(); break;
            case 4: read_block(); break;
            default: open = false;
            }
        }
        if (!tokens_.peek().empty())
            tokens_.fail_to_find("the end of the file", "; it can hold only one function block");
        for (fuzzy::Variable& input : system_.inputs) complete_range(input);
        for (fuzzy::Output& output : system_.outputs) complete(output);
        return std::move(system_);
    }

private:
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
        for (fuzzy::Variable* input = declared(system_.inputs, "VAR_INPUT"); input != nullptr;) {
            switch (tokens_.one_of({"TERM", "RANGE", "ENABLED", "LOCK", "END_FUZZIFY"})) {
            case 0: input->terms.push_back(as_input_term(read_fcl_term())); break;
            case 1: read_range(*input); break;
            case 2: input->enabled = read_flag(); break;
            case 3: read_locks(*input, nullptr); break;
            default: return;
            }
        }
    }

    void read_output() {
        for (fuzzy::Output* output = declared(system_.outputs, "VAR_OUTPUT"); output != nullptr;) {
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
            case 5: output->aggregation = read_fcl_norm(Norm::Maximum); break;
            case 6: read_default(*output); break;
            default: return;
            }
        }
    }

    void read_block() {
        const std::initializer_list<std::string_view> keys{"RULE", "AND",     "OR",           "ACT",
                                                           "ACCU", "ENABLED", "END_RULEBLOCK"};
        fuzzy::RuleBlock& block = system_.blocks.emplace_back();
        Norm& accumulation = accumulations_.emplace_back(Norm::None);
        block.name.where = tokens_.where();
        if (!fuzzy::keyword_among<int>(std::span(keys), tokens_.peek())) block.name = tokens_.name("a name");
        for (bool open = true; open;) {
            switch (tokens_.one_of(keys)) {
            case 0:
                if (!tokens_.at(":")) tokens_.name("the rule's number");
                tokens_.expect(":");
                block.rules.push_back(tokens_.statement({"RULE", "END_RULEBLOCK"}));
                break;
            case 1: block.conjunction = read_fcl_norm(Norm::Minimum); break;
            case 2: block.disjunction = read_fcl_norm(Norm::Maximum); break;
            case 3: block.implication = read_fcl_norm(Norm::Minimum); break;
            case 4: accumulation = read_fcl_norm(Norm::Maximum); break;
            case 5: block.enabled = read_flag(); break;
            default: open = false;
            }
        }
        if (block.conjunction == Norm::None) block.conjunction = partner_of(block.disjunction);
        if (block.disjunction == Norm::None) block.disjunction = partner_of(block.conjunction);
        if (block.implication == Norm::None) block.implication = Norm::Minimum;
    }

    void take_assignment() {
        if (!tokens_.take(":")) tokens_.expect(":=");
    }

    Text setting() {
        take_assignment();
        Text value = tokens_.name("a value");
        tokens_.take(";");
        return value;
    }

    bool read_flag() { return Phrase(setting(), diagnostics_).flag(); }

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
        // These three have their numbers in another order.
        if (tokens_.take("GBELL")) return read_reordered(std::move(name), Shape::Bell, {1, 2, 0});
        if (tokens_.take("SIGM")) return read_reordered(std::move(name), Shape::Sigmoid, {1, 0});
        if (tokens_.take("DSIGM"))
            return read_reordered(std::move(name), Shape::SigmoidDifference, {1, 0, 2, 3});
        Phrase phrase(spelt_out(tokens_.statement({"TERM", "END_FUZZIFY", "END_DEFUZZIFY"}), fcl_shapes),
                      diagnostics_);
        return read_term(std::move(name), phrase);
    }

    fuzzy::Term read_points(Text name) {
        fuzzy::Term term{std::move(name), Shape::Discrete};
        while (tokens_.take("(")) {
            term.parameters.push_back(tokens_.number());
            tokens_.expect(",");
            term.parameters.push_back(tokens_.number());
            tokens_.expect(")");
            tokens_.take(",");
        }
        tokens_.take(";");
        return term;
    }

    fuzzy::Term read_reordered(Text name, Shape shape, std::initializer_list<std::size_t> places) {
        fuzzy::Term term{std::move(name), shape, std::vector<double>(places.size())};
        for (const std::size_t place : places) term.parameters[place] = tokens_.number();
        tokens_.expect(";");
        return term;
    }

    /// A singleton holds at one value of an input.
    static fuzzy::Term as_input_term(fuzzy::Term term) {
        if (term.shape != Shape::Constant || term.parameters.size() != 1) return term;
        return {term.name, Shape::Rectangle, {term.parameters[0], term.parameters[0]}};
    }

    static void complete_range(fuzzy::Variable& variable) {
        const bool has_places =
            std::ranges::any_of(variable.terms, [](const auto& term) { return !positions(term).empty(); });
        if (has_places && !variable.lock_range && variable.min == -fuzzy::unbounded &&
            variable.max == fuzzy::unbounded)
            std::tie(variable.min, variable.max) = fuzzy::extent(variable);
    }

    /// The standard has `ACCU` in the blocks of rules, where it holds for the outputs that they conclude.
    Norm accumulation_for(const fuzzy::Output& output) {
        Norm found = Norm::None;
        for (std::size_t i = 0; i < system_.blocks.size(); ++i) {
            const fuzzy::RuleBlock& block = system_.blocks[i];
            const auto about_output = [&](const Text& rule) { return concludes(rule, output); };
            if (accumulations_[i] == Norm::None || std::ranges::none_of(block.rules, about_output)) continue;
            if (found != Norm::None && found != accumulations_[i]) {
                tokens_.fail(block.name.where,
                             fmt::format("an earlier block has another ACCU for '{}'", output.name.value));
            }
            found = accumulations_[i];
        }
        // The standard's NSUM scales the whole sum down, which moves no result.
        return found == Norm::NormalizedSum ? Norm::UnboundedSum : found;
    }

    bool concludes(Text rule, const fuzzy::Output& output) {
        std::ranges::replace(rule.value, ',', ' ');
        bool after_then = false;
        bool after_name = false;
        for (Phrase words({rule.value}, diagnostics_); !words.at_end();) {
            const std::string word = words.word({}).value;
            if (after_name && fuzzy::same_name(word, "is")) return true;
            after_name = after_then && fuzzy::same_name(word, output.name.value);
            after_then = after_then || fuzzy::same_name(word, "then");
        }
        return false;
    }

    void complete(fuzzy::Output& output) {
        complete_range(output);
        fuzzy::Defuzzifier& defuzzifier = output.defuzzifier;
        const bool singletons =
            std::ranges::all_of(output.terms, [](const auto& term) { return term.shape == Shape::Constant; });
        if (singletons && defuzzifier.method == DefuzzifierMethod::Centroid)
            defuzzifier.method = DefuzzifierMethod::WeightedAverage;
        if (const Norm accumulation = accumulation_for(output);
            accumulation != Norm::None && output.aggregation == Norm::None) {
            output.aggregation = accumulation;
            if (fuzzy::looks_across_range(defuzzifier)) defuzzifier.resolution = standard_resolution;
            if (singletons && defuzzifier.method == DefuzzifierMethod::WeightedAverage)
                defuzzifier.method = DefuzzifierMethod::CentroidOfSingletons;
        }
        if (!fuzzy::looks_across_range(defuzzifier)) return;
        if (output.aggregation == Norm::None) output.aggregation = Norm::Maximum;
        for (const fuzzy::Term& term : output.terms) {
            if (term.shape == Shape::Constant)
                tokens_.fail(term.name.where,
                             fmt::format("the singleton '{}' has no area, so its output needs METHOD : COGS",
                                         term.name.value));
        }
    }

    FclTokens tokens_;
    Diagnostics& diagnostics_;
    fuzzy::System system_;
    std::vector<Norm> accumulations_;  ///< For each block.
};

}  // namespace

fuzzy::System read_fcl(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics) {
    return FclReader(file, diagnostics).read();
}

}  // namespace formic::formats
