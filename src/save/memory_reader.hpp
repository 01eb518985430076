#pragma once

#include <deque>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "runtime/agents/agent_view.hpp"
#include "save/bookmarks.hpp"
#include "save/departures.hpp"
#include "save/placement.hpp"
#include "save/tree_progress.hpp"

namespace formic::runtime {

/// Puts what `SavedPopulation::memory` holds into the empty columns of a new table. It runs no code.
class MemoryReader {
public:
    /// Each task that can go on has its `record`. `event_types` gives the world's number for each saved one.
    /// `exits` has, for each earlier state, the one whose `exit` runs if an agent cannot stay, or `no_state`.
    /// With `runs_earlier_code` those are earlier states, and the `finally` of a halted node is the earlier
    /// one.
    MemoryReader(AgentTable& table, const SavedPopulation& saved, Matching& matching,
                 std::span<const EventTypeId> event_types, Flicks now, std::vector<StateIndex> exits,
                 bool runs_earlier_code = false);

    /// False if the numbers make no sense. `reacts` tells whether the present behaviour handles any event.
    [[nodiscard]] bool read_all(bool reacts);

    std::deque<Placement> placements;
    std::vector<Departure> departures;
    std::vector<LooseEvent> released;  ///< They waited for a state that holds them up no longer.

private:
    class SaveCursor;
    using AgentRows = std::span<const std::uint32_t>;

    /// A `done` or a `failed` that is to wait in a cell, once that has been read.
    struct End {
        AgentView view;
        std::uint32_t cell;
        Ending ending;
    };

    std::int64_t next(std::int64_t least, std::int64_t most) {
        if (next_ != end_ && *next_ >= least && *next_ <= most) [[likely]]
            return *next_++;
        fail();
        return 0;
    }
    /// `stands_still` is for a timer below a claim that waits.
    std::int64_t next_value(const MemoryField& field, const Matching::Field& match, const AgentView& view,
                            bool stands_still = false);
    /// Null for the number 0, and after a failure.
    Placement* next_placement(StateIndex earlier_outer, StateIndex outer, Placement::Mode mode);
    /// Null after a failure.
    const SavedTask* next_task(const NodeMemory& node, std::uint32_t row);
    void fail();
    /// What the times of these states count from.
    [[nodiscard]] Flicks now_for(const AgentView& view) const {
        if (view.is_suspended()) return 0;
        return (table_.holds(view.row()) & hold::paused) != 0 ? table_.pacing().paused_at(view.row()) : now_;
    }

    void put_back(const SavedHold& hold);
    void put_back_kept_events(bool reacts);
    Placement* place(std::size_t number, StateIndex earlier_outer, StateIndex outer, Placement::Mode mode);
    /// Fills in what the placement adds to the states that have been read.
    void complete(const Placement& placement, const AgentView& view, AgentRows rows);
    /// `view_of(state)` gives the view that has the state's cells.
    template <class ViewOf>
    void note_ends(const Placement& placement, const ViewOf& view_of);
    void hold_ends();
    void activate(Placement& placement, AgentRows rows);

    AgentTable& table_;
    const ProgramData& program_;
    const SavedPopulation& saved_;
    Matching& matching_;
    std::span<const EventTypeId> event_types_;
    Flicks now_;
    std::vector<StateIndex> exits_;
    bool runs_earlier_code_;
    Bookmarks bookmarks_{matching_, program_};
    const std::int64_t* next_;
    const std::int64_t* end_;
    std::size_t next_task_ = 0;
    bool failed_ = false;
    std::vector<End> ends_;
    std::vector<bool> keeps_events_;            ///< By saved row, as `Placement::keeps_events`.
    std::vector<bool> releases_events_;         ///< The same for `Placement::releases_events`.
    std::vector<Flicks> times_in_state_;        ///< The same, for the last state that had one.
    std::vector<StateIndex> running_machines_;  ///< In the tree that is being read.
    TreeProgress tree_;                         ///< The same, unless that tree is kept as it was.
    std::vector<std::uint32_t> frames_;         ///< The `Departure::order` of the frame that is being read.
    std::map<std::tuple<std::size_t, StateIndex, StateIndex, Placement::Mode>, Placement*> planned_;
};

}  // namespace formic::runtime
