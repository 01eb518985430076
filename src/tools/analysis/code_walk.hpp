// What code can do, whichever way its conditions go.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "program/program_data.hpp"

namespace formic::analysis {

struct Footprint {
    std::set<std::uint32_t> assigned;  ///< Variables, except hidden ones.
    std::set<std::uint32_t> effects;
    std::set<std::uint32_t> calculations;
    bool calls_host = false;

    void add(const runtime::ProgramData& program, const runtime::Code& code);
    void add(const runtime::ProgramData& program, const runtime::Transition& transition);
    /// A script may write any data, and do the worst that a statement can.
    void add_hook(const runtime::ProgramData& program);
    void add_tree(const runtime::ProgramData& program, runtime::TreeIndex tree);
};

/// Of the state, and of all that are inside it.
Footprint footprint(const runtime::ProgramData& program, runtime::StateIndex outer);

/// The node and all below it.
std::vector<const runtime::TreeNode*> nodes_of(const runtime::ProgramData& program, runtime::TreeIndex tree);

}  // namespace formic::analysis
