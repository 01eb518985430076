#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <formic/world.hpp>

#include "property/call_log.hpp"
#include "property/loaded_behavior.hpp"
#include "property/playfield.hpp"

namespace formic::property {

/// Choices that must make no difference to a run.
struct Setup {
    std::optional<std::int64_t> vector_target;
    std::uint32_t threads = 1;
    bool shuffled_jobs = false;  ///< On the calling thread, in place of the world's pool.
    Threading threading = Threading::CallingThread;
    bool batches = false;
    bool tracing = true;
    bool adds_backwards = false;

    [[nodiscard]] std::string describe() const;
};

/// A real world with the generated behaviours in it.
struct Engine {
    Engine(const Setup& chosen, std::uint64_t seed, std::span<const LoadedBehavior> behaviors);

    void bind(std::size_t population);
    Status send(std::size_t population, std::optional<Agent> receiver, const Letter& letter);
    /// See Playfield.
    void add_in_place(std::size_t population, Agent agent, Agent key, std::int32_t item);
    Status cancel(std::size_t population, Agent receiver, const std::string& event);

    Setup setup;
    std::unique_ptr<Executor> executor;
    World world;
    std::vector<Population*> populations;
    std::vector<CallLog> logs;
};

bool has_tasks(const model::Behavior& behavior);

/// Writes the first rows of an input through its column.
void write_column(Population& population, std::string_view name, std::span<const Value> values);

}  // namespace formic::property
