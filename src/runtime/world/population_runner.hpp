#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include <formic/population.hpp>

#include "runtime/agents/block.hpp"
#include "runtime/agents/pacing.hpp"
#include "runtime/agents/variables.hpp"
#include "runtime/interpret/interpreter.hpp"
#include "runtime/social/spatial_index.hpp"
#include "runtime/world/population_handles.hpp"

namespace formic::runtime {

class Simulation;

/// What an effect's names mean in a world.
struct Connection {
    Crowd* crowd = nullptr;                ///< Of `Effect::behavior`, if the world has it.
    std::vector<std::uint32_t> variables;  ///< Those that a spawn sets.
    bool cancellable = false;
};

/// What is behind a `Population`: its agents' lives, and the interpreters that run them.
class Crowd {
public:
    /// It takes the host functions that the front has, as far as they fit.
    Crowd(Simulation& simulation, Front& front, Program program, std::uint32_t index);
    Crowd(const Crowd&) = delete;
    Crowd& operator=(const Crowd&) = delete;
    ~Crowd() = default;

    static Crowd& of(const Population& population) { return *population.crowd_; }

    /// Makes room for more agents. With `spare`, for as many again, so that adding one by one stays cheap.
    Status make_room(std::size_t count, bool spare);
    /// An agent with default values that is in no state yet. There must be room for it.
    Agent create() { return create(storage_.promise()); }
    /// The same in two steps, of which the first moves no column.
    Agent promise() { return storage_.promise(); }
    Agent create(Agent agent);
    /// Makes room for a row that was promised.
    Status make_room_for_row(std::uint32_t row, bool spare);
    /// Creates agents and adds them to `waiting`.
    Result<std::vector<Agent>> create_waiting(std::size_t count);
    /// Has other agents read these as they are now, even outside a tick; or ends that.
    void freeze_for_others(std::span<const Agent> agents, bool frozen);
    // These two pass over agents that are not alive.
    void start(std::span<const Agent> agents);
    void stop(std::span<const Agent> agents);
    /// Completes the states that a reload has put the agents in.
    void arrive(std::span<const Agent> agents, std::span<const Arrival> arrivals);
    /// Frees the row of an agent that has been stopped.
    void release(Agent agent);

    Status bind(std::string_view name, detail::HostFunction function, Threading threading);
    /// Fails if the code calls a host function that is not bound.
    [[nodiscard]] Status check_bound() const;
    [[nodiscard]] bool fully_bound() const { return unbound_ == 0; }
    /// Whether the function has been bound, as it is declared.
    [[nodiscard]] bool is_bound(std::size_t function) const { return host_[function].call != nullptr; }
    [[nodiscard]] bool thread_safe() const { return thread_safe_ && scripts_.empty(); }

    /// Makes the code ready to run, for the latest params, globals and columns.
    void prepare(float dt) {
        if (variables_.changed() || dt != prepared_dt_ || remotes_version_ != columns_version()) refresh(dt);
    }
    void relink_soon() {
        must_relink_ = true;
        variables_.set_changed(true);
    }
    /// `following` is the block that this worker is likely to tick next. It need not exist.
    void tick_block(std::uint32_t block, std::uint32_t worker, std::uint32_t following) {
        interpreters_[worker]->tick(*blocks_[block], following * block_rows);
    }
    /// Gives every worker the scratch memory that one has needed, since any may get that block next.
    void level_scratch();

    /// Points `remotes[index]` at a variable of `owner`.
    void connect_remote(std::uint32_t index, Crowd& owner, std::uint32_t variable);
    /// Gives its agents the columns that members of a squad need.
    Status make_members();
    /// Whether the behaviour declares or handles this very event.
    [[nodiscard]] bool names(SquadEvent event) const {
        return squad_events_[static_cast<std::size_t>(event)];
    }
    /// Copies what other agents read, and indexes what they sense.
    void publish();
    /// Catches up with the event types that the world has met.
    void learn_event_types();
    [[nodiscard]] EventKey key_of(EventTypeId event_type) const { return keys_[event_type]; }
    [[nodiscard]] EventTypeId effect_event_type(std::uint32_t effect) const {
        return effect_event_types_[effect];
    }
    [[nodiscard]] Connection& connection(std::uint32_t effect) { return connections_[effect]; }

