#pragma once

#include <span>
#include <string>
#include <vector>

#include <formic/explanation.hpp>

#include "record/observations.hpp"
#include "runtime/world/simulation.hpp"

namespace formic::runtime {

/// Notes how one agent's transitions are tested, and what else it does in a tick.
class Explainer final : public Observer {
public:
    Explainer(const PopulationRunners& runners, const TickContext& context)
        : runners_(runners), context_(context) {}
    /// The world's own, which it is given if it has none yet. The world must not be busy then.
    static Explainer& of(Simulation& simulation);

    /// With `none`, nobody.
    void follow(Agent agent);
    [[nodiscard]] Agent followed() const { return agent_; }
    /// They cover the same time as the world's other lists.
    [[nodiscard]] std::span<const TransitionTest> tests() const { return shown_; }
    [[nodiscard]] const Observations& observations() const { return observations_; }

    bool terse = false;  ///< It leaves the tests out, which are most of its cost.

private:
    struct Entry {
        const Transition* transition;
        TransitionTest test;
    };

    void past_discarded() override { entries_.clear(); }
    void reports_shown() override;
    [[nodiscard]] bool needs_narration(std::uint32_t population) const override {
        return population_of(agent_) == population;
    }
    bool watches(Interpreter& interpreter) override;
    void block_tick_begins() override;
    void block_tick_ends() override;
    void conditions_begin() override;
    void condition_ends(StateGroupIndex group, std::size_t condition) override;
    void transition_tested(const LinkedTransition& transition, Rows rows) override;
    void guard_part_shown(const Field& part, const void* values, Rows rows) override;
    void guard_passed(const LinkedTransition& transition, Rows rows, const std::int32_t* routes) override;
    void route_taken(const LinkedRoute& route, Rows rows) override;
    void event_deferred(const Transition& deferral, Rows rows) override;
    void node_driven(const TreeNode& node, Rows rows, Rows succeeded, Rows failed) override;
    void calculation_called(std::uint32_t calculation, std::span<const float* const> inputs,
                            Rows rows) override;
    void agent_faulted(Row faulted, const Location& where) override;

    [[nodiscard]] Row row() const { return static_cast<Row>(agent_.row - first_row_); }
    /// The size of the list if the agent is not in it.
    [[nodiscard]] std::size_t place_in(Rows rows) const;
    [[nodiscard]] bool is_among(Rows rows) const { return place_in(rows) < rows.size(); }
    [[nodiscard]] const PopulationRunner& runner() const { return *runners_[population_of(agent_)]; }
    /// Starts a test. Until it hears more, it takes a condition that it comes to for false.
    void open_test(const LinkedTransition& transition, bool too_late);
    /// Whether the `wait_for` that has this transition is waiting.
    [[nodiscard]] bool is_listening(const Transition& listener) const;
    static void judge(Entry& entry, TransitionTest::Verdict verdict, std::string reason);
    /// Gives the end of the payload.
    const Word* note(Observations::Note::Kind kind, const std::string& event,
                     const std::vector<Field>& fields, const Word* payload);

    const PopulationRunners& runners_;
    const TickContext& context_;
    Agent agent_;
    std::uint32_t first_row_ = 0;         ///< Of its block.
    Interpreter* interpreter_ = nullptr;  ///< The one that last opened the agent's block.
    std::vector<Entry> entries_;
    std::vector<TransitionTest> shown_;
    Observations observations_;
    std::vector<StateIndex> tested_states_;  ///< Those that the agent was in as conditions began.
    std::size_t first_condition_ = 0;
};

}  // namespace formic::runtime
