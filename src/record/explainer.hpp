#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include <formic/explanation.hpp>

#include "record/observations.hpp"
#include "runtime/link/linked.hpp"

namespace formic::runtime {

struct Block;
class Evaluator;
class Simulation;

/// Notes how one agent's transitions are tested. Only the thread that has the agent's block calls it.
class Witness {
public:
    explicit Witness(Simulation& simulation) : simulation_(simulation) {}

    [[nodiscard]] Row row() const { return static_cast<Row>(agent.row % block_rows); }
    [[nodiscard]] bool is_among(Rows rows) const {
        return std::find(rows.begin(), rows.end(), row()) != rows.end();
    }

    /// Starts a test. Until it hears more, it takes a condition that it comes to for false.
    void open(const LinkedTransition& transition, Evaluator& evaluator, bool too_late = false);
    void read(std::string_view code, const Value& value);
    /// Its guard holds, but it has chosen no route.
    void pass();
    void choose(const LinkedRoute& route, bool is_held_up);
    void fire(const LinkedRoute& route);
    void fault(const Location& where);

    /// Notes the states that the agent is in as conditions come to be tested.
    void begin_conditions(const Evaluator& evaluator);
    /// The one of those that has this state group, or `no_state`.
    [[nodiscard]] StateIndex state_on(StateGroupIndex state_group, const LinkedProgram& linked) const;
    /// Whether the transition has been tested since then.
    [[nodiscard]] bool has_just_seen(const LinkedTransition& transition) const;

    // These two bracket the tick of the agent's block.
    void begin_tick(const Block& block);
    void end_tick(const Block& block);
    void drive(const TreeNode& node, Observations::Drive::Status status);
    /// `inputs` has an array for each, in step with `rows`.
    void calculate(std::uint32_t calculation, std::span<const float* const> inputs, Rows rows);
    [[nodiscard]] const Observations& observations() const { return observations_; }

    [[nodiscard]] bool has_news() const { return !entries_.empty(); }
    /// Gives the tests so far, and starts a new list.
    std::vector<TransitionTest> take();

    Agent agent;
    bool terse = false;  ///< It leaves the tests out, which are most of its cost.

private:
    struct Entry {
        const Transition* transition;
        TransitionTest test;
    };

    static void judge(Entry& entry, TransitionTest::Verdict verdict, std::string reason);
    /// Gives the end of the payload.
    const Word* note(Observations::Note::Kind kind, const std::string& event,
                     const std::vector<Field>& fields, const Word* payload);

    Simulation& simulation_;
    std::vector<Entry> entries_;
    Observations observations_;
    std::vector<StateIndex> tested_states_;
    std::size_t first_condition_ = 0;
};

}  // namespace formic::runtime
