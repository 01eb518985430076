#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/agents/symbols.hpp"
#include "runtime/social/squads.hpp"
#include "runtime/world/population_runner.hpp"
#include "runtime/world/reports.hpp"

namespace formic::runtime {

/// Carries out what code has put in the outboxes of the blocks, on one thread and in a fixed order.
class Committer {
public:
    /// What effects act on.
    struct Targets {
        const PopulationRunners& runners;
        const AgentDirectory& agents;
        PostOffice& post_office;
        Squads& squads;
        const EventTypes& event_types;
        const Symbols& symbols;
        TickContext& context;
        Reports& reports;
    };

    Committer(const Targets& targets, Allocator& allocator) : promised(allocator), world_(targets) {}

    void run();
    /// After code has run for this block alone.
    void run_after(const Block& block) {
        if (block.has_output() || !promised.list.empty()) run();
    }
    /// Enters the initial states of the agents that the host has created.
    void start_waiting();
    /// Exits and frees the agents in each runner's `leaving`.
    void despawn_leaving();
    /// Frees them, who must be in the order of their rows, and runs none of their code. Nobody hears of a
    /// death.
    void remove_leaving();
    /// For anything but a spawn.
    void carry_out(const HostRequest& request, const Word* payload);
    /// Whether agents that spawn others as they enter have gone on for too long.
    [[nodiscard]] bool is_spawning_spent() const {
        return round_ >= most_spawning_rounds || later_spawns_left_ <= 0;
    }

    HostRequests promised;  ///< The spawns whose handles host functions have been given.
    /// While this is set, agents that are to be despawned are only added to it.
    std::vector<Agent>* put_off_despawns = nullptr;

private:
    /// An entry of an outbox.
    struct Request {
        PopulationRunner& runner;
        Agent agent;
        const Effect& effect;
        const Connection& connection;
        EventTypeId event_type;
        const Word* values;
        const Flicks* exact_due = nullptr;  ///< If the block has one for it.
    };

    /// Starts and empties the list that `list_of(runner)` gives for each population.
    template <class ListOf>
    void start_together(const ListOf& list_of);
    void empty_outbox(PopulationRunner& runner, Block& block);
    void report(PopulationRunner& runner, Block& block);
    void carry_out(HostRequests& requests);
    void carry_out(const Request& request);
    void despawn(Agent agent);
    /// For one that is in no state and no squad.
    void free_row(AgentTable& table, Agent agent);
    /// Fetches what an entry of an outbox will need.
    void anticipate(const AgentTable& table, const Word* entry) const;
    void join(const Request& request);
    /// Whether the agent may send one more. If not, it has faulted.
    bool admit_beyond_own_room(const Request& request, Message& message);
    void send_to_members(const Request& request, Message& message);
    void send(const Request& request);
    void carry_out_scripted(const Request& request);
    // spawning.cpp
    void spawn(const HostRequest& request, HostRequests& requests);
    void spawn(const Request& request);
    void spawn_scripted(const Request& request);
    /// Whether there is room for one more. If not, the agent that asks has faulted.
    bool admit_spawn(const Request& request, PopulationRunner& runner);
    /// Sets a variable of a new agent from its words, and gives their end.
    const Word* give(AgentTable& table, Agent agent, std::uint32_t variable, const Word* words) const;
    void note_spawn(PopulationRunner& runner, Agent agent);

    void emit(const Request& request);
    void log(const Request& request);
    void fault(const Request& request, std::string_view problem);
    void report_fault(const PopulationRunner& runner, Agent agent, StateIndex state, Diagnostic problem);

    Targets world_;
    std::uint32_t round_ = 0;
    std::int64_t later_spawns_left_ = most_later_spawns;
    bool agents_came_or_went_ = false;
};

}  // namespace formic::runtime
