// What code can do, whichever way its conditions go.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "program/program_data.hpp"

namespace formic::analysis {

struct Footprint {
    std::set<std::uint32_t> assigned;  ///< Variables, except hidden ones.
    std::set<std::uint32_t> effects;
    std::set<std::uint32_t> calculations;
    std::set<std::uint32_t> collections;      ///< The variables that it reads or changes as lists or maps.
    std::set<std::uint32_t> assigned_locals;  ///< Words.
    std::set<std::uint32_t> assigned_local_collections;
    bool calls_host = false;

    void add(const runtime::ProgramData& program, const runtime::Code& code);
    void add(const runtime::ProgramData& program, const runtime::Transition& transition);
    /// A script may write any data, and do the worst that a statement can.
    void add_hook(const runtime::ProgramData& program);
    void add_tree(const runtime::ProgramData& program, runtime::TreeIndex tree);
};

/// Each step of the code, before those inside it.
void for_each_step(const runtime::Code& code, const std::function<void(const runtime::Step&)>& visit);
/// All the code of the state and of those inside it, with the preludes of their expressions.
void for_each_code(const runtime::ProgramData& program, runtime::StateIndex outer,
                   const std::function<void(const runtime::Code&)>& visit);
/// The same for a whole program, whose `initial`s are in no state.
void for_each_code(const runtime::ProgramData& program,
                   const std::function<void(const runtime::Code&)>& visit);

/// Of what the loop gives, if it asks a question.
std::optional<Type> result_type(const runtime::Loop& loop);

/// Of the state, and of all that are inside it.
Footprint footprint(const runtime::ProgramData& program, runtime::StateIndex outer);

/// The node and all below it.
std::vector<const runtime::TreeNode*> nodes_of(const runtime::ProgramData& program, runtime::TreeIndex tree);

}  // namespace formic::analysis
