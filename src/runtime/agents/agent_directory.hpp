#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "runtime/agents/agent_table.hpp"

namespace formic::runtime {

/// Finds the table of any agent of a world.
class AgentDirectory {
public:
    /// Adds it at the end, or in the place of the one that had its index.
    void put(AgentTable& table) {
        tables_.resize(std::max<std::size_t>(tables_.size(), table.index() + 1));
        tables_[table.index()] = &table;
        table.pacing().set_listener(listener_);
    }
    /// For the tables that are put here from now on.
    void set_listener(PauseListener& listener) { listener_ = &listener; }
    [[nodiscard]] std::span<AgentTable* const> tables() const { return tables_; }

    /// Null if the world has no behaviour of that name.
    [[nodiscard]] AgentTable* find(std::string_view behavior) const {
        for (AgentTable* const table : tables_) {
            if (table->program().name == behavior) return table;
        }
        return nullptr;
    }
    /// The table that a handle came from, or null.
    [[nodiscard]] AgentTable* table_of(Agent agent) const {
        return population_of(agent) < tables_.size() ? tables_[population_of(agent)] : nullptr;
    }
    [[nodiscard, gnu::always_inline]] AgentTable* table_of_living(Agent agent) const {
        AgentTable* const table = table_of(agent);
        return table != nullptr && table->storage().roster().holds(agent) ? table : nullptr;
    }
    /// Fetches what tells whether the agent is alive. In a large world that is the dearest part of a message.
    // Inlined early, or GCC takes it for a function with no effect.
    [[gnu::always_inline]] void prefetch(Agent agent, bool as_sender = false) const {
        const AgentTable* const table = table_of(agent);
        if (table == nullptr || agent.row >= table->storage().rows()) return;
        __builtin_prefetch(table->storage().roster().generations + agent.row);
        if (as_sender) __builtin_prefetch(&table->outgoing(agent.row));
    }

private:
    std::vector<AgentTable*> tables_;
    PauseListener* listener_ = nullptr;
};

}  // namespace formic::runtime
