#pragma once

#include <cstdint>
#include <functional>
#include <memory>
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
        if (transition.listener) subtree_ = chart_.nodes[*transition.listener].subtree;
    }

    struct Resource {
        const Individual* owner;  ///< Null if it is dead, or of another kind.
        std::string name;
    };

    Value value_of(const expr::Expression& expression) { return evaluate(expression).value; }
    Value value_as(Type type, const expr::Expression& expression);
    std::vector<Value> arguments_for(const model::HostFunction& function, const expr::Expression& call);
    void run(const expr::Block& block);
    void assign(const expr::Expression& target, const Value& value);
    /// Gives the variable with this index what its `initial` says.
    void initialize(std::size_t variable, const expr::Expression& initial);
    float draw();
    Resource resource(const expr::Expression& named);

private:
    struct Typed {
        Value value;
        const Chart* behavior = nullptr;  ///< The `wolf` of `agent<wolf>`.
        std::optional<Fraction> fraction{};
        std::shared_ptr<Container> container{};  ///< For a list or a map. That of a variable is not owned.

        [[nodiscard]] Number number() const { return {value, fraction}; }
        static Typed of(const Number& number) { return {number.value, nullptr, number.fraction}; }
    };

    using Locals = std::vector<std::pair<std::string, Typed>>;

    struct Set {
        Typed zero;                 ///< Of the type of its elements.
        std::vector<Value> listed;  ///< Empty for a range.
        std::size_t size = 0;
    };

    /// The elements of a set for which a question's condition holds, with their values.
    struct Poll {
        std::vector<Value> elements;
        std::vector<Value> values;
        Value zero;  ///< Of the type of the values.
        bool all_hold = true;
    };

    struct Neighbour {
        Agent agent;
        float squared_distance = 0;
    };

    // Neither does anything in a rehearsal.
    void saw(Sight sight) const;
    void fault(Sight reason);

    [[nodiscard]] Typed typed(const Value& value, const model::TypeName& type) const;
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
    Typed call_own(const Function& function, const expr::Expression& call);
    bool is_of_kind(const expr::Expression& call);
    [[nodiscard]] bool is_active(const expr::Expression& state) const;
    bool is_ready(const std::string& id);
    void reset(const std::string& id);
    std::int32_t free_places(const expr::Expression& named);
    float draw(float low, float high);
    Value wander(const Value& velocity, const Value& speed, const Value& jitter);

    std::vector<Neighbour> neighbours(const expr::Expression& call);
    Typed sense(const expr::Expression& call);
    Set set_of(const expr::Expression& written);
    /// Calls `round` with each element in the local `name`, until it gives false.
    void go_through(const Set& set, const std::string& name, const std::function<bool(const Value&)>& round);
    static bool is_question(const expr::Expression& call);
    Poll poll(const expr::Expression& call, const Set& set);
    Typed ask(const expr::Expression& call);

    static Typed copy_of(Container container);
    static Typed itself(Container& container);
    Value key_for(const Container& container, const expr::Expression& key);
    /// Faults the agent if that is an index outside a list.
    std::optional<std::size_t> locate(const Container& container, const Value& key);
    Value read_item(const Container& container, const Value& key);
    Typed read_index(const expr::Expression& index);
    void write_item(Container& container, const Value& key, const Value& item);
    bool add(Container& container, const Value& key, const Value& item);
    void copy(Container& to, const expr::Expression& source);
    void assign_item(const expr::Assign& assign);
    void remove(Container& container, const expr::Expression& which);
    Typed call_on_container(const expr::Expression& call);

    void execute(const expr::Assign& assign);
    void execute(const expr::For& loop);
    void execute(const expr::Let& let);
    void execute(const expr::If& branch);
    void execute(const expr::Invoke& invoke);
    void execute(const expr::Post& post);
    Fields fields_of(const expr::Post& post, const std::vector<model::Variable>& declared);
    Fields payload(const expr::Post& post, const Chart& declarer);
    void send(const expr::Post& post);
    void spawn(const expr::Post& post);
    void cancel(const std::string& label);
    void log(const expr::Post& post);
    /// The one that an assignment to this name changes.
    [[nodiscard]] std::size_t variable_behind(std::string name) const;
    Typed* find_local(const std::string& name);

    Universe& universe_;
    Individual& self_;
    const Chart& chart_;
    StateIndex owner_;
    StateIndex scope_ = owner_;         ///< The innermost state whose arguments the code can read.
    std::optional<NodeIndex> subtree_;  ///< The one that the code is in.
    std::optional<Agent> member_;       ///< The one that is being asked.
    std::span<const Text> patterns_;    ///< The `on` of the transition that the code belongs to.
    Locals locals_;
    std::uint64_t rounds_ = 1;  ///< The product of the sizes of the loops that the code is in.
    std::size_t calls_ = 0;     ///< How many functions it is in.
    /// Set while an expression is evaluated only to learn its type. It then has no effects.
    bool rehearsing_ = false;
};

/// 0 for `x`, 1 for `y`, 2 for `z`.
inline std::size_t part_index(const std::string& name) {
    return std::string_view("xyz").find(name);
}

}  // namespace formic::reference