    [[nodiscard]] Holds holds(std::uint32_t row) const {
        return block_of(row).held == 0 ? 0 : storage_.values<Holds>(storage_.slots().holds)[row];
    }
    void set_hold(std::uint32_t row, Holds reason, bool held) const {
        Holds& holds = storage_.values<Holds>(storage_.slots().holds)[row];
        block_of(row).set_holds(holds, held ? holds | reason : holds & ~reason);
    }
    /// How many of the agent's messages are on their way. The behaviour must be one that sends.
    [[nodiscard]] std::uint16_t& outgoing(std::uint32_t row) const {
        return storage_.values<std::uint16_t>(outgoing_.value_or(0))[row];
    }
    [[nodiscard]] bool sends() const { return outgoing_.has_value(); }
    [[nodiscard]] bool reacts() const { return linked_->reacts; }
    [[nodiscard]] bool cancels(Symbol label) const { return cancelled_.contains(label.id); }
    void copy(SnapshotStream& stream);
    /// From a crowd that has the same rows.
    void take_tasks_from(const Crowd& earlier);

    [[nodiscard]] Pacing& pacing() { return pacing_; }
    [[nodiscard]] const Pacing& pacing() const { return pacing_; }
    [[nodiscard]] Block& block_of(std::uint32_t row) const { return *blocks_[row / block_rows]; }

    [[nodiscard]] Simulation& simulation() const { return simulation_; }
    [[nodiscard]] Front& front() const { return front_; }
    [[nodiscard]] Population& population() const { return front_.population(); }
    [[nodiscard]] const Program& handle() const { return handle_; }
    [[nodiscard]] const ProgramData& program() const { return program_; }
    [[nodiscard]] std::uint32_t index() const { return index_; }
    [[nodiscard]] Storage& storage() { return storage_; }
    [[nodiscard]] const Storage& storage() const { return storage_; }
    [[nodiscard]] Variables& variables() { return variables_; }
    [[nodiscard]] const Variables& variables() const { return variables_; }
    /// Those that have rows in use.
    [[nodiscard]] std::span<const std::unique_ptr<Block>> blocks() const {
        return {blocks_.data(), (storage_.rows() + block_rows - 1) / block_rows};
    }
    [[nodiscard]] StateIndex innermost(std::uint32_t region, std::uint32_t row) const {
        return storage_.values<StateIndex>(storage_.slots().regions + region)[row];
    }

    Buffer<Agent> waiting;  ///< Created by the host, and not yet started.
    // These are empty outside a commit.
    Buffer<Agent> spawned;
    Buffer<Agent> leaving;

private:
    struct RemoteSource {
        const Crowd* owner = nullptr;
        std::uint32_t variable = 0;
        SpatialIndex* index = nullptr;
    };

    void refresh(float dt);
    void link();
    void connect_effects();
    [[nodiscard]] Status check_fit(std::size_t function, const detail::HostFunction& bound) const;
    void install(std::size_t function, const Binding& binding);
    /// Calls `run(block, rows)` for runs of the living agents that have started, or have not.
    template <class Run>
    void in_blocks(std::span<const Agent> agents, bool started, const Run& run);
    [[nodiscard]] bool try_reserve(std::uint32_t rows);
    [[nodiscard]] std::uint32_t columns_version() const;

    Simulation& simulation_;
    Front& front_;
    Program handle_;
    const ProgramData& program_;
    std::uint32_t index_;
    Storage storage_;
    Variables variables_;
    std::vector<std::unique_ptr<Block>> blocks_;
    Pacing pacing_{*this, storage_};

    std::vector<EventKey> keys_;
    std::vector<EventTypeId> effect_event_types_;
    std::vector<Connection> connections_;
    std::unordered_set<std::uint32_t> cancelled_;  ///< The labels that its code cancels.
    std::optional<Slot> outgoing_;
    std::array<bool, squad_event_names.size()> squad_events_{};
    std::map<std::uint32_t, SpatialIndex> indexes_;  ///< By the variable that is sensed.

    std::vector<detail::HostFunction> host_;
    std::vector<Threading> host_threading_;
    std::size_t unbound_ = 0;
    bool thread_safe_ = true;
    std::vector<std::unique_ptr<ScriptInstance>> scripts_;

    std::vector<RemoteSource> remote_sources_;
    std::vector<RemoteColumn> remotes_;
    std::uint32_t remotes_version_ = 0;

    std::unique_ptr<LinkedProgram> linked_;
    std::vector<std::unique_ptr<Interpreter>> interpreters_;
    std::size_t linked_columns_ = 0;
    std::uint32_t interpreter_rows_ = 0;
    float prepared_dt_ = 0;
    bool must_relink_ = false;
};

}  // namespace formic::runtime
