#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/agents/agent_table.hpp"
#include "runtime/link/linked.hpp"

namespace formic {
struct Items;
struct SpawnOptions;
}  // namespace formic

namespace formic::runtime {

class Interpreter;

/// Watches a world, and changes nothing that decides what the world does. This is all that the runtime knows
/// of recording and explaining.
class Observer {
public:
    virtual ~Observer() = default;

    // What the host does. These come on the world's own thread.

    virtual void agents_created(const AgentTable& /*table*/, std::span<const Agent> /*agents*/) {}
    /// From a host function. The agent comes to life at the commit.
    virtual void spawn_requested(const AgentTable& /*table*/, std::span<const NamedValue> /*values*/,
                                 const SpawnOptions& /*options*/) {}
    virtual void request_made(const HostRequest& /*request*/, std::span<const Word> /*payload*/) {}
    /// For one agent, or with `none` for the population.
    virtual void param_set(const AgentTable& /*table*/, Agent /*agent*/, const NamedValue& /*param*/) {}
    virtual void param_items_set(const AgentTable& /*table*/, Agent /*agent*/, std::string_view /*name*/,
                                 const Items& /*items*/) {}
    virtual void global_set(const NamedValue& /*global*/) {}
    virtual void global_items_set(std::string_view /*name*/, const Items& /*items*/) {}
    /// A write by name has changed the agent's flag `Variable::given`.
    virtual void given_set(Agent /*agent*/, const Variable& /*variable*/, bool /*given*/) {}
    virtual void user_value_set(Agent /*agent*/, std::uint64_t /*value*/) {}
    virtual void pause_set(Agent /*agent*/, bool /*paused*/) {}
    virtual void interval_set(Agent /*agent*/, std::uint32_t /*interval*/) {}
    virtual void symbol_named(std::string_view /*text*/) {}
    virtual void task_completed(const detail::TaskRun& /*run*/, detail::TaskResult /*result*/) {}

    // The host's calls that run code.

    virtual void spawn_begins(const AgentTable& /*table*/, std::span<const NamedValue> /*values*/,
                              const SpawnOptions& /*options*/) {}
    virtual void despawn_begins(const AgentTable& /*table*/, Agent /*agent*/) {}
    virtual void restart_begins(const AgentTable& /*table*/, Agent /*agent*/) {}
    /// It follows a restart too.
    virtual void spawn_or_despawn_ends(const AgentTable& /*table*/, Agent /*agent*/) {}
    virtual void start_begins() {}
    virtual void start_ends() {}
    virtual void tick_begins(double /*dt*/) {}
    /// Within a tick: until the next such call or `lone_turns_end`, only the code of this block runs, on this
    /// thread. That code reads and writes the live columns of no other block.
    virtual void lone_turn_begins(const AgentTable& /*table*/, std::uint32_t /*block*/) {}
    virtual void lone_turns_end() {}
    virtual void tick_ends() {}

    // The world as a whole.

    /// By an `add`, a `bind`, a reload, a load or a restore.
    virtual void world_replaced() {}
    /// By a load or a restore. What has not been reported did not happen.
    virtual void past_discarded() {}
    /// The host is about to see the lists of what has happened.
    virtual void reports_shown() {}
    virtual void world_ends() {}

    // Host functions. These come on the thread that calls the function.

    /// If so, all of them are called on the world's own thread.
    [[nodiscard]] virtual bool needs_host_calls_in_order() const { return false; }
    virtual void host_call_begins(std::uint32_t /*function*/, const detail::Batch& /*batch*/) {}
    virtual void host_call_ends(std::uint32_t /*function*/, const detail::Batch& /*batch*/) {}

    // The steps of the interpreter. These come on the thread that has the block, and only after `watches`.

    /// Whether that population's guards must show their parts. It is asked when the population is linked.
    [[nodiscard]] virtual bool needs_narration(std::uint32_t /*population*/) const { return false; }
    /// Whether it wants the steps in the block that this interpreter has just opened.
    virtual bool watches(Interpreter& /*interpreter*/) { return false; }
    virtual void block_tick_begins() {}
    virtual void block_tick_ends() {}
    virtual void conditions_begin() {}
    /// All the rows of the group are done with it, also those that never came to `transition_tested`.
    virtual void condition_ends(StateGroupIndex /*group*/, std::size_t /*condition*/) {}
    virtual void transition_tested(const LinkedTransition& /*transition*/, Rows /*rows*/) {}
    /// `values` is an array of that type, in step with `rows`.
    virtual void guard_part_shown(const Field& /*part*/, const void* /*values*/, Rows /*rows*/) {}
    /// `routes` has each row's choice, or is null if the transition has no choice.
    virtual void guard_passed(const LinkedTransition& /*transition*/, Rows /*rows*/,
                              const std::int32_t* /*routes*/) {}
    virtual void route_taken(const LinkedRoute& /*route*/, Rows /*rows*/) {}
    /// `deferral` is one of `State::deferrals`.
    virtual void event_deferred(const Transition& /*deferral*/, Rows /*rows*/) {}
    virtual void node_driven(const TreeNode& /*node*/, Rows /*rows*/, Rows /*succeeded*/, Rows /*failed*/) {}
    /// `inputs` has an array for each, in step with `rows`.
    virtual void calculation_called(std::uint32_t /*calculation*/, std::span<const float* const> /*inputs*/,
                                    Rows /*rows*/) {}
    virtual void agent_faulted(Row /*row*/, const Location& /*where*/) {}
};

/// A world's own. The list does not change while the world is busy.
using Observers = std::vector<std::unique_ptr<Observer>>;

/// Null if there is none of that class.
template <class T>
T* find_observer(const Observers& observers) {
    for (const auto& observer : observers) {
        if (auto* const found = dynamic_cast<T*>(observer.get())) return found;
    }
    return nullptr;
}

}  // namespace formic::runtime
