// A world in terms of names. A save stores this, and a reload goes through it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <formic/column.hpp>
#include <formic/task.hpp>

#include "program/memory_walk.hpp"
#include "runtime/agents/events.hpp"
#include "runtime/agents/handles.hpp"
#include "save/bytes.hpp"
#include "save/dead_rows.hpp"
#include "save/saved_mail.hpp"

namespace formic::runtime {

class AgentTable;
class Simulation;

/// For one from a file. A free row has an even generation, and a handle with that would pass for an agent.
constexpr bool is_handle(Agent agent) {
    return agent.generation >> population_shift == 0 || is_living(agent.generation);
}

/// Whether agents have one value in common, unless they override it.
constexpr bool is_shared(Role role) {
    return role == Role::Param || role == Role::Global;
}

struct SavedVariable {
    Value shared;  ///< Of a param or a global, and otherwise the default.
    /// Empty for those, unless the param has been overridden. Of a list or a map it has, packed, only those
    /// of the living agents that have their own.
    Blob column;
    std::string overridden;         ///< A flag for each row, or empty.
    bool is_set = false;            ///< Whether the host has given `shared`.
    std::string shared_contents{};  ///< What a list or a map has in place of `shared`, packed.
    void fields(auto& io) {
        io(shared, column, overridden);
        if (io.version() != 1) io(is_set, shared_contents);
    }

    /// Whether a living agent in that row has a value of its own.
    [[nodiscard]] bool is_own_in(std::size_t row, Role role) const {
        return !is_shared(role) || (row < overridden.size() && overridden[row] != 0);
    }
};

struct SavedTask {
    Agent agent;
    std::string function;
    detail::TaskResult result = detail::TaskResult::None;
    std::string data;
    WordPool::Id record = 0;  ///< Where it lies in a running world. It is not stored.
    enum class Token : std::uint8_t { Unknown, NotTaken, Taken } token = Token::Unknown;
    std::optional<Value> value{};  ///< With which it has succeeded.
    void fields(auto& io) {
        io(agent, function, result, data);
        if (io.version() != 1) io(token, value);
    }
};

struct SavedScript {
    std::string name;  ///< Of its file.
    std::string memory;
    void fields(auto& io) { io(name, memory); }
};

struct SavedSquad {
    Agent leader;
    std::vector<Agent> members;
    void fields(auto& io) { io(leader, members); }
};

/// For an agent that does not simply run in every tick.
struct SavedHold {
    std::uint32_t row = 0;
    bool faulted = false;
    bool paused = false;
    Flicks paused_at = 0;
    std::uint16_t interval = 0;
    std::uint16_t wait = 0;
    Flicks owed = 0;
    void fields(auto& io) { io(row, faulted, paused, paused_at, interval, wait, owed); }
};

/// A transition with `continue`, or a `wait_for`, among those of its state that take one event.
struct SavedPasser {
    StateIndex state = no_state;
    std::uint32_t index = 0;
    std::uint32_t count = 0;
    void fields(auto& io) { io(state, index, count); }
};

/// An event that waits for an uninterruptible state, or for one that defers it.
struct SavedKeptEvent {
    std::uint32_t row = 0;
    EventTypeId event_type = EventTypes::none;
    StateIndex only = no_state;
    Agent sender;
    Symbol label;
    std::vector<Word> payload;
    bool is_for_region = false;  ///< The states inside `only` may take it too.
    bool is_deferred = false;
    std::vector<SavedPasser> passed_by{};  ///< For one that is deferred, this says what `label` does.
    void fields(auto& io) {
        io(row, event_type, only, sender, label, payload);
        if (io.version() != 1) io(is_for_region, is_deferred, passed_by);
    }
};

/// What `SavedPopulation::memory` has in place of the result of a step that is `FinishedStep::is_open`.
inline constexpr std::int64_t open_step = 2;

void transfer(ByteWriter& writer, const MemoryDescription& description);
void transfer(ByteReader& reader, MemoryDescription& description);

struct SavedPopulation {
    MemoryDescription description;
    std::vector<std::uint32_t> generations;  ///< By row, without the number of the population.
    std::vector<std::uint32_t> free_rows;
    std::vector<Agent> waiting;
    std::vector<SavedVariable> variables;
    std::vector<Tips> configurations;   ///< Without idle regions.
    std::vector<std::uint32_t> active;  ///< By row: its configuration, from 1, or 0 if it is in no state.
    std::vector<SavedHold> holds;
    /// What the agents' states remember, in the order of `walk_memory` for each group.
    std::vector<std::int64_t> memory;
    std::vector<SavedTask> tasks;  ///< In the order in which `memory` comes to them.
    std::vector<SavedKeptEvent> kept;
    std::vector<SavedSquad> squads;
    std::uint64_t transitions = 0;
    bool has_finished_steps = false;  ///< If so, `memory` lists them behind each tree and bookmark.
    std::vector<SavedScript> scripts;
    std::vector<std::uint64_t> user_values;  ///< By row, up to the last agent that has one.
    void fields(auto& io) {
        transfer(io, description);
        io(generations, free_rows, waiting, variables, configurations, active, holds, memory, tasks, kept,
           squads, transitions);
        if (io.version() != 1) io(has_finished_steps, scripts, user_values);
    }

