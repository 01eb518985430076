#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "base/platform/float_mode.hpp"
#include "runtime/agents/globals.hpp"
#include "runtime/social/claims.hpp"
#include "runtime/world/block_scheduler.hpp"
#include "runtime/world/committer.hpp"
#include "runtime/world/game_allocator.hpp"

namespace formic::runtime {

/// The populations of a world, and the globals that they share.
struct PopulationSet {
    PopulationRunners runners;  ///< A set that is not the world's has null where the world's own is to stay.
    Globals globals;
};

/// Owns the parts of a world, gives each what it needs, and calls them in the order of a tick. None of those
/// parts knows it.
class Simulation {
public:
    /// Marks the time in which behaviours run, and may call the host.
    class Busy {
    public:
        explicit Busy(Simulation& simulation) : simulation_(simulation) {
            simulation_.busy_ = true;
            ++simulation_.context_.epoch;
        }
        Busy(const Busy&) = delete;
        Busy& operator=(const Busy&) = delete;
        ~Busy() { simulation_.busy_ = false; }

    private:
        platform::StandardFloats floats_;
        Simulation& simulation_;
    };

    /// As in `WorldOptions`.
    Simulation(std::uint64_t seed, std::uint32_t threads, Executor* executor, Allocator* allocator);
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    static Error refuse_while_busy(std::string_view action);

    Result<PopulationRunner&> add(const Program& program);
    Status bind(PopulationRunner& runner, std::string_view name, const Binding& binding);
    Status start();
    Status tick(double dt);
    /// Replaces the lists that the host sees with what has happened since. Fails if there are faults in them.
    Status show_reports();

    /// Carries the request out, or from a host function has it wait for the commit.
    Status submit(const HostRequest& request, std::span<const Word> payload = {});
    /// The host function that this thread is in, while the world is busy.
    [[nodiscard]] Result<const HostCall&> host_call() const;
    /// Gives running tasks the results that their tokens have brought.
    void take_completions();
    /// Also true of a handle that a host function has been given for a spawn.
    [[nodiscard]] bool is_or_will_be_alive(Agent agent) const {
        const AgentTable* const table = agents_.table_of(agent);
        return table != nullptr && (table->storage().roster().holds(agent) ||
                                    (busy_ && table->storage().is_next_in_its_row(agent)));
    }
    /// For the host, so observers hear of it.
    Result<Symbol> name_symbol(std::string_view text);
    EventTypeId add_event_type(std::string_view name, const std::vector<Field>& fields);

    // For snapshots, loads and reloads.

    /// For a population that the world has not had.
    PopulationHandles& new_handles() {
        return handles_.emplace_back(static_cast<std::uint32_t>(handles_.size()), context_);
    }
    /// Adds an empty population to the world's set, or to one that is to replace it.
    Result<PopulationRunner&> admit(PopulationSet& set, PopulationHandles& handles, const Program& program);
    /// Has the world's population stay in the next place of a set that is to replace the world's.
    Status keep(PopulationSet& set);
    /// Puts another set in the place of the world's, and gives back what that replaces. Mail is forgotten.
    void swap_populations(PopulationSet& set, std::uint64_t next_serial);
    /// For a save that is loaded. Earlier tokens lapse, and what has not been reported is forgotten.
    void start_anew(std::uint64_t seed, Flicks now, std::uint64_t ticks);
    void copy(SnapshotStream& stream);
    /// It is another whenever the columns of a snapshot would no longer fit.
    [[nodiscard]] const std::shared_ptr<const void>& layout() const { return layout_; }
    [[nodiscard]] std::uint64_t layout_changes() const { return layout_changes_; }

    void use_kernels(const KernelSet& kernels) { kernels_ = &kernels; }
    /// Holds for the populations that are added afterwards.
    void use_large_blocks_only() { context_.has_large_blocks_only = true; }
    void set_tracing(bool enabled) {
        host_traces_ = enabled;
        context_.tracing = host_traces_ || tool_traces_;
    }
    /// For a tool that is attached to the host's world.
    void set_tool_tracing(bool enabled) {
        tool_traces_ = enabled;
        context_.tracing = host_traces_ || tool_traces_;
    }

    // Its parts, for the public classes and the layers above.

    [[nodiscard]] bool busy() const { return busy_; }
    /// Whether agents are taking their turns, which is when host functions may run on several threads.
    [[nodiscard]] bool runs_blocks() const { return scheduler_.is_running(); }
    [[nodiscard]] const TickContext& context() const { return context_; }
    [[nodiscard]] const KernelSet& kernels() const { return *kernels_; }
    [[nodiscard]] const AgentDirectory& agents() const { return agents_; }
    [[nodiscard]] const PopulationRunners& runners() const { return populations_.runners; }
    [[nodiscard]] PopulationRunner& runner_of(const AgentTable& table) const {
        return *populations_.runners[table.index()];
    }
    [[nodiscard]] PopulationHandles& handles_of(const AgentTable& table) const {
        return runner_of(table).handles();
    }
    [[nodiscard]] Population& population_of(const AgentTable& table) const {
        return *handles_of(table).population;
    }
    [[nodiscard]] Globals& globals() { return populations_.globals; }
    [[nodiscard]] Symbols& symbols() { return symbols_; }
    [[nodiscard]] const EventTypes& event_types() const { return event_types_; }
    [[nodiscard]] PostOffice& post_office() { return post_office_; }
    [[nodiscard]] Squads& squads() { return squads_; }
    [[nodiscard]] Committer& committer() { return committer_; }
    [[nodiscard]] const std::shared_ptr<Completions>& completions() const { return completions_; }
    [[nodiscard]] const Reports& reports() const { return shown_; }
    /// What has happened since the host last saw `reports`.
    [[nodiscard]] Reports& pending_reports() { return pending_; }
    [[nodiscard]] Observers& observers() { return observers_; }

    /// While the tasks of a group are loaded, it gives the present handle for one in their data.
    std::function<Agent(Agent)> relocation;

private:
    void advance();
    void reconnect();
    void list(AgentTable& table);
    void change_layout();

    HeapAllocator heap_;
    GameAllocator games_allocator_;
    Allocator& allocator_;
    const KernelSet* kernels_;
    BlockScheduler scheduler_;
    TickContext context_;
    Observers observers_;
    Symbols symbols_;
    EventTypes event_types_;
    std::shared_ptr<Completions> completions_ = std::make_shared<Completions>();
    Reports pending_{allocator_};
    Reports shown_{allocator_};

    std::deque<PopulationHandles> handles_;
    PopulationSet populations_;
    AgentDirectory agents_;
    PostOffice post_office_{agents_, event_types_, context_, pending_.dropped, allocator_};
    Squads squads_{agents_, post_office_, context_, event_types_, allocator_};
    Claims claims_{allocator_};
    Committer committer_{
        {populations_.runners, agents_, post_office_, squads_, event_types_, symbols_, context_, pending_},
        allocator_};

    std::shared_ptr<const void> layout_;
    std::uint64_t layout_changes_ = 0;
    bool busy_ = false;
    bool host_traces_ = false;
    bool tool_traces_ = false;
    // The last `dt` and what it converts to, since it seldom changes.
    double dt_given_ = 0;
    Flicks dt_flicks_ = 0;
    float dt_seconds_ = 0;
};

/// Every `Script` is one of these. It is apart because a program knows nothing of worlds.
class RunnableScript : public Script {
public:
    /// It runs nothing yet.
    [[nodiscard]] virtual std::unique_ptr<ScriptInstance> instantiate(Simulation& simulation,
                                                                      AgentTable& table) const = 0;
};

}  // namespace formic::runtime
