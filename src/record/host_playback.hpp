#pragma once

#include <optional>
#include <span>
#include <string>

#include <formic/replay.hpp>

#include "record/acts.hpp"
#include "runtime/world/internals.hpp"

namespace formic::replay {

/// Plays the host's part: does what it did, and answers as it answered.
class HostPlayback {
public:
    /// With `persists`, it goes on after a difference, and does and answers whatever still can be.
    HostPlayback(World& world, bool persists) : world_(world), persists_(persists) {}

    /// Stands in for all the host functions of a population that has just been added.
    void bind(Population& population, std::span<const runtime::Keyframe::Function> bound);
    /// Gives the first act that could not be repeated. Its `tick` is left for the caller.
    std::optional<Difference> perform(std::span<const runtime::Act> acts);

private:
    struct StandIn;

    void answer(const runtime::HostDeclaration& function, const detail::Batch& batch);
    [[nodiscard]] bool is_as_recorded(const runtime::HostDeclaration& function, const detail::Batch& batch);
    /// Gives each agent the result that it got from the function at any point of the passage, if it got one.
    void answer_loosely(const runtime::HostDeclaration& function, const detail::Batch& batch) const;
    /// Up to the next `Return`.
    void perform_some();
    void differ(Agent agent, std::string text);
    static Error senseless_act() { return Error("it makes no sense"); }
    template <class Do>
    Status in_population(std::uint32_t index, const Do& action) {
        const std::span tables = runtime::simulation_of(world_).agents().tables();
        if (index >= tables.size()) return senseless_act();
        const auto done = action(runtime::simulation_of(world_).population_of(*tables[index]));
        return done ? Status() : done.error();
    }

    Status repeat(const runtime::act::Write& write);
    Status repeat(const runtime::act::WriteItems& write);
    Status repeat(const runtime::act::SetGiven& set);
    Status repeat(const runtime::act::SetUserValue& set);
    Status repeat(const runtime::act::Create& create);
    Status repeat(const runtime::act::Spawn& spawn);
    Status repeat(const runtime::act::Despawn& despawn);
    Status repeat(const runtime::act::Restart& restart);
    Status repeat(const runtime::act::Start& start);
    Status repeat(const runtime::act::Tick& tick);
    Status repeat(const runtime::act::Override& set);
    Status repeat(const runtime::act::SetParam& set);
    Status repeat(const runtime::act::SetGlobal& set);
    Status repeat(const runtime::act::SetParamItems& set);
    Status repeat(const runtime::act::SetGlobalItems& set);
    Status repeat(const runtime::act::Pause& pause);
    Status repeat(const runtime::act::Pace& pace);
    Status repeat(const runtime::act::NameSymbol& name);
    Status repeat(const runtime::act::Request& recorded);
    Status repeat(const runtime::act::Complete& complete);
    Status repeat(const runtime::act::Call& call);
    Status repeat(const runtime::act::Fail& fail);
    Status repeat(const runtime::act::GiveLists& given);
    static Status repeat(const runtime::act::Return& returned);

    World& world_;
    bool persists_;
    std::span<const runtime::Act> passage_;
    std::span<const runtime::Act> acts_;  ///< What is left of it.
    const detail::Batch* answering_ = nullptr;
    bool performing_ = false;
    std::optional<Difference> difference_;
};

/// Such as `guard#3`.
std::string name_of(World& world, Agent agent);

}  // namespace formic::replay
