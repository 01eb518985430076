// What code computes, as expressions over the quantities that it reads.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/node_graph.hpp"
#include "program/program_data.hpp"

namespace formic::analysis {

using runtime::Node;
using runtime::Op;

/// Equal terms have one id, and a term's operands have lower ones.
using Term = runtime::NodeId;
using Bits = std::uint32_t;

/// A value that is not known before the game runs.
struct Quantity {
    enum class Source : std::uint8_t {
        Data,        ///< A param, an input, a var, a global, or a field of the event.
        Time,        ///< `dt` or `time_in_state`.
        Outside,     ///< It comes from the host, another agent or chance.
        Entangled,   ///< The same, but it may be tied to others of its kind in ways that are not modelled.
        Calculated,  ///< An output of `calculation`.
    };

    std::string name;
    Value initial;  ///< Gives the type too.
    Source source = Source::Outside;
    Role role = Role::Hidden;
    std::optional<double> min;
    std::optional<double> max;
    bool finite = false;
    bool assigned = false;  ///< It is a var that the behaviour itself writes.
    const Calculation* calculation = nullptr;
    std::uint32_t output = 0;
    std::vector<Term> arguments;
    std::vector<Bits> choices{};  ///< If it is an enum, its values.
    bool given = false;           ///< It is a param to which code gives values as it spawns.

    [[nodiscard]] Type type() const { return initial.type(); }
    [[nodiscard]] bool allows(Bits word) const;
};

/// The leaves are `Op::Constant`, and `Op::Variable` for a word of a quantity.
class Terms {
public:
    static constexpr Term no = 0;
    static constexpr Term yes = 1;

    Terms();

    Term constant(Bits bits) { return graph_.add({.index = bits}); }
    Term number(float value);
    /// Folds constants.
    Term make(Op op, Term a, Term b = no, Term c = no);
    Term both(Term a, Term b) { return make(Op::And, a, b); }
    Term negation(Term a) { return make(Op::Not, a); }

    /// One key is one quantity, whose range takes in all that were given for it. An empty key is always new.
    std::uint32_t declare(const std::string& key, Quantity quantity);
    Term word_of(std::uint32_t quantity, std::uint32_t word = 0);

    const Node& operator[](Term term) const { return graph_[term]; }
    [[nodiscard]] const Quantity& quantity(Term leaf) const { return quantities_[graph_[leaf].index]; }
    [[nodiscard]] std::optional<Bits> bits(Term term) const;
    [[nodiscard]] std::span<const Term> operands(Term term) const;
    /// The term and all that it is made of, in ascending order.
    [[nodiscard]] std::vector<Term> parts(Term term) const;
    /// Its parts that are words of quantities, except calculated ones.
    [[nodiscard]] std::vector<Term> leaves(Term term) const;
    [[nodiscard]] bool is_leaf(Term term) const;

private:
    [[nodiscard]] std::optional<Term> simplified(Op op, Term a, Term b, Term c) const;

    compiler::NodeGraph graph_;
    std::vector<Quantity> quantities_;
    std::map<std::string, std::uint32_t> by_key_;
};

constexpr bool is_comparison(Op op) {
    return (op >= Op::Less && op <= Op::NotEqual) || (op >= Op::IntLess && op <= Op::IntNotEqual);
}

/// A term laid out for trying values, with the engine's own kernels.
class Formula {
public:
    struct Part {
        Term term;
        std::vector<std::uint32_t> operands;  ///< Indexes into `parts`.
    };

    Formula(const Terms& terms, Term whole);

    [[nodiscard]] const Terms& terms() const { return terms_; }
    /// The last is the whole.
    [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
    [[nodiscard]] const std::vector<Term>& leaves() const { return leaves_; }
    /// `values` has a word for each of the leaves.
    [[nodiscard]] bool holds(const std::vector<Bits>& values) const;

private:
    const Terms& terms_;
    std::vector<Part> parts_;
    std::vector<Term> leaves_;
};

}  // namespace formic::analysis
