#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include <formic/world.hpp>

#include "boundary.hpp"
#include "conversions.hpp"
#include "handles.hpp"
#include "hosted_program.hpp"

namespace formic::c {

class HostedWorld;

/// What is behind the handle of a population or a column.
struct WorldPart {
    HostedWorld* world;
    Kind kind;
    std::uint64_t id = 0;
    Population* population = nullptr;
    const detail::ColumnView* column = nullptr;
};

/// A world, with what C needs beside it: its handles, what it has lent, and whether a call is under way.
class HostedWorld final : Executor, Allocator {
public:
    static formic_world make(const formic_world_options& options);
    ~HostedWorld() override;

    /// For a call that a host function may make too.
    static HostedWorld& of(formic_world world) {
        return static_cast<HostedWorld*>(Handles::find(Kind::World, world.id))->usable();
    }
    static const WorldPart& part(Kind kind, std::uint64_t id) {
        const auto& found = *static_cast<const WorldPart*>(Handles::find(kind, id));
        found.world->usable();
        return found;
    }
    /// For a call that a host function may not make.
    HostedWorld& idle() {
        if (running_) refuse(FORMIC_BUSY, "this cannot be done from inside one of the world's callbacks");
        return *this;
    }

    /// Makes a call in which the engine may call back. Only the outermost writes anything here, so
    /// thread-safe host functions can come through together.
    template <class Call>
    auto engaged(const Call& call) {
        if (running_) return call();
        running_ = true;
        try {
            auto outcome = call();
            running_ = false;
            return outcome;
        } catch (...) {
            running_ = false;
            broken_ = true;
            throw;
        }
    }

    [[nodiscard]] World& engine() { return engine_; }
    formic_population handle_of(Population& population);
    formic_column handle_of(const detail::ColumnView& column);
    /// A copy that lasts as long as the world.
    const char* keep(std::string_view text);

    formic_task_token token_for(const detail::TaskCall& call);
    static void complete(const formic_task_token& token, detail::TaskResult result,
                         const std::optional<Value>& value = std::nullopt);

    /// Each list is copied when it is first asked for after a tick.
    struct Reports {
        Loans loans;
        std::tuple<std::span<const formic_emission>, std::span<const formic_log_line>,
                   std::span<const formic_fault>, std::span<const formic_trace_entry>,
                   std::span<const formic_dropped_message>>
            lists;
    };
    Reports reports;
    Loans migration;
    std::vector<std::byte> save;

private:
    explicit HostedWorld(const formic_world_options& options);

    HostedWorld& usable() {
        if (broken_) refuse(FORMIC_EXCEPTION, "an exception has broken the world; it can only be destroyed");
        return *this;
    }
    std::uint64_t id_of(const void* key, const WorldPart& part);

    void run(std::uint32_t count, Job job, void* context) override;
    void* allocate(std::size_t bytes, std::size_t alignment) override;
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) override;

    formic_executor executor_;
    formic_allocator allocator_;
    std::uint64_t id_ = 0;
    bool running_ = false;
    bool broken_ = false;

    std::mutex lookups_;  // Thread-safe host functions may add to the next two.
    std::map<const void*, WorldPart> parts_;
    std::set<std::string, std::less<>> texts_;

    // Where tokens bring their results. A load replaces it, and so begins another era, in which earlier
    // tokens have lapsed. They change under the lock of `Handles`.
    std::shared_ptr<runtime::Completions> completions_;
    std::atomic<const runtime::Completions*> known_completions_{nullptr};
    std::uint32_t era_ = 0;

    World engine_;
};

inline Population& population_of(formic_population population) {
    return *HostedWorld::part(Kind::Population, population.id).population;
}

inline HostedWorld& world_of(formic_population population) {
    return *HostedWorld::part(Kind::Population, population.id).world;
}

inline Population& idle_population(formic_population population) {
    world_of(population).idle();
    return population_of(population);
}

inline const detail::ColumnView& view_of(formic_column column) {
    return *HostedWorld::part(Kind::Column, column.id).column;
}

/// Games meet dead agents in the ordinary course of things, so this throws nothing.
inline formic_status report_missing_row() {
    return report(FORMIC_STALE_HANDLE, Error("the column has no value for this handle"));
}

inline World& world_of(formic_world world) {
    return HostedWorld::of(world).engine();
}

inline World& idle_world(formic_world world) {
    return HostedWorld::of(world).idle().engine();
}

inline const Program& program_of(formic_program program) {
    return HostedProgram::of(program).program();
}

/// The status of a call about an agent, if it has failed.
inline formic_status failure_for(bool alive) {
    return alive ? FORMIC_FAILED : FORMIC_STALE_HANDLE;
}

/// Makes a call about one agent of a population.
template <class Call>
formic_status about(Population& population, formic_agent agent, const Call& call) {
    const Status outcome = call(population, from_c(agent));
    return outcome ? formic_status{FORMIC_OK}
                   : report(failure_for(population.alive(from_c(agent))), outcome.error());
}

}  // namespace formic::c
