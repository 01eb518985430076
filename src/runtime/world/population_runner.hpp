#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "runtime/agents/agent_table.hpp"
#include "runtime/interpret/arrival.hpp"
#include "runtime/social/kind_populations.hpp"
#include "runtime/world/host_functions.hpp"
#include "runtime/world/population_handles.hpp"

namespace formic::runtime {

class PopulationRunner;

/// What an effect's names mean in a world.
struct Connection {
    PopulationRunner* runner = nullptr;        ///< That of a spawn, if the world has it.
    std::vector<std::uint32_t> variables;      ///< Those that a spawn sets: its values, then its collections.
    std::vector<const AgentTable*> receivers;  ///< Of a broadcast.
    bool cancellable = false;
};

/// Runs one version of a behaviour on its table of agents, with an interpreter for each thread.
class PopulationRunner {
public:
    /// What all the populations of a world share.
    struct Shared {
        const TickContext& context;
        EventTypes& event_types;
        const KernelSet& kernels;
        const WordPool& squads;
        const std::shared_ptr<Completions>& completions;
        const Observers& observers;
        Allocator& allocator;
        std::uint32_t threads;
    };

    PopulationRunner(const Shared& shared, PopulationHandles& handles, const Program& program,
                     std::uint32_t index);
    PopulationRunner(const PopulationRunner&) = delete;
    PopulationRunner& operator=(const PopulationRunner&) = delete;
    ~PopulationRunner();

    /// In the order of `Scripting::scripts`.
    void add_script(std::size_t index, std::unique_ptr<ScriptInstance> script) {
        scripts_[index] = std::move(script);
    }
    /// Points `remotes[index]` at a variable of `owner`.
    void connect_remote(std::uint32_t index, PopulationRunner& owner, std::uint32_t variable);
    /// Adds a population to `kinds_asked[index]`.
    void connect_kind(std::uint32_t index, PopulationRunner& member);
    [[nodiscard]] Connection& connection(std::uint32_t effect) { return connections_[effect]; }
    /// Forgets all populations that it has been connected to, and that any senses it.
    void disconnect();

    /// Makes room for more agents. With `spare`, for as many again, so that adding one by one stays cheap.
    Status make_room(std::size_t count, bool spare);
    /// Makes room for a row that was promised.
    Status make_room_for_row(std::uint32_t row, bool spare);
    /// Creates agents and adds them to the table's `waiting`.
    Result<std::vector<Agent>> create_waiting(std::size_t count);

    // These three pass over agents that are not alive.
    /// Gives agents that are about to start the `initial` of their variables.
    void initialize(std::span<const Agent> agents) {
        if (!program().initializers.empty()) run_initializers(agents);
    }
    void start(std::span<const Agent> agents);
    void stop(std::span<const Agent> agents, bool runs_code = true);
    /// Runs one of `ProgramData::initializers` for agents that have started, and to which a patch has added
    /// its variable. What they leave in their blocks waits for the next commit.
    void initialize(std::span<const Agent> agents, std::uint32_t initializer);
    /// For agents that have been faulted from outside the interpreter. No task is halted twice.
    void halt_tasks(std::span<const Agent> agents);
    /// Completes the states that a reload has put the agents in.
    void arrive(std::span<const Agent> agents, std::span<const Arrival> arrivals);
    /// Runs an `exit` or a `finally` for a patch.
    void depart(Agent agent, const Cleanup& cleanup, std::vector<LooseEvent>& raised);
    /// Has their agents handle the events. Those of one agent must follow each other.
    void release(std::span<const LooseEvent> events);
    /// Exits a living agent's states and enters its initial ones. One that has not started is left to wait.
    void restart(Agent agent);

    /// Gives the agents their `dt`.
    void begin_tick(Flicks dt);
    /// In how many parts its agents are to be shown to others in this tick. Threads can share them.
    [[nodiscard]] std::uint32_t public_parts() const { return public_parts_; }
    /// Copies what other agents read, and indexes what they sense. With several parts, `index` is left to
    /// finish.
    void publish(std::uint32_t part);
    /// Null unless its agents are sensed.
    [[nodiscard]] SpatialIndex* index() { return index_ ? &*index_ : nullptr; }
    /// `following` is the block that this worker is likely to tick next. It need not exist.
    void tick_block(std::uint32_t block, std::uint32_t worker, std::uint32_t following);
    /// Gives every worker the scratch memory that one has needed, since any may get that block next.
    void level_scratch();
    /// For when an observer's `needs_narration` has changed.
    void relink_soon() {
        must_relink_ = true;
        table_.variables().set_changed(true);
    }

    [[nodiscard]] bool thread_safe() const { return host_.thread_safe() && scripts_.empty(); }
    [[nodiscard]] std::span<const std::unique_ptr<ScriptInstance>> scripts() const { return scripts_; }
    [[nodiscard]] bool reacts() const { return linked_->reacts; }
    [[nodiscard]] const ProgramData& program() const { return table_.program(); }
    [[nodiscard]] AgentTable& table() { return table_; }
    [[nodiscard]] const AgentTable& table() const { return table_; }
    [[nodiscard]] HostFunctions& host() { return host_; }
    [[nodiscard]] const HostFunctions& host() const { return host_; }
    [[nodiscard]] const Shared& shared() const { return shared_; }
    [[nodiscard]] PopulationHandles& handles() const { return handles_; }

    // These are empty outside a commit.
    Buffer<Agent> spawned;
    Buffer<Agent> leaving;
    Buffer<Agent> faulted;

private:
    struct RemoteSource {
        std::uint32_t remote;
        const AgentTable* owner;
        std::uint32_t variable;
    };

    void run_initializers(std::span<const Agent> agents);
    /// Makes the code ready to run, for the latest params, globals and columns.
    void prepare();
    void link();
    /// Calls `run(block, rows)` for runs of the living agents that have started, or have not.
    template <class Run>
    void in_blocks(std::span<const Agent> agents, bool started, const Run& run);
    /// The same for started agents, of which some may be paused.
    template <class Run>
    void run_between_turns(std::span<const Agent> agents, const Run& run);
    [[nodiscard]] bool try_reserve(std::uint32_t rows);
    [[nodiscard]] std::uint32_t columns_version() const;

    Shared shared_;
    PopulationHandles& handles_;
    AgentTable table_;
    HostFunctions host_;
    std::vector<std::unique_ptr<ScriptInstance>> scripts_;
    std::vector<Connection> connections_;
    std::optional<SpatialIndex> index_;  ///< If its agents are sensed.

    std::vector<RemoteSource> remote_sources_;
    std::vector<RemoteColumns> remotes_;
    std::vector<KindPopulations> kinds_;

    std::unique_ptr<LinkedProgram> linked_;
    std::vector<std::unique_ptr<Interpreter>> interpreters_;
    std::uint32_t interpreter_rows_ = 0;
    std::size_t linked_columns_ = 0;  ///< How many params differed between agents.
    std::uint32_t prepared_version_ = 0;
    std::uint32_t public_parts_ = 0;
    bool linked_sharing_dt_ = true;
    float prepared_dt_ = 0;
    bool must_relink_ = false;
};

using PopulationRunners = std::vector<std::unique_ptr<PopulationRunner>>;

}  // namespace formic::runtime
