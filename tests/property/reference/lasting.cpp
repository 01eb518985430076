// Code that asks about cooldowns, remembered children and resources.
#include <algorithm>

#include "property/reference/evaluator.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {
namespace {

/// A transition or a node that has the id.
struct Named {
    StateIndex state = root;
    const Transition* transition = nullptr;
    const Node* node = nullptr;
};

std::vector<Named> all_with_id(const Chart& chart, const std::string& id) {
    std::vector<Named> all;
    for (const State& state : chart.states) {
        for (const Transition& transition : state.transitions) {
            if (transition.written->id && transition.written->id->value == id)
                all.push_back({transition.source, &transition});
        }
    }
    for (const Node& node : chart.nodes) {
        if (node.written->id && node.written->id->value == id) all.push_back({node.owner, nullptr, &node});
    }
    return all;
}

/// Leaves them as they are, and gives false, if none passes.
template <class Test>
bool narrow(std::vector<Named>& all, Test test) {
    if (std::ranges::none_of(all, test)) return false;
    std::erase_if(all, [&](const Named& named) { return !test(named); });
    return true;
}

std::vector<Named> meant_by(const Chart& chart, const std::string& name, StateIndex from,
                            std::optional<NodeIndex> subtree) {
    const std::size_t dot = name.rfind('.');
    std::vector<Named> all = all_with_id(chart, dot == std::string::npos ? name : name.substr(dot + 1));
    StateIndex scope = dot == std::string::npos ? from : chart.find_state(name.substr(0, dot), from);
    while (!narrow(all, [&](const Named& named) { return chart.is_within(named.state, scope); }))
        scope = chart.states[scope].parent;
    narrow(all, [&](const Named& named) { return named.state == scope; });

    const auto is_in_subtree = [&](const Named& named) {
        std::optional<NodeIndex> use = named.node != nullptr ? named.node->subtree : std::nullopt;
        while (use && use != subtree) use = chart.nodes[*use].subtree;
        return use.has_value();
    };
    while (subtree && !narrow(all, is_in_subtree)) subtree = chart.nodes[*subtree].subtree;
    return all;
}

Flicks& cooldown_end(Individual& agent, const Named& named) {
    return named.node != nullptr ? agent.resting_until[named.node] : agent.cooling_until[named.transition];
}

}  // namespace

bool Evaluator::is_ready(const std::string& id) {
    const std::vector<Named> all = meant_by(chart_, id, owner_, subtree_);
    if (all.size() > 1) saw("an id that stands for two");
    const bool ready = std::ranges::all_of(
        all, [&](const Named& named) { return cooldown_end(self_, named) <= self_.clock; });
    saw(ready ? Sight("a cooldown that is ready") : Sight("a cooldown that is not ready"));
    return ready;
}

void Evaluator::reset(const std::string& id) {
    for (const Named& named : meant_by(chart_, id, owner_, subtree_)) {
        if (std::exchange(cooldown_end(self_, named), 0) > self_.clock)
            saw(named.node != nullptr ? Sight("a reset of a node's cooldown")
                                      : Sight("a reset of a transition's cooldown"));
        if (self_.halted_at.erase(named.node) > 0) saw("a reset of a remembered child");
    }
}

Evaluator::Resource Evaluator::resource(const expr::Expression& named) {
    const Typed owner = named.kind == expr::Expression::Kind::Field ? evaluate(named.operands[0])
                        : member_ ? Typed{*member_, universe_.members_chart(chart_)}
                                  : Typed{self_.handle, &chart_};
    const Individual* agent = universe_.find(owner.value.as<Agent>().value());
    const bool has_it = agent != nullptr && agent->chart->model.is_a(owner.behavior->model.name.value);
    return {has_it ? agent : nullptr, named.name};
}

std::int32_t Evaluator::free_places(const expr::Expression& named) {
    const auto [owner, name] = resource(named);
    if (owner == nullptr) return 0;
    const std::int32_t holders = universe_.ledger.holders(owner->handle, name);
    if (holders > 0) saw("the free places of a held resource");
    const Value& capacity = owner->published[owner->chart->variable_index.at(name)];
    return std::max(capacity.as<std::int32_t>().value() - holders, 0);
}

}  // namespace formic::reference
