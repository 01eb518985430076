#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/state_table.hpp"

namespace formic::compiler {

/// A subtree in the place where it is used.
struct SubtreeUse {
    const std::vector<model::Argument>& arguments;
    const SubtreeUse* outer;
};

/// Hands out the columns of cooldowns and bookmarks, and finds them by id. Those with an id get theirs before
/// any code is compiled, since code anywhere can name them.
class LastingTable {
public:
    struct Found {
        std::vector<std::uint32_t> cooldowns;
        std::vector<std::uint32_t> bookmarks;
        std::string problem;  ///< Empty if the id was found. It may have neither.
    };

    LastingTable(const StateTable& states, runtime::ProgramData& program);

    std::uint32_t cooldown_of(const model::Transition& transition) {
        return column(&transition, program_.cooldowns);
    }
    std::uint32_t cooldown_of(const model::TreeNode& node) { return column(&node, program_.cooldowns); }
    std::uint32_t bookmark_of(const model::TreeNode& node) { return column(&node, program_.memories); }

    /// `name` is an id, perhaps after the name of its state and a dot. A subtree that a state uses twice has
    /// its ids twice: code in one use means that one's, and other code both.
    [[nodiscard]] Found find(std::string_view name, StateIndex from, const SubtreeUse* subtree,
                             const Location& written) const;

private:
    using Uses = std::vector<const std::vector<model::Argument>*>;

    struct Named {
        StateIndex state;
        Uses uses;  ///< The subtrees that it is in.
        std::optional<std::uint32_t> cooldown{};
        std::optional<std::uint32_t> bookmark{};
    };

    std::uint32_t column(const void* owner, std::uint32_t& count);
    void add(const model::TreeNode& node, StateIndex state, Uses& uses);
    /// The state that has the id, nearest to `from`.
    [[nodiscard]] StateTable::Found state_with(std::string_view id, const std::vector<Named>& all,
                                               StateIndex from) const;

    const StateTable& states_;
    runtime::ProgramData& program_;
    std::unordered_map<const void*, std::uint32_t> columns_;
    std::map<std::string_view, std::vector<Named>> by_id_;  ///< In the order of the states.
};

}  // namespace formic::compiler
