// A scenario as checked data: every name in it is known, and every value has the right type.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <formic/population.hpp>
#include <formic/program.hpp>
#include <formic/value.hpp>

#include "base/source.hpp"
#include "base/time.hpp"

namespace formic::scenario {

inline constexpr std::uint64_t max_agents = 20'000'000;
/// For one step.
inline constexpr std::uint64_t max_ticks = 1'000'000'000;

/// In the order of `AgentStatus`.
inline constexpr std::array<std::string_view, 5> status_names{"despawned", "running", "paused", "finished",
                                                              "faulted"};

constexpr std::string_view name_of(AgentStatus status) {
    return status_names[static_cast<std::size_t>(status)];
}

/// A whole entry of `agents`, or one member of it.
struct AgentRef {
    Text name;
    std::size_t entry = 0;
    std::optional<std::size_t> member;  ///< Set for an entry that is no group, too.
};

/// A value drawn anew for each agent, part by part.
struct Scatter {
    Value low;
    Value high;
};

/// A selection here is one agent, and stands for its handle.
using Given = std::variant<Value, AgentRef, Scatter>;

struct GivenValue {
    Text name;
    Given value;
};

/// The whole of a list or a map.
struct GivenItems {
    std::vector<Given> keys;  ///< In step with `values`. A list has none.
    std::vector<Given> values;
};

/// What one index of a list, or one key of a map, gets.
struct GivenItem {
    Given key;
    Given value;
    bool of_map = false;
};

/// For a param, an input, a var or a global.
struct Setting {
    Text name;
    std::variant<Given, GivenItems, GivenItem> value;
};

struct AgentEntry {
    std::string name;  ///< May be empty.
    Location where;
    std::size_t behavior = 0;  ///< Indexes `Scenario::behaviors`, and then those that reloads add.
    std::size_t count = 1;
    bool is_group = false;
    /// It places no agents, and stands for all that have its behaviour, including those that others spawn.
    bool is_population = false;
    std::vector<Setting> settings;
    std::string
        kind{};  ///< If set, it stands for the populations of `kin`, of which `behavior` is the first.
    std::vector<std::size_t> kin{};

    [[nodiscard]] std::vector<std::size_t> behaviors() const {
        return kind.empty() ? std::vector{behavior} : kin;
    }
};

/// The result of a query.
struct GivenResult {
    Type item = Type::Float;  ///< The type of each value.
    bool is_list = false;     ///< If not, there is one value.
    std::vector<Given> values{};
};

/// Of a task, counted from 0.
struct ArgumentIndex {
    std::size_t index = 0;
};

/// A number; or the name of the agent's variable, or the argument, that has it.
using Amount = std::variant<double, std::string, ArgumentIndex>;

/// Toward the task's first argument.
struct Movement {
    Amount speed;
    Amount reach = 0.0;
    std::string facing{};  ///< A variable, or empty.
};

struct TaskEnd {
    detail::TaskResult result = detail::TaskResult::Success;  ///< With `None` the task runs for ever.
    Amount after = 0.0;
    /// In place of `after`, a time for each value of the first argument.
    std::vector<std::pair<Symbol, Flicks>> times{};
    std::optional<Movement> movement{};  ///< In place of either.

    [[nodiscard]] bool reads_arguments() const {
        return movement || !times.empty() || std::holds_alternative<ArgumentIndex>(after);
    }
};

struct Wall {
    Vec2 from;
    Vec2 to;
};

/// Takes the place of a host function.
struct StandIn {
    Text name;
    std::size_t behavior = 0;
    std::vector<Type> arguments;
    std::optional<GivenResult> result;  ///< For a query, or a task that returns a value.
    std::optional<TaskEnd> task;
    std::optional<AgentRef> who;               ///< If only they get this result.
    std::optional<std::vector<Wall>> walls{};  ///< For a query that gives whether there is a line of sight.
};

/// Limits for each part of a number or a vector. An empty list is no limit; equal lists ask for one value.
struct PartLimits {
    std::vector<double> min;
    std::vector<double> max;
};

using Wanted = std::variant<PartLimits, Given>;

struct WantedField {
    std::string name;
    Wanted wanted;
};

struct WantedArgument {
    Type type = Type::Float;
    std::optional<Wanted> wanted;  ///< With none, any value will do.
};

/// What is asked of a list or a map.
struct WantedItems {
    /// For `Size` and `One`, the expectation's `wanted` says what that must be.
    enum class Part : std::uint8_t { Whole, Size, One };

