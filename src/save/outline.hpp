#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "program/program_data.hpp"

namespace formic::runtime {

/// The names in a behaviour, and what each of its states remembers. Nothing in it depends on how the compiler
/// lays out columns, so it is all that another version needs in order to read the agents.
struct Outline {
    static constexpr Flicks computed = -1;  ///< In place of a length that is no plain number.

    struct Variable {
        std::string name;
        Role role = Role::Var;
        Value initial;
        void fields(auto& io) { io(name, role, initial); }
    };

    struct Timer {
        enum class Kind : std::uint8_t { After, Every, Cooldown, TreeCooldown };
        Kind kind = Kind::After;
        std::string trigger;
        std::vector<StateIndex> targets;  ///< With `no_state` for `pop` and `back`.
        Symbol actions;
        Flicks length = computed;
        std::uint32_t column = 0;  ///< Its clock or cooldown in the program. It is not stored.
        void fields(auto& io) { io(kind, trigger, targets, actions, length); }
    };

    struct Node {
        TreeKind kind = TreeKind::Sequence;
        std::uint32_t size = 1;  ///< With all the nodes below it, which follow it.
        std::string task;
        StateIndex machine = no_state;
        Flicks length = computed;
        const TreeNode* source = nullptr;  ///< It is not stored.
        void fields(auto& io) { io(kind, size, task, machine, length); }
    };

    struct State {
        std::string name;
        StateIndex parent = no_state;
        bool has_regions = false;
        bool interruptible = true;
        bool has_entry_time = false;
        bool has_previous = false;
        bool has_stack = false;
        bool has_history = false;
        std::vector<Timer> timers;
        std::vector<Timer> cooldowns;
        std::vector<Node> tree;
        void fields(auto& io) {
            io(name, parent, has_regions, interruptible, has_entry_time, has_previous, has_stack, has_history,
               timers, cooldowns, tree);
        }
    };

    std::string name;
    std::vector<Variable> variables;
    std::vector<State> states;  ///< Numbered as in the program.
    void fields(auto& io) { io(name, variables, states); }

    static Outline of(const ProgramData& program);
    /// Whether one from a file can be walked safely.
    [[nodiscard]] bool is_sound() const;
    /// The states that have a cooldown or a history, which last while they are not active.
    [[nodiscard]] std::vector<StateIndex> with_lasting_memory() const;
    [[nodiscard]] std::string path(StateIndex state) const;
};

}  // namespace formic::runtime
