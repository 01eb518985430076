// The functions and subtrees that a behaviour leaves to those that use it.
#pragma once

#include <span>
#include <vector>

#include "base/diagnostics.hpp"
#include "model/behavior.hpp"

namespace formic::loader {

struct AbstractPart {
    Text name;
    bool is_subtree = false;
    bool is_own = false;  ///< The behaviour declares it itself.
};

/// `joined` is `written` with the files that it uses.
std::vector<AbstractPart> abstract_parts(const model::Behavior& written, const model::Behavior& joined,
                                         std::span<const Text> subtrees);

/// Says why `written` cannot run.
void report_abstract(const AbstractPart& part, const model::Behavior& written, Diagnostics& diagnostics);

}  // namespace formic::loader
