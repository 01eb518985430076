#include "tools/analysis/prover.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include <z3++.h>

namespace formic::analysis {
namespace {

using z3::expr;

/// Terms have no types. Each is made in the sort that suits its operation, and converted by its user.
class Encoding {
public:
    Encoding(z3::context& context, const Formula& formula, bool exact)
        : z3_(context), terms_(formula.terms()), exact_(exact), facts_(context) {
        for (const Formula::Part& part : formula.parts()) {
            std::vector<expr> operands;
            operands.reserve(part.operands.size());
            for (const std::uint32_t operand : part.operands) operands.push_back(parts_[operand]);
            parts_.push_back(encode(part.term, operands));
        }
        facts_.push_back(truth(parts_.back()));
    }

    [[nodiscard]] expr whole() const { return z3::mk_and(facts_); }
    [[nodiscard]] const std::vector<expr>& leaves() const { return leaves_; }

private:
    template <class Make, class... Arguments>
    expr made(Make make, const Arguments&... arguments) {
        Z3_ast result = make(z3_, arguments...);
        z3_.check_error();
        return {z3_, result};
    }

    z3::sort floats() { return z3_.fpa_sort(8, 24); }
    expr nearest() { return made(Z3_mk_fpa_rne); }
    expr number(float value) { return made(Z3_mk_fpa_numeral_float, value, floats()); }
    expr whole_number(std::int32_t value) { return z3_.bv_val(value, 32); }
    expr is_nan(const expr& a) { return made(Z3_mk_fpa_is_nan, a); }
    expr is_finite(const expr& a) { return !is_nan(a) && !made(Z3_mk_fpa_is_infinite, a); }
    expr less(const expr& a, const expr& b) { return made(Z3_mk_fpa_lt, a, b); }
    expr at_most(const expr& a, const expr& b) { return made(Z3_mk_fpa_leq, a, b); }
    expr any_word() { return z3_.bv_const(std::to_string(parts_.size()).c_str(), 32); }

    expr word(const expr& a) { return a.is_bool() ? z3::ite(a, whole_number(1), whole_number(0)) : a; }
    expr truth(const expr& a) { return a.is_bool() ? a : a != 0; }
    expr real(const expr& a) { return a.is_fpa() ? a : made(Z3_mk_fpa_to_fp_bv, word(a), floats()); }

    expr encode(Term term, const std::vector<expr>& operands) {
        const Op op = terms_[term].op;
        if (op == Op::Constant) return z3_.bv_val(terms_[term].index, 32);
        if (op == Op::Variable) return terms_.is_leaf(term) ? leaf(terms_.quantity(term)) : any_word();
        const expr& a = operands.front();
        const expr& b = operands.back();
        switch (op) {
        case Op::Not: return !truth(a);
        case Op::And: return truth(a) && truth(b);
        case Op::Or: return truth(a) || truth(b);
        case Op::Select:
            return operands[1].is_fpa() || b.is_fpa() ? z3::ite(truth(a), real(operands[1]), real(b))
                                                      : z3::ite(truth(a), word(operands[1]), word(b));
        case Op::ToFloat: return made(Z3_mk_fpa_to_fp_signed, nearest(), word(a), floats());
        default: return op < Op::IntAdd ? on_floats(op, real(a), real(b)) : on_ints(op, word(a), word(b));
        }
    }

