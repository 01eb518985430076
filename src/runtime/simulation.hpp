#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <formic/world.hpp>

#include "runtime/crowd.hpp"
#include "runtime/globals.hpp"
#include "runtime/symbols.hpp"

namespace formic::runtime {

constexpr StateId state_id(std::uint32_t population, StateIndex state) {
    return {population << 16U | state};
}

/// What is behind a `World`: its populations, its clock, and the order of a tick.
class Simulation {
public:
    /// Marks the time in which behaviours run, and may call the host.
    class Busy {
    public:
        explicit Busy(Simulation& simulation) : simulation_(simulation) { simulation_.busy_ = true; }
        Busy(const Busy&) = delete;
        Busy& operator=(const Busy&) = delete;
        ~Busy() { simulation_.busy_ = false; }

    private:
        Simulation& simulation_;
    };

    explicit Simulation(const WorldOptions& options);

    static Simulation& of(World& world) { return *world.simulation_; }
    static Error refuse_while_busy(std::string_view action);

    Result<Crowd&> add(const Program& program);
    [[nodiscard]] Crowd* find(std::string_view behavior) const;
    Status start();
    Status tick(double dt);
    [[nodiscard]] std::uint64_t hash() const;

    void use_kernels(const KernelSet& kernels) { kernels_ = &kernels; }
    void set_tracing(bool enabled) { tracing_ = enabled; }

    [[nodiscard]] bool busy() const { return busy_; }
    [[nodiscard]] std::uint64_t seed() const { return seed_; }
    [[nodiscard]] std::uint32_t threads() const { return threads_; }
    [[nodiscard]] std::uint64_t ticks() const { return ticks_; }
    [[nodiscard]] Allocator& allocator() const { return allocator_; }
    [[nodiscard]] const KernelSet& kernels() const { return *kernels_; }
    [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }
    [[nodiscard]] std::span<const std::unique_ptr<Crowd>> crowds() const { return crowds_; }
    [[nodiscard]] Globals& globals() { return globals_; }
    [[nodiscard]] Symbols& symbols() { return symbols_; }
    [[nodiscard]] std::span<const TraceEntry> trace() const { return {trace_.data(), trace_.size()}; }

private:
    struct Job {
        Crowd* crowd;
        std::uint32_t block;
        bool traced;
    };

    // These two concern the variables that `reader` reads from the agents of `owner`.
    static void check_remotes(const Crowd& reader, Crowd& owner, Diagnostics& diagnostics);
    static void connect_remotes(Crowd& reader, Crowd& owner);
    void run_blocks(bool traced);
    void collect_trace();

    HeapAllocator heap_;
    Allocator& allocator_;
    std::uint64_t seed_;
    std::uint32_t threads_;
    std::unique_ptr<Executor> pool_;
    Executor* executor_;
    const KernelSet* kernels_;

    Surroundings surroundings_;
    std::uint64_t ticks_ = 0;
    std::vector<std::unique_ptr<Crowd>> crowds_;
    Globals globals_;
    Symbols symbols_;
    bool busy_ = false;

    // The last `dt` and what it converts to, since it seldom changes.
    double dt_given_ = 0;
    Flicks dt_flicks_ = 0;
    float dt_seconds_ = 0;

    Buffer<Job> jobs_;
    std::atomic<std::size_t> next_job_{0};
    bool tracing_ = false;
    Buffer<TraceEntry> trace_;
};

}  // namespace formic::runtime
