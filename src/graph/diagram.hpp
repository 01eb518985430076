// What there is to draw, whatever the format.
#pragma once

#include <string_view>
#include <vector>

#include "runtime/program_data.hpp"

namespace formic::graph {

using runtime::StateIndex;

struct Arrow {
    StateIndex from;
    StateIndex to;  ///< `from`, if the arrow `stays`.
    std::string_view label;
    bool stays;  ///< The transition has no target.
    /// An arrow from a box to its own contents has no border to start on, so it starts at an "any state"
    /// marker inside the box.
    bool from_any;
};

class Diagram {
public:
    explicit Diagram(const Program& program);

    [[nodiscard]] const runtime::ProgramData& program() const { return program_; }
    [[nodiscard]] const runtime::State& state(StateIndex index) const { return program_.states[index]; }
    [[nodiscard]] const std::vector<Arrow>& arrows() const { return arrows_; }
    [[nodiscard]] std::vector<StateIndex> children(StateIndex parent) const;
    /// Whether the state is drawn as a box around others.
    [[nodiscard]] bool is_box(StateIndex index) const;
    [[nodiscard]] bool has_any_marker(StateIndex index) const { return any_markers_[index]; }

private:
    const runtime::ProgramData& program_;
    std::vector<Arrow> arrows_;
    std::vector<bool> any_markers_;
};

}  // namespace formic::graph
