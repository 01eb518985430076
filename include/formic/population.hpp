#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <formic/collections.hpp>
#include <formic/column.hpp>
#include <formic/host_function.hpp>
#include <formic/program.hpp>
#include <formic/reports.hpp>
#include <formic/result.hpp>
#include <formic/task.hpp>
#include <formic/value.hpp>

namespace formic {

namespace runtime {
struct Internals;
class PopulationRunner;
class Simulation;
}  // namespace runtime

struct SendOptions {
    Agent sender{};    ///< What the receiver reads as `event.sender`.
    double delay = 0;  ///< In seconds from the world's present time.
};

struct SpawnOptions {
    std::uint64_t user_value = 0;
    std::vector<NamedItems> items{};  ///< For lists and maps, as `set_items` takes them.
};

enum class AgentStatus : std::uint8_t {
    Dead,  ///< The handle is stale, or is not this population's.
    Running,
    Paused,
    Finished,  ///< It has come to a `final` child of the root.
    Faulted,
};

/// All the agents of a world that have one behaviour. The world owns it.
class Population {
public:
    Population(const Population&) = delete;
    Population& operator=(const Population&) = delete;

    [[nodiscard]] const Program& program() const;

    /// Adds an agent, sets the given inputs, variables and params, then enters its initial states.
    /// From a host function, the agent comes to life at the commit; from a thread-safe one, its handle is not
    /// known yet, and `none` is given.
    Result<Agent> spawn(std::span<const NamedValue> values = {}, const SpawnOptions& options = {});
    Result<Agent> spawn(std::initializer_list<NamedValue> values, const SpawnOptions& options = {}) {
        return spawn(std::span(values.begin(), values.size()), options);
    }
    /// Adds agents that have default values and are in no state yet, so that they can be given values,
    /// including each other's handles. `World::start`, or the next tick, enters them all at once.
    Result<std::vector<Agent>> create(std::size_t count);
    /// Exits the agent's states and frees its row. From a host function, that waits for the commit.
    Status despawn(Agent agent);
    /// Exits the agent's states and enters its initial ones, even if it has faulted or finished. It keeps its
    /// handle, data, cooldowns, mail and squad. Not from a host function.
    Status restart(Agent agent);
    /// Makes room for `count` agents in all, so that spawning them moves no column.
    Status reserve(std::size_t count);

    /// How many agents are alive.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] bool alive(Agent agent) const;
    /// The agent in a row of the columns, or `Agent{}` if the row is free.
    [[nodiscard]] Agent agent_at(std::size_t row) const;

    /// A number of the game's own, such as the id of an entity. It is saved with the agent, and no behaviour
    /// sees it. From a thread-safe host function in an agent's turn, the change waits for the commit.
    Status set_user_value(Agent agent, std::uint64_t value);
    /// 0 if it has not been set, or the handle is stale. Any host function can read any agent's.
    [[nodiscard]] std::uint64_t user_value(Agent agent) const;

    /// Direct access to an input or a variable. Look it up once, and keep it.
    template <class T>
    Result<Column<T>> column(std::string_view name) {
        const auto view = find_column(name, type_of<T>());
        if (!view) return view.error();
        return Column<T>(&*view);
    }
    /// Reads an input, a variable or a param by name.
    [[nodiscard]] Result<Value> get(Agent agent, std::string_view name) const;
    /// Writes an input or a variable by name, or overrides a param for this agent.
    Status set(Agent agent, std::string_view name, Value value);
    /// Changes a param for every agent that has not overridden it.
    Status set_param(std::string_view name, Value value);
    /// How many claims held one of the agent's resources when the latest tick ended. Its capacity is a param.
    [[nodiscard]] Result<std::size_t> holders(Agent agent, std::string_view resource) const;

    // The same for lists and maps.
    template <class T>
    Result<ListColumn<T>> list_column(std::string_view name) {
        const auto view = find_collection(name, std::nullopt, type_of<T>());
        if (!view) return view.error();
        return ListColumn<T>(&*view);
    }
    template <class K, class V>
    Result<MapColumn<K, V>> map_column(std::string_view name) {
        const auto view = find_collection(name, type_of<K>(), type_of<V>());
        if (!view) return view.error();
        return MapColumn<K, V>(&*view);
    }
    [[nodiscard]] Result<Items> get_items(Agent agent, std::string_view name) const;
    /// As `xs = ys` in a behaviour, but where that would fault, this fails and changes nothing.
    Status set_items(Agent agent, std::string_view name, const Items& items);
    Status set_param_items(std::string_view name, const Items& items);

