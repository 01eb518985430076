#include "tools/analysis/solver.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_set>

#include <fmt/format.h>

#include "base/maths.hpp"
#include "tools/analysis/search.hpp"

namespace formic::analysis {
namespace {

std::string text_of(Symbol symbol, std::span<const std::string> symbols) {
    const auto is_it = [&](std::string_view text) { return Symbol(text) == symbol; };
    if (const auto known = std::ranges::find_if(symbols, is_it); known != symbols.end()) return *known;
    const auto* const spare = std::ranges::find_if(spare_symbols, is_it);
    if (spare != spare_symbols.end()) return std::string(*spare);
    return symbol == Symbol() ? "" : fmt::format("#{}", symbol.id);
}

std::string text_of(const Value& value, std::span<const std::string> symbols) {
    const Value::Bits& bits = value.bits();
    const auto part = [&](std::size_t index) { return maths::canonical(std::bit_cast<float>(bits[index])); };
    switch (value.type()) {
    case Type::Float: return fmt::to_string(part(0));
    case Type::Int: return fmt::to_string(static_cast<std::int32_t>(bits[0]));
    case Type::Bool: return fmt::to_string(bits[0] != 0);
    case Type::Vec2: return fmt::format("vec2({}, {})", part(0), part(1));
    case Type::Vec3: return fmt::format("vec3({}, {}, {})", part(0), part(1), part(2));
    case Type::Symbol: return fmt::format("'{}'", text_of(*value.as<Symbol>(), symbols));
    case Type::Moment: return value == Value(Type::Moment, {}) ? "never" : "some moment";
    case Type::List:
    case Type::Map: return fmt::format("some {}", name_of(value.type()));
    case Type::Agent: break;
    }
    return value == Value(Agent{}) ? "none" : "some agent";
}

}  // namespace

Example example_of(std::string name, const Value& value, Role role, std::span<const std::string> symbols) {
    return {std::move(name), value, text_of(value, symbols), role};
}

Solver::Solver(Terms& terms, SolverBudget budget)
    : terms_(terms),
      steps_each_(std::min(budget.effort, SolverBudget::most_effort) * 1000),
      exact_steps_left_(std::uint64_t{steps_each_} * SolverBudget::hard_questions) {}

Answer Solver::ask(Term condition) {
    if (terms_.bits(condition)) return {condition == Terms::no ? Verdict::Impossible : Verdict::Possible};
    Answer whole;
    for (const Term part : independent_parts(condition)) {
        if (!answers_.contains(part)) answers_.emplace(part, solve(part));
        const Answer& answer = answers_[part];
        if (answer.verdict == Verdict::Impossible) return answer;
        whole.verdict = std::max(whole.verdict, answer.verdict);
        whole.values.insert(answer.values.begin(), answer.values.end());
    }
    if (whole.verdict != Verdict::Possible) whole.values.clear();
    return whole;
}

std::vector<Term> Solver::independent_parts(Term condition) {
    std::vector<Term> conjuncts;
    std::unordered_set<Term> seen;
    for (std::vector waiting{condition}; !waiting.empty();) {
        const Term term = waiting.back();
        waiting.pop_back();
        const Node& node = terms_[term];
        if (!seen.insert(term).second) continue;
        if (node.op == Op::And) waiting.insert(waiting.end(), {node.operands[1], node.operands[0]});
        if (node.op != Op::And) conjuncts.push_back(term);
    }
    std::vector<std::size_t> groups(conjuncts.size());
    std::iota(groups.begin(), groups.end(), 0);
    const auto group_of = [&](std::size_t index) {
        while (groups[index] != index) index = groups[index] = groups[groups[index]];
        return index;
    };
    std::unordered_map<Term, std::size_t> first_reader;
    for (std::size_t i = 0; i < conjuncts.size(); ++i) {
        for (const Term leaf : terms_.leaves(conjuncts[i])) {
            const std::size_t other = group_of(first_reader.try_emplace(leaf, i).first->second);
            groups[group_of(i)] = other;
        }
    }
    std::vector<Term> parts(conjuncts.size(), Terms::yes);
    for (std::size_t i = 0; i < conjuncts.size(); ++i)
        parts[group_of(i)] = terms_.both(parts[group_of(i)], conjuncts[i]);
    std::erase(parts, Terms::yes);
    return parts;
}

Term Solver::outline(Term condition) {
    const auto opaque = [&](Term term, const Value& like) {
        if (terms_.bits(term) || terms_.is_leaf(term)) return term;
        return terms_.word_of(terms_.declare(fmt::format("outline {}", term), {.initial = like}));
    };
    std::unordered_map<Term, Term> outlines;
    const auto truth = [&](Term term) {
        return outlines.contains(term) ? outlines[term] : opaque(term, false);
    };
    for (const Term term : terms_.parts(condition)) {
        const Op op = terms_[term].op;
        const auto [a, b, c] = terms_[term].operands;
        if (op == Op::And || op == Op::Or || op == Op::Not) {
            outlines.emplace(term, terms_.make(op, truth(a), truth(b)));
        } else if (is_comparison(op) && (terms_.bits(a) || terms_.bits(b))) {
            const Value like = op < Op::IntAdd ? Value(0.0F) : Value(0);
            outlines.emplace(term, terms_.make(op, opaque(a, like), opaque(b, like)));
        }
    }
    return truth(condition);
}

// From the cheapest way to the dearest.
Answer Solver::solve(Term condition) {
    const Term coarse = outline(condition);
    if (coarse != condition && ask(coarse).verdict == Verdict::Impossible) return {Verdict::Impossible};
    const Formula formula(terms_, condition);
    ValueSearch search(formula);
    std::optional<std::vector<Bits>> found = search.try_likely();
    if (search.is_exhausted()) return {Verdict::Impossible};
    Verdict failure = Verdict::OutOfBudget;
    for (const auto arithmetic : {Prover::Arithmetic::Open, Prover::Arithmetic::Exact}) {
        if (!found && arithmetic == Prover::Arithmetic::Exact) found = search.try_scattered();
        if (found) break;
        Proof proof = prove(formula, arithmetic);
        if (proof.result == Proof::Result::Impossible) return {Verdict::Impossible};
        const bool has_values = proof.result == Proof::Result::Candidate;
        failure = has_values ? Verdict::Undecided : Verdict::OutOfBudget;
        if (has_values && formula.holds(proof.values)) found = std::move(proof.values);
    }
    if (!found) return {failure};
    search.tidy(*found);
    Answer answer;
    for (std::size_t leaf = 0; leaf < found->size(); ++leaf)
        answer.values[formula.leaves()[leaf]] = (*found)[leaf];
    return answer;
}

Proof Solver::prove(const Formula& formula, Prover::Arithmetic arithmetic) {
    if (arithmetic == Prover::Arithmetic::Open) return prover_.prove(formula, arithmetic, steps_each_);
    Proof proof = prover_.prove(formula, arithmetic, std::min<std::uint64_t>(steps_each_, exact_steps_left_));
    exact_steps_left_ -= std::min(exact_steps_left_, proof.steps);
    return proof;
}

std::vector<Example> Solver::examples(const std::map<Term, Bits>& values,
                                      std::span<const std::string> symbols) const {
    std::map<std::uint32_t, std::pair<const Quantity*, Value::Bits>> wholes;
    for (const auto& [leaf, word] : values) {
        const Quantity& quantity = terms_.quantity(leaf);
        if (quantity.name.empty()) continue;
        auto& whole =
            wholes.try_emplace(terms_[leaf].index, &quantity, quantity.initial.bits()).first->second;
        whole.second[terms_[leaf].word] = word;
    }
    std::vector<Example> examples;
    for (const auto& entry : wholes) {
        const auto& [quantity, bits] = entry.second;
        examples.push_back(example_of(quantity->name, {quantity->type(), bits}, quantity->role, symbols));
    }
    return examples;
}

}  // namespace formic::analysis
