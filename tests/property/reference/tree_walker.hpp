#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "property/reference/evaluator.hpp"
#include "property/reference/mover.hpp"

namespace formic::reference {

/// The tree of one visit to a state, walked by plain recursion.
class TreeWalker {
public:
    TreeWalker(Universe& universe, Individual& self, StateIndex owner, Visit& visit, bool runs_code = true)
        : universe_(universe),
          self_(self),
          chart_(*self.chart),
          owner_(owner),
          running_(visit.running),
          runs_code_(runs_code) {}

    Outcome drive(NodeIndex index);
    void halt(NodeIndex index);
    /// For an agent that has faulted: the nodes keep their places.
    void halt_tasks();
    void suspend(NodeIndex index);
    void resume(NodeIndex index);
    /// Exits the machines that run below claims.
    void park_machines(NodeIndex index);
    /// Whether a `wait_for` would hear its event.
    [[nodiscard]] bool is_listening(NodeIndex index) const;
    [[nodiscard]] bool moved_a_machine() const { return moved_a_machine_; }

private:
    using Outcomes = std::set<Outcome>;

    Outcome step(const Node& node, Progress& progress, bool starts);
    Outcome in_order(const Node& node, Progress& progress, Outcome goes_on);
    Outcome react(const Node& node, Progress& progress, Outcome goes_on);
    Outcome parallel(const Node& node, Progress& progress);
    Outcome random(const Node& node, Progress& progress, bool starts);
    Outcome best(const Node& node, Progress& progress);
    Outcome in_order_with_memory(const Node& node, Progress& progress, bool starts, Outcome goes_on);
    Outcome best_falling_through(const Node& node, Progress& progress);
    Outcome round_robin(const Node& node, Progress& progress);
    Outcome again(const Node& node, Progress& progress, bool starts, Outcome counted);
    Outcome overrule(const Node& node, Outcome if_success, Outcome if_failure);
    Outcome cooldown(const Node& node, bool starts);
    Outcome task(const Node& node, Progress& progress, bool starts);
    Outcome machine(const Node& node, Progress& progress, bool starts);
    Outcome claim(const Node& node, Progress& progress, bool starts);

    Outcome wait_in_line(const Node& node, Ticket& ticket, bool starts);
    void join_queue(Ticket& ticket) const;
    [[nodiscard]] const Ticket* ticket_around(NodeIndex index) const;
    void put_off(NodeIndex index, Flicks pause);

    /// Before the node that is being driven acts. `possible` is what it can give without starting a task or a
    /// machine.
    void take_over(Outcomes possible);
    [[nodiscard]] Outcomes possible_from_start(NodeIndex index) const;
    /// What the node can give in the same drive in which that child gives `outcome`.
    [[nodiscard]] Outcomes possible_after(const Node& node, std::size_t child, Outcome outcome) const;
    [[nodiscard]] Outcomes possible_after(const Node& node, std::size_t child,
                                          const Outcomes& outcomes) const;

    bool time_is_up(const Node& node, Progress& progress, bool starts);
    std::vector<float> weights(const Node& node);
    /// With the inertia added to that of the child that is running.
    std::vector<float> scores(const Node& node);
    /// Whether it is a `wait_for` that has had its event, or is sure to succeed with one.
    [[nodiscard]] bool has_heard(NodeIndex index) const;
    void halt_children(const Node& node);
    /// Halts the other children of a `best`, and gives whether one was running.
    bool halt_rivals(const Node& node, NodeIndex child);
    /// The last thing that a node does, whether it ends or is halted.
    void clean_up(NodeIndex index, Sight sight);
    void call(const Progress& progress, Phase phase, std::span<const Value> arguments = {});
    Evaluator code(const Node& node) { return {universe_, self_, owner_, node.subtree}; }
    void saw(Sight sight) const { universe_.coverage->saw(sight); }

    Universe& universe_;
    Individual& self_;
    const Chart& chart_;
    StateIndex owner_;
    std::map<NodeIndex, Progress>& running_;
    bool runs_code_;
    std::vector<NodeIndex> path_;  ///< From the root to the node that is being driven.
    bool moved_a_machine_ = false;
};

}  // namespace formic::reference