    expr leaf(const Quantity& quantity) {
        expr bits = leaves_.emplace_back(any_word());
        if (quantity.type() == Type::Bool) facts_.push_back(z3::ule(bits, 1));
        if (!quantity.choices.empty()) {
            z3::expr_vector choices(z3_);
            for (const Bits choice : quantity.choices) choices.push_back(bits == z3_.bv_val(choice, 32));
            facts_.push_back(z3::mk_or(choices));
        }
        if (holds_floats(quantity.type())) {
            const expr value = real(bits);
            if (quantity.finite) facts_.push_back(is_finite(value));
            if (quantity.min) facts_.push_back(at_most(number(static_cast<float>(*quantity.min)), value));
            if (quantity.max) facts_.push_back(at_most(value, number(static_cast<float>(*quantity.max))));
            return bits;
        }
        const auto bound = [&](double value) {
            return whole_number(static_cast<std::int32_t>(std::clamp(value, -0x1p31, 0x1p31 - 1)));
        };
        if (quantity.min) facts_.push_back(bits >= bound(std::ceil(*quantity.min)));
        if (quantity.max) facts_.push_back(bits <= bound(std::floor(*quantity.max)));
        return bits;
    }

    expr on_ints(Op op, const expr& a, const expr& b) {
        const bool costly = op >= Op::IntMultiply && op <= Op::IntRemainder;
        if (costly && !exact_) return any_word();
        switch (op) {
        case Op::IntAdd: return a + b;
        case Op::IntSubtract: return a - b;
        case Op::IntMultiply: return a * b;
        case Op::IntDivide: return z3::ite(b == 0, b, a / b);
        case Op::IntRemainder: return z3::ite(b == 0, b, z3::srem(a, b));
        case Op::IntMin: return z3::ite(b < a, b, a);
        case Op::IntMax: return z3::ite(a < b, b, a);
        case Op::IntLess: return a < b;
        case Op::IntLessEqual: return a <= b;
        case Op::IntEqual: return a == b;
        default: return a != b;
        }
    }

    expr on_floats(Op op, const expr& a, const expr& b) {
        switch (op) {
        case Op::Negate: return made(Z3_mk_fpa_neg, a);
        case Op::Abs: return made(Z3_mk_fpa_abs, a);
        case Op::Min: return z3::ite(less(b, a), b, a);
        case Op::Max: return z3::ite(less(a, b), b, a);
        case Op::Less: return less(a, b);
        case Op::LessEqual: return at_most(a, b);
        case Op::Equal: return made(Z3_mk_fpa_eq, a, b);
        case Op::NotEqual: return !made(Z3_mk_fpa_eq, a, b);
        default: return exact_ ? exactly(op, a, b) : left_open(op, a, b);
        }
    }

    expr exactly(Op op, const expr& a, const expr& b) {
        switch (op) {
        case Op::Add: return made(Z3_mk_fpa_add, nearest(), a, b);
        case Op::Subtract: return made(Z3_mk_fpa_sub, nearest(), a, b);
        case Op::Multiply: return made(Z3_mk_fpa_mul, nearest(), a, b);
        case Op::Divide: return made(Z3_mk_fpa_div, nearest(), a, b);
        case Op::Sqrt: return made(Z3_mk_fpa_sqrt, nearest(), a);
        case Op::Floor: return made(Z3_mk_fpa_round_to_integral, made(Z3_mk_fpa_rtn), a);
        case Op::Ceil: return made(Z3_mk_fpa_round_to_integral, made(Z3_mk_fpa_rtp), a);
        case Op::Round: return made(Z3_mk_fpa_round_to_integral, made(Z3_mk_fpa_rna), a);
        case Op::ToInt: {
            using Limits = std::numeric_limits<std::int32_t>;
            const expr cut = made(Z3_mk_fpa_to_sbv, made(Z3_mk_fpa_rtz), a, 32U);
            const expr low = z3::ite(at_most(a, number(-0x1p31F)), whole_number(Limits::min()), cut);
            return z3::ite(is_nan(a), whole_number(0),
                           z3::ite(at_most(number(0x1p31F), a), whole_number(Limits::max()), low));
        }
        default: return left_open(op, a, b);
        }
    }

