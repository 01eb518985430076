// The names that a scenario can use. A lookup that gives nothing has reported why, or an earlier error has.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <formic/collections.hpp>
#include <formic/reflection.hpp>
#include <formic/world.hpp>

#include "base/diagnostics.hpp"
#include "tools/scenario/scenario.hpp"

namespace formic::scenario {

/// The `behavior` of an entry whose file did not load.
inline constexpr std::size_t unknown_behavior = static_cast<std::size_t>(-1);

class NameScope {
public:
    NameScope(Scenario& scenario, Diagnostics& diagnostics)
        : scenario_(scenario), diagnostics_(diagnostics) {}

    /// These add to the scenario too.
    std::size_t add_behavior(const Program& program, const Location& where);
    void add_entry(AgentEntry entry, const std::optional<Text>& name);
    /// Lets the name of each behaviour stand for its population, and `all KIND` for those of a kind. So does
    /// the bare name of a kind that has no population. A name that is taken is left alone.
    void add_populations();
    void add_symbol(const Text& text);
    /// Goes by these from now on, if they fit the others. One with a new name is added.
    Status replace(std::span<const Program> versions);

    /// The latest version of each behaviour.
    [[nodiscard]] const std::vector<Program>& programs() const { return programs_; }
    /// Whether every entry has its behaviour, so that a name which none of them declares is a mistake.
    [[nodiscard]] bool complete() const { return complete_; }
    [[nodiscard]] bool is_entry(const std::string& name) const { return entries_.contains(name); }
    [[nodiscard]] bool is_global(std::string_view name) const { return globals_.contains(name); }
    [[nodiscard]] bool is_global_collection(std::string_view name) const;
    [[nodiscard]] bool declares(const AgentRef& who, std::string_view name) const;
    /// The dot that follows the variable's name in a key such as `route.0`, or `npos`.
    [[nodiscard]] std::size_t end_of_variable(const AgentRef& who, std::string_view key) const;
    [[nodiscard]] std::string_view behavior_of(const AgentRef& who) const;
    /// For a kind, its first.
    [[nodiscard]] const Program& program(const AgentRef& who) const;
    /// The one that `global` takes its answer from.
    [[nodiscard]] const Program& program_with_global(std::string_view name) const;

    // What is looked up for a kind must be declared alike by each of its behaviours.

    /// `guard`, `ants`, `ants.3` or `all unit`.
    std::optional<AgentRef> select(const Text& name);
    /// `keywords` are other names that the writer may have meant.
    const ReflectedVariable* variable(const AgentRef& who, const Text& name,
                                      std::span<const std::string_view> keywords = {});
    const ReflectedVariable* global(const Text& name);
    /// The declared event that a message of this name is handled as.
    const ReflectedEvent* event(const AgentRef& who, const Text& name);
    /// An event that the behaviour has an `emit` for.
    const ReflectedEvent* emitted_event(const AgentRef& who, const Text& name);
    const ReflectedVariable* field(const ReflectedEvent& event, const Text& name);
    const ReflectedFunction* host_function(const AgentRef& who, const Text& name);
    /// Whether they can be members of that agent's squad.
    bool check_squad(const AgentRef& who, const AgentRef& leader);
    bool check_state(const AgentRef& who, const Text& name);
    /// Reports a value that the runtime would refuse for a param.
    void check_param(const AgentRef& who, const Text& name, const Value& value);
    void check_param(const AgentRef& who, const Text& name, const Items& items);

private:
    using Variables = std::unordered_map<std::string_view, const ReflectedVariable*>;

    struct Behavior {
        Population* population;
        Variables variables;
    };

    [[nodiscard]] const Behavior& behavior(const AgentRef& who) const;
    /// What `find` gives for the first behaviour, if it gives something of the same types for each.
    template <class Find>
    auto find_in_each(const AgentRef& who, const Text& name, const Find& find);
    const ReflectedVariable* variable(const Behavior& owner, const Text& name,
                                      std::span<const std::string_view> keywords);
    void add_kinds();
    void learn(Population& population);
    void report(const Location& where, const Error& error);

    Scenario& scenario_;
    Diagnostics& diagnostics_;
    World world_;  // It has no agents: it lets the runtime's own rules judge names and values.
    std::vector<Behavior> behaviors_;
    std::vector<Program> programs_;
    Variables globals_;
    std::unordered_map<std::string, std::size_t> entries_;
    bool complete_ = true;
};

}  // namespace formic::scenario
