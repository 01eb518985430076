#include "tools/analysis/terms.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <queue>

#include "base/calculate_rows.hpp"
#include "runtime/link/kernels/kernels.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic::analysis {
namespace {

Bits compute(Op op, const std::array<Bits, 3>& operands) {
    using runtime::Operand;
    static const runtime::KernelSet& kernels = runtime::kernels_for(runtime::vector_targets().back());
    alignas(64) std::array<std::array<Bits, runtime::max_lanes>, 4> lanes{
        {{}, {operands[0]}, {operands[1]}, {operands[2]}}};
    const std::array<void*, 4> table{lanes[0].data(), lanes[1].data(), lanes[2].data(), lanes[3].data()};
    const runtime::Instruction instruction{kernels.compute(op), Operand::uniform(0), Operand::uniform(1),
                                           Operand::uniform(2), Operand::uniform(3)};
    runtime::Frame frame{.table = table.data(), .count = 1};
    instruction.kernel(instruction, frame);
    return lanes[0][0];
}

}  // namespace

bool Quantity::allows(Bits word) const {
    if (type() == Type::Bool) return word <= 1;
    if (!choices.empty()) return std::ranges::find(choices, word) != choices.end();
    if (!holds_floats(type())) {
        const auto whole = static_cast<std::int32_t>(word);
        return (!min || whole >= *min) && (!max || whole <= *max);
    }
    const auto value = std::bit_cast<float>(word);
    return (!finite || std::isfinite(value)) && (!min || value >= static_cast<float>(*min)) &&
           (!max || value <= static_cast<float>(*max));
}

Terms::Terms() {
    constant(0);
    constant(1);
}

Term Terms::number(float value) {
    return constant(std::bit_cast<Bits>(value));
}

std::optional<Term> Terms::simplified(Op op, Term a, Term b, Term c) const {
    if (op == Op::Select && (bits(a) || b == c)) return a == no ? c : b;
    if (op == Op::Not && graph_[a].op == Op::Not) return graph_[a].operands[0];
    if (op != Op::And && op != Op::Or) return std::nullopt;
    const Term neutral = op == Op::And ? yes : no;
    if (a == neutral || a == b) return b;
    if (b == neutral) return a;
    return std::min(a, b) <= yes ? std::optional(std::min(a, b)) : std::nullopt;
}

Term Terms::make(Op op, Term a, Term b, Term c) {
    if (const auto simpler = simplified(op, a, b, c)) return *simpler;
    if (bits(a) && bits(b) && bits(c)) return constant(compute(op, {*bits(a), *bits(b), *bits(c)}));
    // One spelling for each of these makes `distance(a, b)` the very same as `distance(b, a)`.
    if (const Node squared = graph_[a]; op == Op::Multiply && a == b && squared.op == Op::Subtract) {
        const auto [first, second] = std::minmax(squared.operands[0], squared.operands[1]);
        a = b = make(Op::Subtract, first, second);
    }
    if ((op == Op::Add || op == Op::Multiply) && b < a) std::swap(a, b);
    return graph_.add({.op = op, .operands = {a, b, c}});
}

std::uint32_t Terms::declare(const std::string& key, Quantity quantity) {
    const auto next = static_cast<std::uint32_t>(quantities_.size());
    const std::uint32_t index = key.empty() ? next : by_key_.try_emplace(key, next).first->second;
    if (index == next) {
        quantities_.push_back(std::move(quantity));
        return index;
    }
    Quantity& known = quantities_[index];
    known.min = std::min(known.min, quantity.min);
    known.max = known.max && quantity.max ? std::max(known.max, quantity.max) : std::nullopt;
    if (quantity.choices.empty()) known.choices.clear();
    for (const Bits choice : quantity.choices) {
        if (!known.allows(choice)) known.choices.push_back(choice);
    }
    return index;
}

Term Terms::word_of(std::uint32_t quantity, std::uint32_t word) {
    return graph_.add({.op = Op::Variable, .word = static_cast<std::uint8_t>(word), .index = quantity});
}

std::optional<Bits> Terms::bits(Term term) const {
    return graph_[term].op == Op::Constant ? std::optional(graph_[term].index) : std::nullopt;
}

std::span<const Term> Terms::operands(Term term) const {
    const Node& node = graph_[term];
    if (node.op == Op::Variable) return quantity(term).arguments;
    return {node.operands.data(), operand_count(node.op)};
}

std::vector<Term> Terms::parts(Term term) const {
    std::vector<Term> found;
    std::priority_queue<Term> waiting;
    for (waiting.push(term); !waiting.empty();) {
        const Term next = waiting.top();
        waiting.pop();
        if (!found.empty() && found.back() == next) continue;
        found.push_back(next);
        for (const Term operand : operands(next)) waiting.push(operand);
    }
    std::ranges::reverse(found);
    return found;
}

bool Terms::is_leaf(Term term) const {
    return graph_[term].op == Op::Variable && quantity(term).calculation == nullptr;
}

std::vector<Term> Terms::leaves(Term term) const {
    std::vector<Term> found = parts(term);
    std::erase_if(found, [&](Term part) { return !is_leaf(part); });
    return found;
}

Formula::Formula(const Terms& terms, Term whole) : terms_(terms) {
    const std::vector<Term> all = terms.parts(whole);
    for (const Term term : all) {
        Part& part = parts_.emplace_back(Part{term});
        for (const Term operand : terms.operands(term))
            part.operands.push_back(std::lower_bound(all.begin(), all.end(), operand) - all.begin());
        if (terms.is_leaf(term)) leaves_.push_back(term);
    }
}

bool Formula::holds(const std::vector<Bits>& values) const {
    std::vector<Bits> results;
    results.reserve(parts_.size());
    auto next_leaf = values.begin();
    for (const auto& [term, operands] : parts_) {
        const Node& node = terms_[term];
        if (node.op == Op::Constant) {
            results.push_back(node.index);
        } else if (node.op != Op::Variable) {
            std::array<Bits, 3> words{};
            for (std::size_t i = 0; i < operands.size(); ++i) words[i] = results[operands[i]];
            results.push_back(compute(node.op, words));
        } else if (const Quantity& quantity = terms_.quantity(term); quantity.calculation != nullptr) {
            std::vector<float> row(operands.size());
            for (std::size_t i = 0; i < row.size(); ++i) row[i] = std::bit_cast<float>(results[operands[i]]);
            results.push_back(
                std::bit_cast<Bits>(calculate_rows(*quantity.calculation, row)[quantity.output]));
        } else {
            results.push_back(*next_leaf++);
        }
    }
    return results.back() != 0;
}

}  // namespace formic::analysis
