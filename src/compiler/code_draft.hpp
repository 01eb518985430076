// One piece of code while it is being compiled. It differs from `runtime::Code` in that a step can still be
// added to after later ones have been written, and in that no local is written twice on any path, unless a
// loop carries it from round to round.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "compiler/node_graph.hpp"
#include "program/program_data.hpp"

namespace formic::compiler {

using SegmentId = std::uint32_t;

/// A run of code with no branch or host call in it. Its stores all happen at its end.
struct Segment {
    struct Split {
        NodeId condition;
        SegmentId then;
        SegmentId otherwise;
    };

    struct Loop {
        runtime::Loop step;
        SegmentId body;
        std::vector<std::uint32_t> carried;  ///< The temporaries that the body leaves for its next round.
    };

    std::vector<runtime::Store> stores;
    std::variant<std::monostate, Split, runtime::CallHost, runtime::Post, runtime::Access, Loop> ending;
    std::optional<SegmentId> next;
    std::uint32_t depth = 0;  ///< How many loops it lies in.
};

/// `Op::Local` nodes and the results of calls name one of these by its index.
struct Temporary {
    std::uint32_t words = 1;
    std::uint32_t writes = 1;  ///< One in each arm, for a value that comes out of a branch.
    std::uint32_t depth = 0;   ///< Of the segment that first writes it.
};

struct CodeDraft {
    NodeGraph nodes;
    std::vector<Segment> segments{1};
    std::vector<Temporary> temporaries;
};

/// Drops what is never read, packs the temporaries into local words and copies the nodes into `nodes`.
/// `value`, if given, is read after the last step.
runtime::Computed finish(const CodeDraft& draft, std::optional<NodeId> value, NodeGraph& nodes,
                         runtime::ProgramData& program);

}  // namespace formic::compiler