    /// Finds a state by its dotted path, or by its name if that is unique.
    [[nodiscard]] Result<StateId> state(std::string_view name) const;
    /// The state's dotted path; empty for the root.
    [[nodiscard]] std::string path(StateId state) const;
    /// Whether the agent is in the state or in one inside it. False for a stale handle.
    [[nodiscard]] bool is_in(Agent agent, StateId state) const;
    /// The innermost states that the agent is in: one for each active region, in written order.
    [[nodiscard]] std::vector<StateId> active_states(Agent agent) const;
    /// How many agents are in the state.
    [[nodiscard]] std::size_t count_in(StateId state) const;

    /// Looks an event up once, for `send`.
    Result<EventId> event(std::string_view name);
    /// Sends a message, which is handled in the next tick at the earliest. Fields that are left out have
    /// their defaults. A message to an agent that is dead, or dies first, is dropped; another
    /// population's handle, or `none`, is refused.
    Status send(Agent to, EventId event, std::span<const NamedValue> fields = {},
                const SendOptions& options = {});
    Status send(Agent to, EventId event, std::initializer_list<NamedValue> fields,
                const SendOptions& options = {}) {
        return send(to, event, std::span(fields.begin(), fields.size()), options);
    }
    /// Sends a message to each agent that is alive now.
    Status broadcast(EventId event, std::span<const NamedValue> fields = {}, const SendOptions& options = {});
    Status broadcast(EventId event, std::initializer_list<NamedValue> fields,
                     const SendOptions& options = {}) {
        return broadcast(event, std::span(fields.begin(), fields.size()), options);
    }
    /// Withdraws the delayed messages of this event that the host has sent to the agent.
    Status cancel(Agent to, EventId event);

    [[nodiscard]] AgentStatus status(Agent agent) const;
    /// Time stands still for a paused agent: its timers freeze, and its messages wait.
    Status set_paused(Agent agent, bool paused);
    /// Runs the agent only in every `interval`th tick, with all the `dt` since its last turn. Neighbouring
    /// rows take different turns. From 1, which is every tick, to 65,535.
    Status set_tick_interval(Agent agent, std::uint32_t interval);

    /// Supplies a host function as `Result function(Agent self, Arguments...)`. If it throws, the agent
    /// faults. A query gives a list by returning a container or a span, or by filling a last parameter that
    /// is a `List<T>`.
    template <class F>
    Status bind(std::string_view name, F function, Threading threading = Threading::CallingThread) {
        using Signature = decltype(detail::signature_of(function));
        return bind_function(name, detail::per_agent(std::move(function), Signature{}), threading);
    }
    /// Supplies a host function for many agents a call, as `void function(std::span<const Agent> agents,
    /// std::span<const Argument>..., std::span<Result> results)`. An action has no `results`, and those of a
    /// query that gives lists are `Lists<T>`.
    template <class F>
    Status bind_batch(std::string_view name, F function, Threading threading = Threading::CallingThread) {
        using Signature = decltype(detail::signature_of(function));
        return bind_function(name, detail::per_batch(std::move(function), Signature{}), threading);
    }
    /// Supplies a task as an object with `void start(Task<Data>, Arguments...)` and any of `update`, `halt`,
    /// `suspend`, `resume`, `save` and `load`, each `void (Task<Data>)`. For many agents a call, they all
    /// take `Tasks<Data>`, and `start` a `std::span<const Argument>` for each argument.
    template <class Handler>
    Status bind_task(std::string_view name, Handler handler, Threading threading = Threading::CallingThread) {
        using Signature = decltype(detail::signature_of(&Handler::start));
        return bind_function(name, detail::task_handler(std::move(handler), Signature{}), threading);
    }
    /// Lets these three also take the host functions that `later` declares, and keep them for a reload.
    Status prepare_for(const Program& later);

private:
    friend struct runtime::Internals;
    Population(runtime::Simulation& simulation, runtime::PopulationRunner& runner)
        : simulation_(&simulation), runner_(&runner) {}
    ~Population() = default;

    Result<const detail::ColumnView&> find_column(std::string_view name, Type type);
    Result<const detail::ColumnView&> find_collection(std::string_view name, std::optional<Type> key,
                                                      Type item);
    Status bind_function(std::string_view name, detail::HostFunction function, Threading threading);

    runtime::Simulation* simulation_;
    runtime::PopulationRunner* runner_;
};

}  // namespace formic
