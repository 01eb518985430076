#include <formic/world.hpp>

#include "base/platform/float_mode.hpp"
#include "runtime/world/internals.hpp"
#include "runtime/world/items.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic {

using runtime::Simulation;

World::World(const WorldOptions& options)
    : simulation_(
          std::make_unique<Simulation>(options.seed, options.threads, options.executor, options.allocator)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

Result<Population&> World::add(const Program& program) {
    const platform::StandardFloats floats;
    const auto runner = simulation_->add(program);
    if (!runner) return runner.error();
    runner->handles().population = runtime::Internals::make_population(*simulation_, *runner);
    return *runner->handles().population;
}

Population* World::find(std::string_view behavior) {
    const runtime::AgentTable* const table = simulation_->agents().find(behavior);
    return table != nullptr && !table->program().vacant ? &simulation_->population_of(*table) : nullptr;
}

Population* World::find(Agent agent) {
    const runtime::AgentTable* const table = simulation_->agents().table_of(agent);
    return table != nullptr && !table->program().vacant ? &simulation_->population_of(*table) : nullptr;
}

std::uint64_t World::user_value(Agent agent) const {
    const runtime::AgentTable* const table = simulation_->agents().table_of_living(agent);
    return table != nullptr ? table->user_value(agent.row) : 0;
}

std::vector<Population*> World::populations() {
    std::vector<Population*> all;
    for (const auto& runner : simulation_->runners()) {
        if (!runner->program().vacant) all.push_back(runner->handles().population.get());
    }
    return all;
}

Status World::start() {
    return simulation_->start();
}

Status World::tick(double dt) {
    return simulation_->tick(dt);
}

double World::time() const {
    const platform::StandardFloats floats;
    const volatile double seconds = to_seconds(simulation_->context().now);  // Before the mode changes back.
    return seconds;
}

Moment World::now() const {
    return moment_at(simulation_->context().now);
}

std::uint64_t World::ticks() const {
    return simulation_->context().ticks;
}

Status World::join(Agent member, Agent leader) {
    if (!simulation_->is_or_will_be_alive(member) || !simulation_->is_or_will_be_alive(leader))
        return Error("a squad needs the handles of a living member and a living leader");
    if (auto objection = simulation_->squads().objection(member, leader)) {
        const runtime::ProgramData& squad = simulation_->agents().table_of(leader)->program();
        return error_at(squad.members.empty() ? squad.where : squad.members_where, std::move(*objection));
    }
    return simulation_->submit({.kind = runtime::HostRequest::Kind::Join, .agent = member, .leader = leader});
}

Status World::leave(Agent member) {
    if (!simulation_->is_or_will_be_alive(member)) return Error("the handle is not that of a living agent");
    return simulation_->submit({.kind = runtime::HostRequest::Kind::Leave, .agent = member});
}

Agent World::leader(Agent member) const {
    return simulation_->squads().leader_of(member);
}

std::vector<Agent> World::members(Agent leader) const {
    const std::span members = simulation_->squads().members_of(leader);
    return {members.begin(), members.end()};
}

Status World::set_global(std::string_view name, Value value) {
    const platform::StandardFloats floats;
    if (simulation_->busy()) return Simulation::refuse_while_busy("change a global");
    const auto global = simulation_->globals().declaration(name);
    if (!global) return global.error();
    if (global->collection) return runtime::wrong_call(*global, "set_global_items");
    if (Status set = simulation_->globals().set(name, value); !set) return set;
    for (const auto& observer : simulation_->observers()) observer->global_set({name, value});
    return {};
}

Result<Value> World::global(std::string_view name) const {
    const auto global = simulation_->globals().declaration(name);
    if (!global) return global.error();
    if (global->collection) return runtime::wrong_call(*global, "global_items");
    return simulation_->globals().get(name);
}

Status World::set_global_items(std::string_view name, const Items& items) {
    const platform::StandardFloats floats;
    if (simulation_->busy()) return Simulation::refuse_while_busy("change a global");
    const auto global = simulation_->globals().declaration(name);
    if (!global) return global.error();
    if (!global->collection) return runtime::wrong_call(*global, "set_global");
    const auto accepted = runtime::accept_items(*global, items, simulation_->context());
    if (!accepted) return accepted.error();
    if (Status set = simulation_->globals().set(name, accepted->collection()); !set) return set;
    for (const auto& observer : simulation_->observers()) observer->global_items_set(name, items);
    return {};
}

Result<Items> World::global_items(std::string_view name) const {
    const auto global = simulation_->globals().declaration(name);
    if (!global) return global.error();
    if (!global->collection) return runtime::wrong_call(*global, "global");
    return runtime::items_of(simulation_->context().current(simulation_->globals().collection(name)));
}

Result<Symbol> World::symbol(std::string_view text) {
    return simulation_->name_symbol(text);
}

std::string_view World::text(Symbol symbol) const {
    return simulation_->symbols().text(symbol);
}

void World::set_tracing(bool enabled) {
    simulation_->set_tracing(enabled);
}

std::span<const TraceEntry> World::trace() const {
    return simulation_->reports().trace.span();
}

std::span<const DroppedMessage> World::dropped() const {
    return simulation_->reports().dropped.span();
}

std::span<const Emission> World::emitted() const {
    return simulation_->reports().emitted.span();
}

std::span<const LogLine> World::logged() const {
    return simulation_->reports().logged.span();
}

std::span<const Fault> World::faults() const {
    return simulation_->reports().faults;
}

std::uint64_t World::transitions() const {
    std::uint64_t count = 0;
    for (const runtime::AgentTable* const table : simulation_->agents().tables()) {
        for (const auto& block : table->blocks()) count += block->transitions;
    }
    return count;
}

Status Population::prepare_for(const Program& later) {
    if (simulation_->busy()) return Simulation::refuse_while_busy("prepare for a reload");
    runner_->host().prepare_for(runtime::ProgramData::of(later));
    return {};
}

namespace runtime {

void use_vector_target(World& world, std::int64_t target) {
    simulation_of(world).use_kernels(kernels_for(target));
}

void show_reports(World& world) {
    simulation_of(world).show_reports();
}

Status bind(Population& population, std::string_view name, detail::HostFunction function,
            Threading threading) {
    return Internals::simulation_of(population)
        .bind(Internals::runner_of(population), name, {std::move(function), threading});
}

}  // namespace runtime
}  // namespace formic
