#pragma once

#include <deque>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "runtime/agent_view.hpp"
#include "runtime/saving/placement.hpp"

namespace formic::runtime {

/// Puts what `SavedCrowd::machines` holds into the empty columns of a new crowd. It runs no code.
class MachineReader {
public:
    /// An event that waited for a state which holds it up no longer.
    struct Released {
        Message message;
        std::vector<Word> payload;
    };

    /// Each task that can go on has its `record`. `shapes` gives the world's number for each saved one.
    MachineReader(Crowd& crowd, const SavedCrowd& saved, Matching& matching, std::span<const ShapeId> shapes,
                  Flicks now);

    /// False if the numbers make no sense.
    [[nodiscard]] bool read_all();

    std::deque<Placement> placements;
    std::vector<const SavedTask*> lost_tasks;
    std::vector<Released> released;

private:
    /// Where the states that are being read go.
    struct Scope {
        AgentView view;
        Flicks now;
    };

    std::int64_t next(std::int64_t least, std::int64_t most) {
        if (next_ != end_ && *next_ >= least && *next_ <= most) [[likely]]
            return *next_++;
        return fail();
    }
    Word next_word() { return static_cast<Word>(next(0, ~Word{0})); }
    Flicks next_deadline(const Scope& scope, Flicks longer_by);
    std::int64_t fail();

    void read_agent(Agent agent);
    Placement* read_placement(StateIndex earlier_outer, StateIndex outer, Placement::Mode mode);
    void read_states(const Placement& placement, const Scope& scope);
    void read_state(const Placement::Step& step, const Scope& scope);
    void read_previous(StateIndex owner, const AgentView& view);
    void read_stack(const Placement::Step& step, const Scope& scope);
    /// `present` is null if the tree is not kept. Gives whether the node was running.
    bool read_node(const Outline::Node* node, const Outline::Node* present, const Scope& scope);
    Word read_task(const Outline::Node& node, bool wanted, const Scope& scope);
    void read_history(StateIndex earlier, const AgentView& view);
    void read_kept_events(Agent agent, const AgentView& view);
    void activate(Placement& placement, Agent agent, const AgentView& view);

    Crowd& crowd_;
    const ProgramData& program_;
    const SavedCrowd& saved_;
    const Outline& earlier_;
    Matching& matching_;
    std::span<const ShapeId> shapes_;
    Flicks now_;

    const std::int64_t* next_;
    const std::int64_t* end_;
    std::size_t next_task_ = 0;
    bool failed_ = false;
    bool keeps_events_ = false;                 ///< For the agent that is being read.
    std::vector<StateIndex> running_machines_;  ///< In the tree that is being read.

    std::vector<Matching::Timer> cooldowns_;
    std::vector<StateIndex> remembering_;
    std::vector<Placement*> active_;  ///< By configuration.
    std::map<std::tuple<std::size_t, StateIndex, StateIndex, Placement::Mode>, Placement*> inactive_;
};

}  // namespace formic::runtime
