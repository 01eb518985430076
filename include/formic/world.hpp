#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <formic/collections.hpp>
#include <formic/explanation.hpp>
#include <formic/host_services.hpp>
#include <formic/population.hpp>
#include <formic/program.hpp>
#include <formic/reports.hpp>
#include <formic/result.hpp>
#include <formic/saving.hpp>
#include <formic/value.hpp>

namespace formic {

namespace runtime {
class Simulation;
}

struct WorldOptions {
    std::uint64_t seed = 0;
    /// How many threads share a tick, counting the caller's; at most 256. Results do not depend on it.
    std::uint32_t threads = 1;
    /// Runs up to `threads` jobs at a time, in place of a pool of the world's own.
    Executor* executor = nullptr;
    /// Gives the memory for agents, in place of the heap.
    Allocator* allocator = nullptr;
};

/// Populations that share a clock. Call a world from one thread at a time.
class World {
public:
    explicit World(const WorldOptions& options = {});
    /// Populations and columns stay valid when their world moves.
    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    ~World();

    /// Adds an empty population. A world has one for each behaviour name.
    Result<Population&> add(const Program& program);
    /// The population of the behaviour with this name, or null.
    [[nodiscard]] Population* find(std::string_view behavior);
    /// The population that a handle came from, or null.
    [[nodiscard]] Population* find(Agent agent);
    /// As `Population::user_value`, for an agent of any population.
    [[nodiscard]] std::uint64_t user_value(Agent agent) const;
    /// In the order in which they commit.
    [[nodiscard]] std::vector<Population*> populations();

    /// Enters the initial states of all agents made by `Population::create`.
    Status start();
    /// Advances every agent by `dt` seconds. Refused, with nothing changed, if `dt` is negative or not
    /// finite, or if a population that has agents lacks a host function. It also fails, after running in
    /// full, if it has `faults()` to report.
    Status tick(double dt);
    /// Seconds since the world began.
    [[nodiscard]] double time() const;
    /// The same time exactly, as `now` gives it in a behaviour.
    [[nodiscard]] Moment now() const;
    [[nodiscard]] std::uint64_t ticks() const;

    /// Makes an agent a member of the squad of `leader`, in its lowest free slot. It leaves any other squad.
    /// From a host function, this and `leave` wait for the commit.
    Status join(Agent member, Agent leader);
    Status leave(Agent member);
    /// `none` if the agent is in no squad.
    [[nodiscard]] Agent leader(Agent member) const;
    /// By slot, with `none` in a slot that is free. The last is never free.
    [[nodiscard]] std::vector<Agent> members(Agent leader) const;

    /// Globals are declared by behaviours, shared by the world and written between ticks.
    Status set_global(std::string_view name, Value value);
    [[nodiscard]] Result<Value> global(std::string_view name) const;
    /// The same two for a list or a map, as `Population::set_items` and `get_items`.
    Status set_global_items(std::string_view name, const Items& items);
    [[nodiscard]] Result<Items> global_items(std::string_view name) const;

    /// `Symbol(text)`, with the text remembered. Fails if another known text has the same number.
    Result<Symbol> symbol(std::string_view text);
    /// The text of a symbol that is in a behaviour or went through `symbol`; otherwise empty.
    [[nodiscard]] std::string_view text(Symbol symbol) const;

    // These lists cover the latest tick, and before it whatever ran since the tick before. They are in the
    // order of the commits; faults are by population and row, and dropped messages by those of their
    // receivers.

    [[nodiscard]] std::span<const Emission> emitted() const;
    [[nodiscard]] std::span<const LogLine> logged() const;
    [[nodiscard]] std::span<const Fault> faults() const;

    /// Tracing is off at first. It fills `trace` and `dropped`.
    void set_tracing(bool enabled);
    [[nodiscard]] std::span<const TraceEntry> trace() const;
    [[nodiscard]] std::span<const DroppedMessage> dropped() const;

    /// How many transitions with a target have been taken in all, traced or not.
    [[nodiscard]] std::uint64_t transitions() const;

    /// A digest of everything that decides what the world does next. Equal runs have equal hashes.
    [[nodiscard]] std::uint64_t hash() const;

    // None of the calls below works from a host function. If one fails, the world and any file are as before.
    // Populations, columns, states and events that were looked up stay valid; a column's `span` does not.

    /// Copies the whole world, at about the speed of `memcpy`.
    Status snapshot(Snapshot& into) const;
    /// Goes back to a snapshot of this world, taken since its latest `add`, `load` or `reload`.
    Status restore(const Snapshot& snapshot);

    /// A save is portable, and opens in later versions of Formic and of its behaviours.
    Status save(std::string_view path);
    Result<std::vector<std::byte>> save_bytes();
    /// Replaces all agents, mail and time with those of a save. Add its behaviours and bind them first.
    Result<Migration> load(std::string_view path, const LoadOptions& options = {});
    Result<Migration> load_bytes(std::span<const std::byte> bytes, const LoadOptions& options = {});

    /// Saves some living agents, of any populations, with their tasks, mail and squads. Of the other agents,
    /// they will know only the `outsiders` again.
    Result<std::vector<std::byte>> save_group(std::span<const Agent> agents,
                                              std::span<const Agent> outsiders = {});
    /// Takes living agents out of the world. Their tasks are halted, but none of their code runs.
    Status remove_group(std::span<const Agent> agents);
    /// Adds the agents of `save_group`, with new handles. No time has passed for them.
    Result<LoadedGroup> load_group(std::span<const std::byte> bytes, const GroupOptions& options = {});
    /// For a task's `load`, which may call it: what a handle in the task's data has become. Except within
    /// `load_group`, that is the handle itself.
    [[nodiscard]] Agent relocated(Agent saved) const;

    /// Replaces the behaviours of the same names, and keeps what their agents were doing.
    Result<Migration> reload(std::span<const Program> programs);
    Result<Migration> reload(std::initializer_list<Program> programs) {
        return reload(std::span(programs.begin(), programs.size()));
    }
    Result<Migration> reload(const Program& program) { return reload(std::span(&program, 1)); }

    /// Writes the world to a file, and from then on all that the host does to it, for `Replay`.
    Status record(std::string_view path, const RecordOptions& options = {});
    /// Completes the file, as the world's destructor does. Fails if any of it could not be written.
    Status stop_recording();

    /// Follows one agent, or with `none` no longer. Results do not depend on it.
    Status explain(Agent agent);
    /// What was tested for that agent, in order. It covers the same time as `trace`.
    [[nodiscard]] std::span<const TransitionTest> explanation() const;

private:
    friend struct runtime::Internals;
    std::unique_ptr<runtime::Simulation> simulation_;
};

}  // namespace formic