    /// Of a population that a reload leaves in place, which then has only its fingerprint, and the squads
    /// that have members of other populations. It is not stored.
    const detail::RosterView* kept_roster = nullptr;

    /// If it has only some agents of a table, the row that each has there, ascending. It is not stored. The
    /// rows in `holds`, `tasks` and `kept` are then those of the table too.
    std::vector<std::uint32_t> table_rows{};
    [[nodiscard]] std::uint32_t table_row(std::uint32_t own) const {
        return table_rows.empty() ? own : table_rows[own];
    }
    /// The reverse.
    [[nodiscard]] std::uint32_t own_row(std::uint32_t row) const {
        if (table_rows.empty()) return row;
        return static_cast<std::uint32_t>(std::ranges::lower_bound(table_rows, row) - table_rows.begin());
    }

    /// Calls `visit(number, rows)` for each configuration that is active. Going through agents that are alike
    /// is several times quicker than row by row.
    template <class Visit>
    void for_each_group(const Visit& visit) const {
        std::vector<std::uint32_t> ends(configurations.size() + 1);
        for (const std::uint32_t number : active) ++ends[number];
        std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
        std::vector<std::uint32_t> rows(active.size());
        for (std::uint32_t row = 0; row < active.size(); ++row) rows[ends[active[row]]++] = table_row(row);
        for (std::uint32_t number = 1; number < ends.size(); ++number) {
            if (ends[number] > ends[number - 1])
                visit(number, std::span<const std::uint32_t>(&rows[ends[number - 1]],
                                                             ends[number] - ends[number - 1]));
        }
    }
};

struct SavedValue {
    std::string name;
    Value value;
    void fields(auto& io) { io(name, value); }
};

struct SavedEventType {
    std::string name;
    std::vector<SavedValue> defaults;
    void fields(auto& io) { io(name, defaults); }

    static SavedEventType of(const EventType& event_type);
    [[nodiscard]] std::vector<Field> as_fields() const;
    [[nodiscard]] std::size_t words() const;
};

struct SavedMessage {
    Flicks due = 0;
    std::uint64_t serial = 0;
    Agent sender;
    Agent receiver;
    EventTypeId event_type = EventTypes::none;
    Symbol label;
    bool from_host = false;
    bool counted = false;
    bool cancellable = false;
    void fields(auto& io) {
        io(due, serial, sender, receiver, event_type, label, from_host, counted, cancellable);
    }
};

/// What code has emitted or logged since the last tick, and the next is to report.
struct SavedReports {
    struct Emitted {
        Agent agent;
        SavedEventType event;  ///< With the values in the place of the defaults.
        void fields(auto& io) { io(agent, event); }
    };
    struct Logged {
        Agent agent;
        double time = 0;
        std::string text;
        void fields(auto& io) { io(agent, time, text); }
    };

    std::vector<Emitted> emitted;
    std::vector<Logged> logged;
    void fields(auto& io) { io(emitted, logged); }
};

struct SavedWorld {
    std::uint64_t seed = 0;
    Flicks now = 0;
    std::uint64_t ticks = 0;
    std::vector<std::string> symbols;
    std::vector<SavedEventType> event_types;
    std::vector<SavedPopulation> populations;
    std::uint64_t next_serial = 0;
    std::vector<SavedMessage> messages;
    std::vector<Word> payloads;  ///< Of each message in turn.
    SavedReports unreported;
    std::vector<SavedMailbag> mailbags;  ///< By population. Version 1 has none.
    /// The populations that are listed here have only their living agents, until `restore_dead_rows`.
    std::vector<SavedDeadRows> dead_rows;
    void fields(auto& io) {
        io(seed, now, ticks, symbols, event_types, populations, next_serial, messages, payloads);
        if (io.version() != 1) io(unreported, mailbags, dead_rows);
    }

    /// Whether one from a file holds together, with its dead rows restored. The `memory` of a population is
    /// checked as it is read.
    [[nodiscard]] bool is_sound() const;
};

/// As a file has it, with `dead_rows`. It borrows the columns of variables where it can.
SavedWorld capture(Simulation& simulation);
/// With all rows, but only of the populations that are flagged. The others get a `kept_roster`.
SavedWorld capture_for_reload(Simulation& simulation, const std::vector<bool>& is_rebuilt);
/// The living agents in these rows, which ascend and are not none, without what the population shares.
SavedPopulation capture_rows(Simulation& simulation, const AgentTable& table,
                             std::vector<std::uint32_t> rows);

}  // namespace formic::runtime
