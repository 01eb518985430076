// Compiled code. Types are gone: every value is a 32-bit word, and a vector or an agent is several.
// Expressions are pure; whatever has an effect or an order is a step.
#pragma once

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

namespace formic::runtime {

/// An index into `ProgramData::nodes`. A node's operands come before it.
using NodeId = std::uint32_t;

/// A bool is 0 or 1. `base/maths.hpp` defines each operation that C++ leaves open.
enum class Op : std::uint8_t {
    // No operands.
    Constant,  ///< `index` holds the bits.
    Variable,  ///< Word `word` of `variables[index]`.
    Local,     ///< Local word `index`.
    Dt,
    SelfRow,
    SelfGeneration,
    Leader,       ///< Word `word` of its handle.
    SlotFromOne,  ///< 0 in no squad.
    MemberCount,
    Cell,          ///< The cell `index`.
    InState,       ///< Whether `states[index]` is active.
    SecondsSince,  ///< The time since the one in clock `index`, as a float.
    EventName,
    EventSender,  ///< Its word `word`.
    EventField,   ///< Word `word` of `event_fields[index]`.
    // One operand.
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Round,
    Sin,
    Cos,
    Exp,
    Log,
    ToInt,  // Of a float.
    ToFloat,
    Not,
    // Two floats.
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    Atan2,
    Pow,
    Less,
    LessEqual,
    Equal,
    NotEqual,
    // Two ints. IntEqual and IntNotEqual compare any words.
    IntAdd,
    IntSubtract,
    IntMultiply,
    IntDivide,
    IntRemainder,
    IntMin,
    IntMax,
    IntLess,
    IntLessEqual,
    IntEqual,
    IntNotEqual,
    And,
    Or,
    Random,  ///< `random_draw(key, counter)`.
    // The row and generation of an agent.
    Alive,
    Remote,  ///< Word `word` of its `remotes[index]`.
    // Three operands.
    Select,  ///< The second if the first is true, else the third.
};

constexpr std::uint32_t operand_count(Op op) {
    if (op < Op::Negate) return 0;
    if (op < Op::Add) return 1;
    return op < Op::Select ? 2 : 3;
}

constexpr bool reads_event(Op op) {
    return op >= Op::EventName && op <= Op::EventField;
}

struct Node {
    Op op = Op::Constant;
    std::uint8_t word = 0;
    std::uint32_t index = 0;
    std::array<NodeId, 3> operands{};
    friend bool operator==(const Node&, const Node&) = default;
};

struct Step;
/// Each step evaluates its nodes afresh, from the variables and locals as they are when it starts.
using Code = std::vector<Step>;

struct Store {
    NodeId place;  ///< A `Variable` or `Local` node.
    NodeId value;
};

/// Computes every value, then stores them all, each in a place of its own. So one step can stand for a whole
/// run of assignments.
struct Assign {
    std::vector<Store> stores;
};

struct Branch {
    NodeId condition;
    Code then;
    Code otherwise;
};

/// The host may write any input or variable while it is called.
struct CallHost {
    /// The senses are built in. They take a position and a radius, and `function` is the sensed `Remote`.
    /// For a `Calculation`, which takes and gives floats, it is an index into `ProgramData::calculations`.
    /// For a `Hook`, which takes `dt` and `time_in_state`, it is one into `Scripting::hooks`.
    enum class Callee : std::uint8_t { Host, Nearest, CountNear, Calculation, Hook };

    Callee callee = Callee::Host;
    std::uint32_t function = 0;
    std::vector<NodeId> arguments;  ///< The words of all arguments, in order.
    std::uint32_t result = 0;       ///< The first of the local words that take a query's result.
};

/// Queues `effects[effect]`.
struct Post {
    std::uint32_t effect;
    std::vector<NodeId> arguments;
};

enum class Reduction : std::uint8_t { IntSum, IntMin, IntMax, Sum, Average, Min, Max, Best };

/// Runs `body` for each member of the agent's squad, and reduces the values that it leaves.
struct Gather {
    Reduction reduction = Reduction::IntSum;
    std::uint32_t member = 0;  ///< The first of the local words that take the member's handle.
    Code body;
    std::vector<NodeId> values;  ///< The words of the value, then whether it counts.
    std::uint32_t result = 0;
};

struct Step {
    std::variant<Assign, Branch, CallHost, Post, Gather> action;
};

/// An expression that stands alone. `prelude` has its queries and random draws, and is usually empty.
struct Computed {
    Code prelude;
    NodeId value = 0;
};

}  // namespace formic::runtime
