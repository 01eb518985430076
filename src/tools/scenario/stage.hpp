// The world of a running scenario, and who is who in it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <formic/collections.hpp>
#include <formic/world.hpp>

#include "tools/scenario/namebook.hpp"
#include "tools/scenario/report.hpp"
#include "tools/scenario/run_options.hpp"
#include "tools/scenario/scenario.hpp"
#include "tools/scenario/stand_ins.hpp"

namespace formic::scenario {

std::vector<Agent> living_agents(const Population& population);

class Stage {
public:
    Stage(const Scenario& scenario, const RunOptions& options);

    /// Gives all agents their handles, then their values and squads.
    Status open();
    Status enter();
    /// A fault is no failure of these calls: the world lists it.
    Status tick();
    /// Leaves out despawned agents.
    Status set(const AgentRef& who, const Setting& setting);
    Status set_global(const Setting& setting);
    Status send(const SendStep& message);
    /// Leaves out despawned agents, and does nothing for a despawned leader.
    Status join(const Join& step);
    Status bind(const StandIn& stand_in);
    /// After it, even if it is refused, call `add_missing` with the same step.
    Result<Migration> reload(const Reload& step);
    /// Adds the behaviours that the step brings along, unless the world has them.
    Status add_missing(const Reload& step);

    [[nodiscard]] World& world() { return world_; }
    [[nodiscard]] const Namebook& names() const { return names_; }
    [[nodiscard]] Namebook::Moves& moves() { return names_.moves(); }
    [[nodiscard]] std::span<Population* const> populations() const { return populations_; }
    /// A kind can have several.
    [[nodiscard]] std::vector<Population*> populations(const AgentRef& who) const;
    /// For one of the scenario's agents, despawned or not.
    [[nodiscard]] Population& population_of(Agent agent) { return *world_.find(agent); }
    /// Despawned or not.
    [[nodiscard]] std::vector<Agent> agents(const AgentRef& who) const;
    [[nodiscard]] std::vector<Agent> living(const AgentRef& who) const;
    [[nodiscard]] bool includes(const AgentRef& who, Agent agent);
    /// The calls since the run began. One that has arguments must be the scenario's own step, not a copy.
    StandIns::Tally tally(const Expectation& asked);

    /// A scatter gives another value for each agent, and in each call of `set`.
    [[nodiscard]] Value value_of(const Given& given, Agent agent = {}) const;
    [[nodiscard]] bool satisfies(const Value& value, const Wanted& wanted) const;
    std::string name_of(Agent agent) { return names_.name_of(world_, agent); }
    Shown show(const Value& value) { return names_.show(world_, value); }
    /// With `none`, those of a global.
    Result<Items> items(Agent agent, const std::string& name);

private:
    /// Of an entry that is no kind.
    [[nodiscard]] Population& population(const AgentRef& who) const;
    [[nodiscard]] std::optional<QueryResult> result_of(const StandIn& stand_in) const;
    /// With `none`, it sets a global.
    Status set(Agent agent, const Setting& setting);
    [[nodiscard]] Items items_of(const GivenItems& given, Agent agent) const;
    /// What the list or the map holds, with that one item changed.
    Result<Items> with_item(Agent agent, const std::string& name, const GivenItem& item);
    /// Takes a seed that no earlier scatter has had.
    std::uint64_t next_scatter_seed();
    Status create_agents();
    Status give_values();
    [[nodiscard]] Status with_host_hint(const Status& status, std::vector<Program> programs = {}) const;

    const Scenario& scenario_;
    Namebook names_;  // With an entry for each of the scenario's.
    World world_;
    StandIns stand_ins_;
    std::vector<Population*> populations_;  // For each behaviour.
    std::uint64_t scatter_seed_;
};

}  // namespace formic::scenario
