// What an agent of a behaviour remembers. The compiler writes it down as it hands out columns. A save stores
// it, without the columns, so that another version of the behaviour can read the agents.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/collection.hpp"
#include "base/time.hpp"
#include "base/tree_kinds.hpp"
#include "base/types.hpp"
#include "program/indexes.hpp"

namespace formic::runtime {

/// One number that a state or a tree node keeps for each agent.
struct MemoryField {
    /// Saves store these numbers.
    enum class Kind : std::uint8_t {
        Deadline = 0,  ///< A clock with the time at which a timer ends.
        Cooldown = 1,  ///< The same, in a column that lasts for the agent's life.
        Moment = 2,    ///< A clock with a time in the past.
        Number = 3,    ///< A cell.
        Handle = 4,    ///< Two cells with an agent. As one number, its generation is the upper half.
        Bookmark = 5,  ///< The number of a node's child or 0, in a column that lasts for the agent's life.
    };
    static constexpr Flicks computed = -1;  ///< In place of a length that is no plain number.

    Kind kind = Kind::Number;
    /// What it is for, such as `entered` or `every`. Only fields of one name match across versions.
    std::string name;
    // These tell a timer from the others of its state.
    std::string text{};  ///< As written, such as `after 2s`. An owner has the name of its resource.
    std::vector<StateIndex> targets{};  ///< With `no_state` for `pop` and `back`.
    Symbol actions{};
    Flicks length = computed;
    std::string id{};                      ///< Of its transition, or of the node of a lasting field.
    std::optional<std::uint32_t> place{};  ///< Of the node of a lasting field, in its state's `tree`.

    // These are not stored.
    std::uint32_t column = 0;  ///< Among the clocks, the cooldowns, the cells or the memories.
    std::uint32_t most = ~0U;  ///< The largest `Number` that the interpreter can use.
    std::uint32_t index = 0;   ///< Among all the fields of the description.

    [[nodiscard]] bool is_timer() const { return kind == Kind::Deadline || kind == Kind::Cooldown; }
    [[nodiscard]] bool lasts() const { return kind == Kind::Cooldown || kind == Kind::Bookmark; }
    void fields(auto& io) { io(kind, name, text, targets, actions, length, id, place); }
};

struct NodeMemory {
    TreeKind kind = TreeKind::Sequence;
    std::uint32_t size = 1;  ///< With all the nodes below it, which follow it.
    std::string task{};
    StateIndex machine = no_state;
    std::vector<MemoryField> while_running{};  ///< Beyond the `progress` of its kind.
    std::string id{};
    std::string code{};  ///< Without blanks, and with the arguments of subtrees that it reads.
    bool has_finally = false;
    std::vector<std::string> variables{};  ///< The vars of the subtrees whose body it is.
    TreeIndex source = 0;                  ///< It is not stored.

    void fields(auto& io) { io(kind, size, task, machine, while_running, id, code, has_finally, variables); }
};

struct StateMemory {
    std::string name;
    StateIndex parent = no_state;
    bool has_regions = false;
    bool interruptible = true;
    bool has_previous = false;
    bool has_stack = false;
    bool has_history = false;
    std::vector<MemoryField> while_active;
    std::vector<MemoryField> lasting;  ///< Kept while it is not active too.
    std::vector<NodeMemory> tree;
    bool is_final = false;  ///< A save of version 1 does not say.

    void fields(auto& io) {
        io(name, parent, has_regions, interruptible, has_previous, has_stack, has_history, while_active,
           lasting, tree, is_final);
    }
};

struct VariableMemory {
    std::string name;
    Role role = Role::Var;
    Value initial;  ///< It means nothing for a list or a map.
    std::optional<CollectionShape> shape{};
    std::optional<std::uint32_t> given{};  ///< As `Variable::given`.

    [[nodiscard]] Type type() const { return shape ? shape->type() : initial.type(); }
    void fields(auto& io) {
        io(name, role, initial);
        if (io.version() != 1) io(shape, given);
    }
};

struct MemoryDescription {
    std::string name;
    std::vector<VariableMemory> variables;
    std::vector<StateMemory> states;  ///< Numbered as in the program.
    /// A digest of the behaviour's declarations, states and code. It is 0 in a save of version 1, whose nodes
    /// have no `code` either.
    std::uint64_t fingerprint = 0;

    // `index_fields` derives these.
    std::uint32_t field_count = 0;
    std::vector<StateIndex> with_lasting;  ///< The states that have lasting fields or a history.

    void fields(auto& io) { io(name, variables, states, fingerprint); }
    /// Call it once the states are complete, or have been read.
    void index_fields();
    /// Whether one from a file can be walked safely.
    [[nodiscard]] bool is_sound() const;
    [[nodiscard]] std::string path(StateIndex state) const;
};

}  // namespace formic::runtime