    Part part = Part::Whole;
    std::vector<Given> keys{};                    ///< Those of a whole map; or the one index or key.
    std::vector<std::optional<Wanted>> values{};  ///< Of the whole. With none, any value will do.
    Value zero{};                                 ///< What a missing key reads as.
};

struct Expectation {
    enum class Kind : std::uint8_t {
        Global,
        Variable,
        In,
        NotIn,
        Alive,
        CountAlive,
        CountIn,
        Sum,
        Status,
        Fault,
        Emitted,
        Leader,
        Slot,
        Called,
        Halted
    };

    Kind kind = Kind::Variable;
    AgentRef who;  ///< Unused for a global.
    /// The state, variable, status, event, host function or part of a fault's message. A failure points to
    /// it.
    Text subject;
    Wanted wanted;
    std::vector<WantedField> data;            ///< Only emitted events with these values count.
    std::optional<Type> type{};               ///< Set if the subject is a variable or a global.
    std::vector<WantedArgument> arguments{};  ///< If there are any, only calls with these count.
    std::optional<WantedItems> items{};       ///< Set if the subject is a list or a map.
};

struct SetStep {
    std::optional<AgentRef> who;  ///< Nothing for a global.
    Setting setting;
};

struct Advance {
    std::uint64_t ticks = 0;
};

struct Condition;
using SharedCondition = std::shared_ptr<const Condition>;

/// It is checked after every later tick.
struct Always {
    SharedCondition condition;
};

struct Until {
    SharedCondition condition;
    std::uint64_t most_ticks = 0;
};

struct Print {
    AgentRef who;
};

struct SendStep {
    AgentRef to;
    Text event;
    std::vector<GivenValue> data;
    Given sender = Value(Agent{});
    double delay = 0;
};

/// One call of the world for each of the living agents.
struct AgentStep {
    enum class Kind : std::uint8_t { Despawn, Restart, Pause, Resume, Leave, SetTickInterval };

    Kind kind = Kind::Despawn;
    AgentRef who;
    std::uint32_t interval = 1;
};

struct Join {
    AgentRef who;
    AgentRef leader;  ///< One agent.
};

struct Save {
    Text path;
};

struct Load {
    Text path;
};

struct StreamOut {
    Text label;
    std::vector<AgentRef> who;
};

struct StreamIn {
    Text label;
};

struct Reload {
    Location where;
    std::vector<Program> versions;
    std::vector<Program> added;                 ///< Behaviours that only the new versions spawn.
    std::vector<StandIn> host;                  ///< For the functions that are new, or have other types.
    std::vector<SharedCondition> invariants{};  ///< For each earlier `Always`, what fits the new versions.
};

/// A reload that is broken, or a step after it that the old behaviour cannot follow. The run goes on.
struct RefusedStep {
    Error error;
};

/// A written step becomes one of these for each thing that it names.
using Step = std::variant<SetStep, Advance, Expectation, Print, AgentStep, SendStep, Join, StandIn, Save,
                          Load, Reload, RefusedStep, Always, Until, StreamOut, StreamIn>;

struct Scenario {
    std::string name;
    std::uint64_t seed = 0;
    double dt = 1.0 / 60;
    std::vector<Program> behaviors;
    std::vector<std::string> symbols;  ///< The text of the symbols among the values.
    std::vector<AgentEntry> agents;
    std::vector<Join> squads;  ///< These join before anyone enters.
    std::vector<Setting> globals;
    std::vector<std::shared_ptr<const SourceFile>> host_files;  ///< In Lua. Stand-ins go before them.
    std::vector<StandIn> host;
    std::vector<Step> steps;
    std::vector<std::string> inputs;  ///< The paths of the scenario and of all its behaviours' files.
};

/// The cause, and then what follows from it, at the step.
inline Error refused_reload(const Location& step, const Error& cause) {
    std::vector<Diagnostic> all(cause.diagnostics().begin(), cause.diagnostics().end());
    all.push_back(step.diagnose("nothing is reloaded, and the old behaviour goes on"));
    return Error(std::move(all));
}

}  // namespace formic::scenario
