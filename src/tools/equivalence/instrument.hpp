// Parts a behaviour into its skeleton of states, and the conditions and actions that hang on it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>

#include "formats/draft.hpp"
#include "model/behavior.hpp"
#include "program/program_data.hpp"

namespace formic::equivalence {

/// What a skeleton declares.
namespace skeleton {
/// A bool input. While it is false, no `when` alone fires and no `update` runs, so a tick only handles
/// events.
inline constexpr std::string_view ticking = "ticking";
/// A bool input.
inline std::string condition(std::size_t index) {
    return "c" + std::to_string(index);
}
/// A host action, which gets the index of an action.
inline constexpr std::string_view act = "act";
/// The same for one that reads the event, with its name and `origin`.
inline constexpr std::string_view act_on = "act_on";
/// The one field of every event: above 0 in a message, `raised`, or else 0.
inline constexpr std::string_view origin = "origin";
inline constexpr int raised = -1;
}  // namespace skeleton

struct Instrumented {
    std::string path;
    model::Behavior declarations;  ///< With all its events, and an empty root.
    Program original;
    /// The same states and transitions, with an input for each condition and a call for each action.
    Program skeleton;
    /// Code that stands alone: nothing in it depends on the state that it was written in.
    std::vector<Text> conditions;
    std::vector<Text> actions;
    /// Compiles those. It has a transition with each condition for its guard, and then one with each action.
    runtime::ProgramData catalogue;
    bool acts_on_exit = false;
};

/// The error lists every construct that keeps the behaviour from being a finite machine.
Result<Instrumented> instrument(formats::Draft draft);

}  // namespace formic::equivalence
