// Compiled code. Types are gone: every value is a 32-bit word, and a vector or an agent is several.
// Expressions are pure; whatever has an effect or an order is a step.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "base/collection.hpp"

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
    SinceReady,    ///< The time since the end of the cooldown `index`, which is negative while that runs.
    Now,           ///< Word `word` of the present `Moment`.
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
    Random,   ///< `random_draw(key, counter)`.
    Seconds,  ///< The low and the high word of a signed number of flicks, as a float.
    // The row and generation of an agent.
    Alive,
    IsOfKind,  ///< Whether it is alive, and of `kinds_asked[index]`.
    Remote,    ///< Word `word` of its `remotes[index]`.
    // Three operands.
    MovedMoment,  ///< Word `word` of `moved`, for the two words of a moment and a float.
    Select,       ///< The second if the first is true, else the third.
};

constexpr std::uint32_t operand_count(Op op) {
    if (op < Op::Negate) return 0;
    if (op < Op::Add) return 1;
    return op < Op::MovedMoment ? 2 : 3;
}

constexpr bool reads_event(Op op) {
    return op >= Op::EventName && op <= Op::EventField;
}

constexpr bool reads_other_agent(Op op) {
    return op >= Op::Alive && op <= Op::Remote;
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
    NodeId place;  ///< A `Variable`, `Local` or `Cell` node.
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
    /// The senses are built in. They take a position and a radius, and `function` is one of `kinds_asked`.
    /// If that is not sensed, `CountNear` takes nothing and counts all the others.
    /// For a `Calculation`, which takes and gives floats, it is an index into `ProgramData::calculations`.
    /// For a `Hook`, which takes `dt` and `time_in_state`, it is one into `Scripting::hooks`.
    enum class Callee : std::uint8_t { Host, Nearest, CountNear, Calculation, Hook };

    Callee callee = Callee::Host;
    std::uint32_t function = 0;
    std::vector<NodeId> arguments;  ///< The words of all arguments, in order.
    /// The first of the local words that take a query's result; or for a list, the local collection.
    std::uint32_t result = 0;
};

/// Queues `effects[effect]`.
struct Post {
    std::uint32_t effect;
    std::vector<NodeId> arguments;
    std::vector<std::uint32_t> collections{};  ///< The local ones that hold those of `Effect::collections`.
};

/// Where a list or a map is.
struct CollectionPlace {
    /// `index` is into `ProgramData::variables`, `remotes` or `local_collections`.
    enum class Kind : std::uint8_t { Variable, Remote, Local };

    Kind kind = Kind::Variable;
    std::uint32_t index = 0;
    CollectionShape shape;
    std::vector<NodeId> owner{};  ///< For a `Remote`, the two words of the agent. It can only be read.
};

/// Reads or changes a list or a map. One that faults the agent changes nothing more, and gives zeros.
struct Access {
    enum class Operation : std::uint8_t {
        Size,
        Contains,  ///< Takes an element.
        Read,      ///< Takes an index or a key.
        Write,     ///< Takes an index or a key, and an item.
        Append,    ///< Takes an item.
        RemoveAt,  ///< Takes an index.
        Remove,    ///< Takes an element, which need not be there.
        Clear,
        Copy,  ///< From `source`.
    };

    Operation operation = Operation::Size;
    CollectionPlace place;
    std::optional<CollectionPlace> source{};
    std::vector<NodeId> arguments{};  ///< The words of all arguments, in order.
    std::uint32_t result = 0;         ///< The first of the local words that take it.
    std::uint32_t site = 0;           ///< Into `ProgramData::sites`.

    [[nodiscard]] std::vector<Type> argument_types() const;
    [[nodiscard]] std::optional<Type> result_type() const;
    [[nodiscard]] bool changes() const { return operation >= Operation::Write; }
};

/// What a `Loop` goes through. It is listed once, as the loop starts.
struct Set {
    enum class Kind : std::uint8_t {
        Members,
        Near,  ///< Takes a position and a radius.
        Agents,
        Range,   ///< Takes an int.
        Stored,  ///< The items of a list, or the keys of a map.
    };

    Kind kind = Kind::Members;
    Type element = Type::Agent;
    std::uint32_t asked = 0;  ///< For `Near` and `Agents`, into `ProgramData::kinds_asked`.
    std::optional<CollectionPlace> place{};
    std::vector<NodeId> arguments{};
};

/// `Any` gives whether an element counts, and ends the loop at the first that does.
enum class Reduction : std::uint8_t {
    None,
    Any,
    IntSum,
    IntMin,
    IntMax,
    IntBest,
    Sum,
    Average,
    Min,
    Max,
    Best
};

constexpr bool takes_floats(Reduction reduction) {
    return reduction >= Reduction::Sum;
}

constexpr bool gives_element(Reduction reduction) {
    return reduction == Reduction::IntBest || reduction == Reduction::Best;
}

/// Runs `body` for each element of a set, and reduces the values that it leaves. The body may assign to
/// variables, and to locals that later rounds and later steps read.
struct Loop {
    Set set;
    Reduction reduction = Reduction::None;
    std::uint32_t element = 0;  ///< The first of the local words that take the element.
    Code body;
    std::vector<NodeId> values{};  ///< The words of the value, then whether it counts. `None` has neither.
    std::uint32_t result = 0;
    std::uint32_t site = 0;  ///< Into `ProgramData::sites`.
};

/// The sizes of the sets of loops that lie inside each other may multiply to this.
inline constexpr std::uint64_t most_loop_rounds = 10'000'000;

struct Step {
    std::variant<Assign, Branch, CallHost, Post, Access, Loop> action;
};

/// An expression that stands alone. `prelude` has its queries and random draws, and is usually empty.
struct Computed {
    Code prelude;
    NodeId value = 0;
};

}  // namespace formic::runtime
