#pragma once

#include <deque>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "runtime/agents/agent_view.hpp"
#include "save/placement.hpp"

namespace formic::runtime {

/// Puts what `SavedPopulation::machines` holds into the empty columns of a new crowd. It runs no code.
class MachineReader {
public:
    /// An event that waited for a state which holds it up no longer.
    struct Released {
        Message message;
        std::vector<Word> payload;
    };

    /// Each task that can go on has its `record`. `event_types` gives the world's number for each saved one.
    MachineReader(Crowd& crowd, const SavedPopulation& saved, Matching& matching,
                  std::span<const EventTypeId> event_types, Flicks now);

    /// False if the numbers make no sense.
    [[nodiscard]] bool read_all();

    std::deque<Placement> placements;
    std::vector<const SavedTask*> lost_tasks;
    std::vector<Released> released;

private:
    using AgentRows = std::span<const std::uint32_t>;

    std::int64_t next(std::int64_t least, std::int64_t most) {
        if (next_ != end_ && *next_ >= least && *next_ <= most) [[likely]]
            return *next_++;
        return fail();
    }
    Word next_word() { return static_cast<Word>(next(0, ~Word{0})); }
    Flicks next_deadline(const AgentView& view, Flicks longer_by);
    std::int64_t fail();
    /// What the times of these states count from.
    [[nodiscard]] Flicks now_for(const AgentView& view) const {
        if (view.is_suspended()) return 0;
        return (crowd_.holds(view.row()) & hold::paused) != 0 ? crowd_.pacing().paused_at(view.row()) : now_;
    }

    void put_back(const SavedHold& hold);
    void put_back(const SavedKeptEvent& letter);
    Placement* place(std::size_t number, StateIndex earlier_outer, StateIndex outer, Placement::Mode mode);
    Placement* read_placement(StateIndex earlier_outer, StateIndex outer, Placement::Mode mode);
    void activate(Placement& placement, AgentRows rows);
    void read_states(const Placement& placement, const AgentView& view, AgentRows rows);
    void read_state(const Placement::Step& step, const AgentView& view, AgentRows rows);
    void read_previous(StateIndex owner, const AgentView& view);
    void read_tree(const Placement::Step& step, const AgentView& view);
    void read_stack(const Placement::Step& step, const AgentView& view);
    /// `present` is null if the tree is not kept. Gives whether the node was running.
    bool read_node(const Outline::Node* node, const Outline::Node* present, const AgentView& view);
    Word read_task(const Outline::Node& node, bool wanted, const AgentView& view);
    void read_lasting(StateIndex earlier, AgentRows rows);
    void read_history(StateIndex earlier, const AgentView& view);

    Crowd& crowd_;
    const ProgramData& program_;
    const SavedPopulation& saved_;
    const Outline& earlier_;
    Matching& matching_;
    std::span<const EventTypeId> event_types_;
    Flicks now_;

    const std::int64_t* next_;
    const std::int64_t* end_;
    std::size_t next_task_ = 0;
    bool failed_ = false;
    std::vector<bool> keeps_events_;            ///< By row.
    std::vector<StateIndex> running_machines_;  ///< In the tree that is being read.

    std::map<std::tuple<std::size_t, StateIndex, StateIndex, Placement::Mode>, Placement*> planned_;
};

}  // namespace formic::runtime
