#pragma once

#include <algorithm>

#include "runtime/interpret/stepper.hpp"

namespace formic::runtime {

/// Handles events and immediate transitions by the W3C SCXML algorithm, for many rows at once.
///
/// Each row's chosen routes are a path in a tree that all rows share. Rows that end at one node have chosen
/// the same, and take their step together.
class Dispatcher {
public:
    Dispatcher(Evaluator& evaluator, Configuration& configuration, Stepper& stepper)
        : evaluator_(evaluator),
          configuration_(configuration),
          stepper_(stepper),
          linked_(evaluator.environment().linked),
          passes_events_on_(
              std::ranges::any_of(evaluator.environment().program.transitions, &Transition::passes_on)),
          choices_(evaluator.environment().allocator),
          chosen_(evaluator.environment().allocator),
          marks_(evaluator.environment().allocator),
          backlogs_(evaluator.environment().allocator) {}

    [[nodiscard]] bool try_reserve(std::uint32_t rows);
    void keep_up_with(const Dispatcher& other) {
        if (!choices_.try_reserve(other.choices_.capacity())) out_of_memory();
    }

    /// Handles the block's inbox in rounds, each of which gives every agent one message.
    void handle_messages();
    void settle(Rows rows) {
        if (linked_.reacts) run_to_completion(rows);
    }

private:
    struct Choice {
        const LinkedRoute* route;
        std::uint32_t earlier;
        std::uint32_t first_later;
        std::uint32_t next_sibling;
    };

    void run_to_completion(Rows rows);
    void take_step(RowList& rows);
    void handle_open_events(Rows rows);
    /// Chooses transitions for the key and takes them. `chosen_` then tells which rows had any.
    void offer(EventKey key, Reach reach, Rows rows);
    void choose_in_region(StateIndex head, EventKey key, Rows rows);
    /// Those for which a state with a tree is a leaf just now.
    Rows without_machines(StateIndex state, Rows rows);
    Rows ask_forced(StateIndex head, StateIndex state, EventKey key, Rows rows);
    void ask_outward(StateIndex leaf, EventKey key, Rows rows);
    /// Gives the rows for which the state has no enabled transition.
    Rows ask(StateIndex state, EventKey key, bool forced, Rows rows);
    /// Takes a transition with `continue` at once. Gives the rows for which the search goes on.
    Rows take_in_passing(const Handler& handler, Rows rows);
    /// Whether a transition with `continue` may still fire for the row's event.
    [[nodiscard]] bool is_news_to(const Handler& handler, Row row) const;
    void choose(const LinkedRoute& route, Rows rows);
    void take_choice(std::uint32_t choice, Rows rows);
    /// Keeps the event for the states that have deferred it. Gives whether any has.
    bool defer(std::span<const Move> deferrals, std::span<const Move> moves, Rows rows);
    [[nodiscard]] bool may_take_step(Row row) const;
    /// Faults the rows that have taken too many steps to take this transition, and gives the others.
    Rows within_step_limit(const LinkedTransition& transition, Rows rows);
    [[nodiscard]] std::span<Move> without_conflicts(std::span<Move> moves) const;

    /// By row, whether a parallel state of this region has been asked; the last is for `ask` itself.
    [[nodiscard]] std::uint8_t* marks(std::uint32_t region) const {
        return &marks_[std::size_t{region} * chosen_.size()];
    }

    Evaluator& evaluator_;
    Configuration& configuration_;
    Stepper& stepper_;
    const LinkedProgram& linked_;
    bool passes_events_on_;
    Buffer<Choice> choices_;        ///< The first stands for no routes.
    Buffer<std::uint32_t> chosen_;  ///< By row.
    Buffer<std::uint8_t> marks_;
    Buffer<std::uint32_t> backlogs_;     ///< By row, as the settling began. Empty if no event can be kept.
    StateIndex outermost_ = root_state;  ///< Of the states that the present event is offered to.
    std::uint32_t steps_ = 0;            ///< Of the present settling.
};

}  // namespace formic::runtime
