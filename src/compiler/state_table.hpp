#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/diagnostics.hpp"
#include "model/behavior.hpp"
#include "program/program_data.hpp"

namespace formic::compiler {

using runtime::StateIndex;

inline constexpr std::size_t max_state_depth = 64;

/// Numbers the states, and finds them by name.
class StateTable {
public:
    struct Found {
        StateIndex state = runtime::no_state;
        std::string problem{};  ///< Why there is none.
    };

    /// Checks the names and adds the states, with no code yet, to `program`.
    StateTable(const model::State& root, runtime::ProgramData& program, Diagnostics& diagnostics);

    /// False if a limit was passed, so that states are missing.
    [[nodiscard]] bool complete() const { return complete_; }
    [[nodiscard]] const model::State& source(StateIndex state) const { return *sources_[state]; }

    /// The state that the code or a transition of `from` means by `name`.
    [[nodiscard]] Found find(std::string_view name, StateIndex from, const Location& written = {}) const;
    /// The state inside `outer` that its `initial` means by `name`.
    [[nodiscard]] Found find_inside(std::string_view name, StateIndex outer) const;

private:
    using Path = std::vector<std::string_view>;
    using Place = std::pair<StateIndex, std::string_view>;  ///< A parent and a name.

    void add(const model::State& state, StateIndex parent, std::size_t depth);
    void check_name(const Text& name, StateIndex parent, StateIndex state);
    void add_earlier_names();
    /// Where a state of an earlier version would be now. With no parent, the name is a whole path.
    [[nodiscard]] Place place_of(std::string_view earlier, StateIndex heir) const;
    [[nodiscard]] StateIndex follow(StateIndex from, const Path& path) const;
    [[nodiscard]] int compare_ending(StateIndex state, const Path& ending) const;
    [[nodiscard]] StateIndex find_dotted(std::string_view name, StateIndex outer) const;
    /// Inside a state whose body comes from another file.
    [[nodiscard]] StateIndex find_used(std::string_view name, StateIndex user) const;
    [[nodiscard]] std::vector<StateIndex> with_ending(std::string_view name, StateIndex outer) const;
    [[nodiscard]] Found find_ending(std::string_view name, StateIndex outer) const;
    [[nodiscard]] std::string hint(std::string_view name, StateIndex outer) const;
    [[nodiscard]] std::string list(std::vector<StateIndex> states) const;

    runtime::ProgramData& program_;
    Diagnostics& diagnostics_;
    std::vector<const model::State*> sources_{nullptr};
    std::map<Place, StateIndex> children_;
    std::multimap<std::string_view, StateIndex> dotted_;  // Those with a dot in their own name.
    std::vector<StateIndex> by_ending_;  // Sorted by name, then by the parent's name, and so on.
    // YAML aliases can repeat one wrong name in every state.
    mutable std::map<std::pair<StateIndex, std::string>, std::string> hints_;
    bool complete_ = true;
};

}  // namespace formic::compiler
