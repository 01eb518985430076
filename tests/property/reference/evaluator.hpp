#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "property/reference/fractions.hpp"
#include "property/reference/universe.hpp"

namespace formic::reference {

/// Runs one piece of code, which belongs to the state `owner`, for one agent.
class Evaluator {
public:
    Evaluator(Universe& universe, Individual& self, StateIndex owner, std::optional<NodeIndex> subtree = {})
        : universe_(universe), self_(self), chart_(*self.chart), owner_(owner), subtree_(subtree) {}
    Evaluator(Universe& universe, Individual& self, const Transition& transition)
        : Evaluator(universe, self, transition.source) {
        patterns_ = transition.written->on;
    }

    Value value_of(const expr::Expression& expression) { return evaluate(expression).value; }
    Value value_as(Type type, const expr::Expression& expression);
    std::vector<Value> arguments_for(const model::HostFunction& function, const expr::Expression& call);
    void run(const expr::Block& block);
    float draw();

private:
    struct Typed {
        Value value;
        const Chart* behavior = nullptr;  ///< The `wolf` of `agent<wolf>`.
        std::optional<Fraction> fraction{};

        [[nodiscard]] Number number() const { return {value, fraction}; }
        static Typed of(const Number& number) { return {number.value, nullptr, number.fraction}; }
    };

    Typed evaluate(const expr::Expression& expression);
    Typed read_name(const std::string& name);
    std::optional<Value> read_argument(const std::string& name);
    Value value_of(const Argument& argument, StateIndex scope, std::optional<NodeIndex> subtree);
    Typed read_own(const std::string& name);
    Typed read_other(Agent handle, const Chart& behavior, const std::string& name);
    Typed read_field(const expr::Expression& field);
    Typed read_event(const std::string& name);
    Typed binary(const expr::Expression& expression);
    Typed call(const expr::Expression& call);
    Typed choose(const expr::Expression& call);
    Typed call_host(const model::HostFunction& function, const expr::Expression& call);
    Typed ask_members(const expr::Expression& call);
    Typed sense(const expr::Expression& call);
    [[nodiscard]] bool is_active(const expr::Expression& state) const;
    float draw(float low, float high);
    Value wander(const Value& velocity, const Value& speed, const Value& jitter);

    void execute(const expr::Assign& assign);
    void execute(const expr::Let& let);
    void execute(const expr::If& branch);
    void execute(const expr::Invoke& invoke);
    void execute(const expr::Post& post);
    Fields fields_of(const expr::Post& post, const std::vector<model::Variable>& declared);
    Fields payload(const expr::Post& post, const Chart& declarer);
    void send(const expr::Post& post);
    void cancel(const std::string& label);
    void log(const expr::Post& post);
    Typed* find_local(const std::string& name);

    Universe& universe_;
    Individual& self_;
    const Chart& chart_;
    StateIndex owner_;
    StateIndex scope_ = owner_;         ///< The innermost state whose arguments the code can read.
    std::optional<NodeIndex> subtree_;  ///< The one that the code is in.
    std::optional<Agent> member_;       ///< The one that is being asked.
    std::span<const Text> patterns_;    ///< The `on` of the transition that the code belongs to.
    std::vector<std::pair<std::string, Typed>> locals_;
    /// Set while an expression is evaluated only to learn its type. It then has no effects.
    bool rehearsing_ = false;
};

/// 0 for `x`, 1 for `y`, 2 for `z`.
inline std::size_t part_index(const std::string& name) {
    return std::string_view("xyz").find(name);
}

}  // namespace formic::reference
