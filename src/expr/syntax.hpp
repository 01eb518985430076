// The syntax trees of expressions and statements. Offsets are bytes into the text that was parsed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/effect_kinds.hpp"

namespace formic::expr {

enum class Operator : std::uint8_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Not,
    Negate,
};

struct Expression {
    enum class Kind : std::uint8_t {
        Int,     ///< `number`: digits alone, if they fit an int. A minus sign before them is part of it.
        Float,   ///< `number`: any other number, or a duration in seconds.
        Bool,    ///< `number` is 0 or 1.
        Symbol,  ///< 'name'
        Name,    ///< `name`: data, a local, or a word such as `dt`, `self` and `none`.
        Field,   ///< operands[0].name
        Call,    ///< name(operands...), which includes `if(c, a, b)` and `in(state)`.
        Unary,   ///< op operands[0]
        Binary,  ///< operands[0] op operands[1]
        Index,   ///< operands[0][operands[1]]
        Each,    ///< `name in operands[0]`, which can only be the first argument of a call.
    };

    Kind kind = Kind::Int;
    Operator op = Operator::Add;
    std::uint32_t offset = 0;  ///< Of the literal, the name or the operator.
    double number = 0;
    std::string name;
    std::vector<Expression> operands;
};

struct Statement;
using Block = std::vector<Statement>;

/// `x += e` arrives as `x = x + e`.
struct Assign {
    Expression target;
    Expression value;
    bool is_compound = false;  ///< Then the left operand of `value` is a copy of `target`.
};

struct Let {
    std::string name;
    Expression value;
};

/// `else if` is an `If` alone in `otherwise`.
struct If {
    Expression condition;
    Block then;
    Block otherwise;
};

/// `for name in set { body }`
struct For {
    Expression each;  ///< Of the kind `Each`.
    Block body;
};

/// A call that stands as a statement.
struct Invoke {
    Expression call;
};

/// What a tree's `task` node holds: a call, or `target = call`.
struct TaskStart {
    Expression call;
    std::optional<Expression> target{};
};

/// A name that may have dots, or is in quotes.
struct Label {
    std::string name;
    std::uint32_t offset = 0;
};

struct FieldValue {
    Label field;
    Expression value;
};

/// A statement that reaches beyond the agent's own data.
struct Post {
    EffectKind kind = EffectKind::Raise;
    Label subject;  ///< The event, the label that is cancelled, the id that is reset, or what is spawned.
    std::vector<FieldValue> fields;
    std::optional<Expression>
        agent;  ///< The receiver, or who is despawned, joins or leaves. Empty means `self`.
    std::optional<Expression> leader;  ///< Whose squad is joined.
    std::optional<Label> population;   ///< `to all wolf`
    std::optional<Expression> delay;
    std::optional<Label> label;     ///< `as label`
    std::optional<Expression> key;  ///< `as label(key)`, or `cancel label(key)`
    std::vector<Expression> shown;  ///< What is logged.
};

struct Statement {
    std::uint32_t offset = 0;
    std::variant<Assign, Let, If, For, Invoke, Post> action;
};

}  // namespace formic::expr
