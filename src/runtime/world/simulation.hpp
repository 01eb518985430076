#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <formic/world.hpp>

#include "runtime/agents/globals.hpp"
#include "runtime/agents/symbols.hpp"
#include "runtime/agents/tasks.hpp"
#include "runtime/mail/post_office.hpp"
#include "runtime/social/squads.hpp"
#include "runtime/world/committer.hpp"
#include "runtime/world/population_runner.hpp"
#include "runtime/world/reports.hpp"

namespace formic::runtime {

/// The populations of a world, and the globals that they share.
struct Cast {
    std::vector<std::unique_ptr<Crowd>> crowds;
    Globals globals;
};

/// What is behind a `World`: its populations, its clock, and the order of a tick.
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
        Simulation& simulation_;
    };

    explicit Simulation(const WorldOptions& options);
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    static Simulation& of(World& world) { return *world.simulation_; }
    static Error refuse_while_busy(std::string_view action);

    Result<Crowd&> add(const Program& program);
    /// Adds an empty crowd to the world's cast, or to one that is to replace it.
    Result<Crowd&> admit(Cast& cast, Front& front, const Program& program);
    /// Puts another cast in the place of the world's, and gives that one back. Mail and squads are forgotten.
    void swap_cast(Cast& cast, std::uint64_t next_serial);
    /// For a save that is loaded. Earlier tokens lapse, and what has not been reported is forgotten.
    void start_anew(std::uint64_t seed, Flicks now, std::uint64_t ticks);
    void copy(SnapshotStream& stream);
    /// It is another whenever the columns of a snapshot would no longer fit.
    [[nodiscard]] const std::shared_ptr<const void>& layout() const { return layout_; }
    void change_layout() {
        layout_ = std::make_shared<char>();
        ++layout_changes_;
    }
    [[nodiscard]] std::uint64_t layout_changes() const { return layout_changes_; }

    Status record(const std::string& path, const RecordOptions& options);
    Status stop_recording();
    /// Null unless the world is being recorded.
    [[nodiscard]] Recorder* recorder() const { return context_.recorder; }
    /// For a change that a recording holds as a keyframe.
    void record_outcome();
    void explain(Agent agent);
    [[nodiscard]] Witness& witness() { return witness_; }

    [[nodiscard]] Crowd* find(std::string_view behavior) const;
    /// The population that a handle came from, or null.
    [[nodiscard]] Crowd* crowd_of(Agent agent) const {
        return population_of(agent) < cast_.crowds.size() ? cast_.crowds[population_of(agent)].get()
                                                          : nullptr;
    }
    [[nodiscard]] Crowd* crowd_of_living(Agent agent) const {
        Crowd* const crowd = crowd_of(agent);
        return crowd != nullptr && crowd->storage().roster().holds(agent) ? crowd : nullptr;
    }
    /// Fetches what tells whether the agent is alive. In a large world that is the dearest part of a message.
    // Inlined early, or GCC takes it for a function with no effect.
    [[gnu::always_inline]] void prefetch(Agent agent, bool as_sender = false) const {
        const Crowd* const crowd = crowd_of(agent);
        if (crowd == nullptr || agent.row >= crowd->storage().rows()) return;
        __builtin_prefetch(crowd->storage().roster().generations + agent.row);
        if (as_sender) __builtin_prefetch(&crowd->outgoing(agent.row));
    }
    /// Also true of a handle that a host function has been given for a spawn.
    [[nodiscard]] bool is_or_will_be_alive(Agent agent) const {
        const Crowd* const crowd = crowd_of(agent);
        return crowd != nullptr && (crowd->storage().roster().holds(agent) ||
                                    (busy_ && crowd->storage().is_next_in_its_row(agent)));
    }
    /// For the host: it is recorded.
    Result<Symbol> name_symbol(std::string_view text);
    EventTypeId add_event_type(std::string_view name, const std::vector<Field>& fields);

    // These two take one list of every population, and empty it.
    void start_together(Buffer<Agent> Crowd::*list);
    void despawn_leaving();
    void commit() { committer_.run(); }
    /// After code has run for this block alone.
    void commit(const Block& block) {
        if (block.has_output() || !committer_.promised.list.empty()) commit();
    }
    /// Carries the request out, or from a host function has it wait for the commit.
    Status submit(const HostRequest& request, std::span<const Word> payload = {});
    /// The host function that this thread is in, while the world is busy.
    [[nodiscard]] Result<const HostCall&> host_call() const;
    /// Gives running tasks the results that their tokens have brought.
    void take_completions();
    void note_dropped(EventTypeId event_type, Agent sender, Agent receiver, std::string_view reason) {
        if (context_.tracing)
            pending_.dropped.push_back({event_types_[event_type].name, sender, receiver, seconds(), reason});
    }

    Status start();
    Status tick(double dt);
    /// Replaces the lists that the host sees with what has happened since. Fails if there are faults in them.
    Status show_reports();
    [[nodiscard]] std::uint64_t hash();

    void use_kernels(const KernelSet& kernels) { kernels_ = &kernels; }
    void set_tracing(bool enabled) { context_.tracing = (host_traces_ = enabled) || tool_traces_; }
    /// For a tool that is attached to the host's world.
    void set_tool_tracing(bool enabled) { context_.tracing = (tool_traces_ = enabled) || host_traces_; }

    [[nodiscard]] bool busy() const { return busy_; }
    [[nodiscard]] std::uint64_t seed() const { return seed_; }
    [[nodiscard]] std::uint32_t threads() const { return threads_; }
    [[nodiscard]] std::uint64_t ticks() const { return ticks_; }
    [[nodiscard]] Allocator& allocator() const { return allocator_; }
    [[nodiscard]] const KernelSet& kernels() const { return *kernels_; }
    [[nodiscard]] const TickContext& context() const { return context_; }
    [[nodiscard]] std::span<const std::unique_ptr<Crowd>> crowds() const { return cast_.crowds; }
    [[nodiscard]] Globals& globals() { return cast_.globals; }
    [[nodiscard]] Symbols& symbols() { return symbols_; }
    [[nodiscard]] EventTypes& event_types() { return event_types_; }
    [[nodiscard]] PostOffice& post_office() { return post_office_; }
    [[nodiscard]] Reports& pending_reports() { return pending_; }
    [[nodiscard]] const Reports& reports() const { return shown_; }
    [[nodiscard]] double seconds() const { return to_seconds(context_.now); }
    [[nodiscard]] Squads& squads() { return squads_; }
    [[nodiscard]] const Squads& squads() const { return squads_; }
    [[nodiscard]] const std::shared_ptr<Completions>& completions() const { return completions_; }
    [[nodiscard]] Committer& committer() { return committer_; }

