#include "fuzz/exercise.hpp"

#include <cstring>

#include <formic/world.hpp>

#include "base/types.hpp"
#include "fuzz/input.hpp"
#include "program/program_data.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic::fuzz {
namespace {

constexpr std::size_t most_exercised_agents = 200;
constexpr std::size_t most_sent_events = 8;

// A query gives zeros, and a task succeeds in its first update.
void stand_in(void* closure, const detail::Batch& batch) {
    const std::size_t result_bytes = *static_cast<std::size_t*>(closure);
    if (result_bytes > 0) std::memset(batch.results, 0, result_bytes * batch.agents.size());
    if (batch.tasks == nullptr || batch.phase != detail::TaskPhase::Update) return;
    for (std::size_t i = 0; i < batch.agents.size(); ++i) batch.tasks[i].result = detail::TaskResult::Success;
}

void bind_stand_ins(Population& population) {
    for (const runtime::HostDeclaration& declared : runtime::ProgramData::of(population.program()).host) {
        const auto bytes = std::make_shared<std::size_t>(declared.result ? bytes_in(*declared.result) : 0);
        detail::HostFunction function{declared.arguments, declared.result, bytes, stand_in};
        if (declared.task) function.task_bytes = 0;
        *runtime::bind(population, declared.name, std::move(function), Threading::CallingThread);
    }
}

}  // namespace

void exercise(const Program& program) {
    World world;
    const Result<Population&> population = world.add(program);
    if (!accepted(population)) return;
    bind_stand_ins(*population);
    world.set_tracing(true);
    *world.explain(population->create(3)->front());
    const std::vector<runtime::Event>& events = runtime::ProgramData::of(program).events;
    for (std::size_t tick = 0; tick < most_sent_events; ++tick) {
        if (tick < events.size()) {
            if (const auto event = population->event(events[tick].name))
                accepted(population->broadcast(*event));
        }
        if (!accepted(world.tick(tick % 2 == 0 ? 1.0 / 64 : 0.75))) break;
        if (population->size() > most_exercised_agents) return;
    }
    const auto bytes = world.save_bytes();
    if (!accepted(bytes)) return;
    const std::uint64_t hash = world.hash();
    *world.load_bytes(*bytes);
    insist(world.hash() == hash, "a save loads as the world that it was");
}

}  // namespace formic::fuzz