    expr left_open(Op op, const expr& a, const expr& b) {
        if (op == Op::ToInt) return any_word();
        expr result = real(any_word());
        const expr size = made(Z3_mk_fpa_abs, result);
        if (op == Op::Sqrt || op == Op::Exp) facts_.push_back(!less(result, number(0)));
        if (op == Op::Sin || op == Op::Cos) facts_.push_back(!less(number(1), size));
        if (op == Op::Remainder) facts_.push_back(!at_most(made(Z3_mk_fpa_abs, b), size));
        if (op == Op::Multiply) keep_order({false, a, b, result});
        if (op == Op::Add || op == Op::Subtract)
            keep_order({true, a, op == Op::Add ? b : made(Z3_mk_fpa_neg, b), result});
        return result;
    }

    struct Operation {
        bool adds;
        expr a;
        expr b;
        expr result;
    };

    // Rounding keeps order, so of two sums or products that share an operand, the other operand says which is
    // less.
    void keep_order(const Operation& latest) {
        constexpr std::size_t most_compared = 16;
        const auto& [adds, a, b, result] = latest;
        const expr is_tame = adds ? is_finite(a) || is_finite(b) : is_finite(a) && is_finite(b);
        facts_.push_back(z3::ite(is_nan(a) || is_nan(b), is_nan(result), !(is_tame && is_nan(result))));
        for (const Operation& own : {latest, Operation{adds, b, a, result}}) {
            compare(own, {adds, own.a, number(adds ? 0 : 1), own.a});
            if (!adds) compare(own, {adds, own.a, number(0), number(0)});
            for (const Operation& other : operations_) {
                if (other.adds == adds && z3::eq(other.a, own.a)) compare(own, other);
            }
            if (operations_.size() < most_compared) operations_.push_back(own);
        }
    }

    void compare(const Operation& one, const Operation& other) {
        const expr rises = one.adds ? z3_.bool_val(true) : at_most(number(0), one.a);
        facts_.push_back(z3::implies(rises && at_most(one.b, other.b), !less(other.result, one.result)));
        facts_.push_back(z3::implies(rises && at_most(other.b, one.b), !less(one.result, other.result)));
    }

    z3::context& z3_;
    const Terms& terms_;
    bool exact_;
    z3::expr_vector facts_;
    std::vector<expr> parts_;
    std::vector<expr> leaves_;
    std::vector<Operation> operations_;  ///< Those that were left open, each with a shared operand first.
};

std::uint64_t steps_of(const z3::solver& solver) {
    const z3::stats statistics = solver.statistics();
    for (unsigned i = 0; i < statistics.size(); ++i) {
        if (statistics.key(i) != "rlimit count") continue;
        return statistics.is_uint(i) ? statistics.uint_value(i)
                                     : static_cast<std::uint64_t>(statistics.double_value(i));
    }
    return 0;
}

}  // namespace

Prover::Prover() = default;
Prover::~Prover() = default;

Proof Prover::prove(const Formula& formula, Arithmetic arithmetic, std::uint32_t most_steps) {
    if (most_steps == 0) return {};  // To Z3 that would mean no limit.
    if (!context_) context_ = std::make_unique<z3::context>();
    Proof proof;
    try {
        const Encoding encoding(*context_, formula, arithmetic == Arithmetic::Exact);
        z3::solver solver = z3::tactic(*context_, "qffp").mk_solver();
        z3::params limits(*context_);
        limits.set("rlimit", most_steps);
        limits.set("ctrl_c", false);
        solver.set(limits);
        solver.add(encoding.whole());
        const z3::check_result result = solver.check();
        const std::uint64_t before = std::exchange(steps_, steps_of(solver));
        proof.steps = steps_ - before;
        if (result == z3::unsat) proof.result = Proof::Result::Impossible;
        if (result != z3::sat) return proof;
        const z3::model model = solver.get_model();
        for (const expr& leaf : encoding.leaves())
            proof.values.push_back(model.eval(leaf, true).get_numeral_uint());
        proof.result = Proof::Result::Candidate;
    } catch (const z3::exception&) {  // It ran out of steps or of memory on the way.
        proof.steps = most_steps;
    }
    return proof;
}

}  // namespace formic::analysis