private:
    struct Job {
        Crowd* crowd;
        std::uint32_t block;
    };

    void advance();
    void run_blocks();

    HeapAllocator heap_;
    Allocator& allocator_;
    std::uint64_t seed_;
    std::uint32_t threads_;
    std::unique_ptr<Executor> pool_;
    Executor* executor_;
    const KernelSet* kernels_;

    TickContext context_;
    std::uint64_t ticks_ = 0;
    std::deque<Front> fronts_;
    Cast cast_;
    std::shared_ptr<const void> layout_;
    std::uint64_t layout_changes_ = 0;
    Symbols symbols_;
    bool busy_ = false;
    bool host_traces_ = false;
    bool tool_traces_ = false;

    // The last `dt` and what it converts to, since it seldom changes.
    double dt_given_ = 0;
    Flicks dt_flicks_ = 0;
    float dt_seconds_ = 0;

    Buffer<Job> jobs_;
    std::atomic<std::size_t> next_job_{0};

    EventTypes event_types_;
    PostOffice post_office_{*this, allocator_};
    Squads squads_{*this, event_types_, allocator_};
    std::shared_ptr<Completions> completions_ = std::make_shared<Completions>();
    Committer committer_{*this, allocator_};
    Reports pending_{allocator_};
    Reports shown_{allocator_};
    Witness witness_{*this};
    std::unique_ptr<Recorder> recorder_;
};

}  // namespace formic::runtime
