#include "record/host_playback.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include "runtime/agents/column_cursor.hpp"
#include "runtime/world/internals.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic::replay {
namespace {

namespace act = runtime::act;
using runtime::AgentTable;
using runtime::HostRequest;
using runtime::population_of;
using runtime::Simulation;

std::string_view verb_for(detail::TaskPhase phase) {
    constexpr std::array<std::string_view, 5> verbs{"calls", "updates", "halts", "suspends", "resumes"};
    return verbs[std::min(static_cast<std::size_t>(phase), verbs.size() - 1)];
}

// Lists come in an act of their own.
std::size_t result_bytes(const runtime::HostDeclaration& function) {
    if (function.result_shape) return 0;
    if (function.task) return 1;
    return function.result ? bytes_in(*function.result) : 0;
}

// Gives the agent `to` of the batch what the agent `from` of a recorded call got.
void give_result(const runtime::HostDeclaration& function, const detail::Batch& batch, std::size_t to,
                 const act::Return& returned, std::size_t from) {
    if (function.task) {
        detail::TaskCall& call = batch.tasks[to];
        call.result =
            std::min(static_cast<detail::TaskResult>(returned.results[from]), detail::TaskResult::Restart);
        if (call.value != nullptr && from < returned.values.size()) *call.value = returned.values[from];
        return;
    }
    const std::size_t width = result_bytes(function);
    for (std::size_t i = 0; i < width; ++i) {
        const auto byte = static_cast<std::uint8_t>(returned.results[from * width + i]);
        static_cast<std::uint8_t*>(batch.results)[to * width + i] =
            function.result == Type::Bool ? byte & 1U : byte;
    }
}

}  // namespace

std::string name_of(World& world, Agent agent) {
    const Population* const population = world.find(agent);
    return population != nullptr ? fmt::format("{}#{}", population->program().name(), agent.row) : "none";
}

struct HostPlayback::StandIn {
    HostPlayback& playback;
    runtime::HostDeclaration declared;
};

void HostPlayback::bind(Population& population, std::span<const runtime::Keyframe::Function> bound) {
    const AgentTable& table = runtime::table_of(population);
    for (const runtime::HostDeclaration& declared : table.program().host) {
        const auto recorded = std::find_if(
            bound.begin(), bound.end(), [&](const auto& function) { return function.name == declared.name; });
        const auto call = [](void* closure, const detail::Batch& batch) {
            const auto& function = *static_cast<const StandIn*>(closure);
            function.playback.answer(function.declared, batch);
        };
        detail::HostFunction stand_in{declared.arguments, declared.result,
                                      std::make_shared<StandIn>(StandIn{*this, declared}), call,
                                      declared.task ? std::optional(0U) : std::nullopt};
        if (declared.result_shape) stand_in.result_item = declared.result_shape->item;
        *runtime::bind(population, declared.name, std::move(stand_in),
                       recorded == bound.end() || recorded->thread_safe ? Threading::ThreadSafe
                                                                        : Threading::CallingThread);
    }
}

std::optional<Difference> HostPlayback::perform(std::span<const runtime::Act> acts) {
    passage_ = acts_ = acts;
    performing_ = true;
    for (perform_some(); !acts_.empty(); perform_some()) {
        acts_ = acts_.subspan(1);
        differ({}, "a host function returns that was not called");
    }
    performing_ = false;
    return std::exchange(difference_, std::nullopt);
}

void HostPlayback::perform_some() {
    while (!acts_.empty() && !std::holds_alternative<act::Return>(acts_.front())) {
        const runtime::Act& next = std::exchange(acts_, acts_.subspan(1)).front();
        const Status done = std::visit([this](const auto& kind) { return this->repeat(kind); }, next);
        if (!done)
            differ({}, "what the host did cannot be done again: " + done.error().diagnostics().front().text);
    }
}

void HostPlayback::differ(Agent agent, std::string text) {
    if (!persists_) acts_ = {};
    if (difference_) return;
    const Population* const population = world_.find(agent);
    difference_ = {0,
                   std::string(population != nullptr ? population->program().name() : ""),
                   agent,
                   {},
                   std::move(text)};
}

bool HostPlayback::is_as_recorded(const runtime::HostDeclaration& function, const detail::Batch& batch) {
    const auto* const call = acts_.empty() ? nullptr : std::get_if<act::Call>(&acts_.front());
    const bool same = call != nullptr && call->population == population_of(batch.agents[0]) &&
                      call->function == function.name && call->phase == batch.phase;
    const std::span rows = same ? std::span(call->rows) : std::span<const std::uint32_t>();
    const auto [agent, row] =
        std::mismatch(batch.agents.begin(), batch.agents.end(), rows.begin(), rows.end(),
                      [](Agent asking, std::uint32_t asked) { return asking.row == asked; });
    if (agent == batch.agents.end() && row == rows.end()) {
        const std::vector<std::uint32_t> given = act::Call::of(function, batch).arguments;
        if (given == call->arguments) return true;
        const auto place =
            static_cast<std::size_t>(std::ranges::mismatch(given, call->arguments).in1 - given.begin());
        const Agent caller = batch.agents[std::min(place, batch.agents.size() - 1)];
        differ(caller, fmt::format("{} calls '{}' with other arguments than in the recording",
                                   name_of(world_, caller), function.name));
        return false;
    }
    if (agent == batch.agents.end() || (row != rows.end() && *row < agent->row)) {
        repeat(act::Call{call->population, call->function, call->phase, {*row}});
    } else {
        differ(*agent, fmt::format("{} {} '{}', which it did not do then in the recording",
                                   name_of(world_, *agent), verb_for(batch.phase), function.name));
    }
    return false;
}

void HostPlayback::answer(const runtime::HostDeclaration& function, const detail::Batch& batch) {
    if (!performing_ || batch.agents.empty()) return;
    if (!is_as_recorded(function, batch)) return persists_ ? answer_loosely(function, batch) : void();
    acts_ = acts_.subspan(1);
    answering_ = &batch;
    perform_some();
    answering_ = nullptr;
    if (acts_.empty() ||
        std::get<act::Return>(acts_.front()).results.size() != result_bytes(function) * batch.agents.size())
        return differ(batch.agents[0],
                      fmt::format("the recording has no such result of '{}'", function.name));
    const auto& returned = std::get<act::Return>(std::exchange(acts_, acts_.subspan(1)).front());
    for (std::size_t i = 0; i < batch.agents.size(); ++i) give_result(function, batch, i, returned, i);
}

void HostPlayback::answer_loosely(const runtime::HostDeclaration& function,
                                  const detail::Batch& batch) const {
    const std::size_t width = result_bytes(function);
    if (width == 0) return;
    std::unordered_map<std::uint32_t, std::pair<const act::Return*, std::size_t>> results;  // By row.
    const act::Call* call = nullptr;
    for (const runtime::Act& recorded : passage_) {
        if (const auto* const next = std::get_if<act::Call>(&recorded)) call = next;
        const auto* const returned = std::get_if<act::Return>(&recorded);
        if (returned == nullptr || call == nullptr || call->population != population_of(batch.agents[0]) ||
            call->function != function.name || call->phase != batch.phase ||
            returned->results.size() != width * call->rows.size())
            continue;
        for (std::size_t i = 0; i < call->rows.size(); ++i) results.try_emplace(call->rows[i], returned, i);
    }
    for (std::size_t i = 0; i < batch.agents.size(); ++i) {
        const auto [returned, place] = results[batch.agents[i].row];
        if (returned != nullptr) give_result(function, batch, i, *returned, place);
    }
}

// It comes here only if the agents have not made it.
Status HostPlayback::repeat(const act::Call& call) {
    if (call.rows.empty()) return senseless_act();
    return in_population(call.population, [&](Population& population) {
        differ(population.agent_at(call.rows[0]),
               fmt::format("in the recording {}#{} {} '{}', which it does not do now",
                           population.program().name(), call.rows[0], verb_for(call.phase), call.function));
        return Status();
    });
}

Status HostPlayback::repeat(const act::Fail& fail) {
    if (answering_ == nullptr) return senseless_act();
    answering_->fail(fail.index, {fail.text, fail.file, fail.line});
    return {};
}

Status HostPlayback::repeat(const act::GiveLists& given) {
    if (answering_ == nullptr || given.lists.size() != answering_->agents.size()) return senseless_act();
    const Error other_type("the query gave a result of another type");
    if (answering_->result_shape == nullptr) return other_type;
    for (std::size_t i = 0; i < given.lists.size(); ++i) {
        if (!runtime::is_sound(given.lists[i])) return senseless_act();
        const detail::CollectionRef list(*answering_, i);
        for (const Value& recorded : given.lists[i].values) {
            const auto item = convert(recorded, answering_->result_shape->item);
            if (!item) return other_type;
            if (!list.add({}, *item)) break;
        }
    }
    return {};
}

Status HostPlayback::repeat(const act::Return& /*returned*/) {
    return {};
}

Status HostPlayback::repeat(const act::Create& create) {
    return in_population(create.population,
                         [&](Population& population) { return population.create(create.count); });
}

Status HostPlayback::repeat(const act::Despawn& despawn) {
    if (!runtime::is_living(despawn.agent.generation)) return senseless_act();
    return in_population(population_of(despawn.agent),
                         [&](Population& population) { return population.despawn(despawn.agent); });
}

Status HostPlayback::repeat(const act::Restart& restart) {
    if (!runtime::is_living(restart.agent.generation)) return senseless_act();
    return in_population(population_of(restart.agent),
                         [&](Population& population) { return population.restart(restart.agent); });
}

Status HostPlayback::repeat(const act::Start& /*start*/) {
    return world_.start();
}

Status HostPlayback::repeat(const act::Tick& tick) {
    const std::uint64_t before = world_.ticks();
    const Status ticked = world_.tick(tick.dt);
    return world_.ticks() != before ? Status() : ticked;  // A fault was one in the recording too.
}

Status HostPlayback::repeat(const act::Pause& pause) {
    return in_population(population_of(pause.agent), [&](Population& population) {
        return population.set_paused(pause.agent, pause.paused);
    });
}

Status HostPlayback::repeat(const act::Pace& pace) {
    return in_population(population_of(pace.agent), [&](Population& population) {
        return population.set_tick_interval(pace.agent, pace.interval);
    });
}

Status HostPlayback::repeat(const act::NameSymbol& name) {
    const auto symbol = world_.symbol(name.text);
    return symbol ? Status() : symbol.error();
}

Status HostPlayback::repeat(const act::Request& recorded) {
    using enum HostRequest::Kind;
    const runtime::SavedMessage& m = recorded.message;
    const auto agents = {recorded.agent, recorded.leader, m.receiver};
    if (!std::all_of(agents.begin(), agents.end(), runtime::is_handle) || m.counted) return senseless_act();
    if (recorded.kind == Despawn) return repeat(act::Despawn{recorded.agent});
    if (recorded.kind == Join) return world_.join(recorded.agent, recorded.leader);
    if (recorded.kind == Leave) return world_.leave(recorded.agent);
    if (recorded.kind > Cancel || recorded.event_type.words() != recorded.payload.size())
        return senseless_act();
    return in_population(recorded.population, [&](Population& /*population*/) {
        Simulation& simulation = runtime::simulation_of(world_);
        const runtime::EventTypeId event_type =
            recorded.kind == Cancel
                ? 0
                : simulation.add_event_type(recorded.event_type.name, recorded.event_type.as_fields());
        simulation.symbols().add(recorded.event_type.name);
        return simulation.submit({.kind = recorded.kind,
                                  .population = recorded.population,
                                  .message = {m.due, m.sender, m.receiver, event_type, m.label, m.from_host,
                                              false, m.cancellable}},
                                 recorded.payload);
    });
}

Status HostPlayback::repeat(const act::Complete& complete) {
    const AgentTable* const table = runtime::simulation_of(world_).agents().table_of_living(complete.agent);
    const auto tasks = table != nullptr ? runtime::tasks_of(*table, complete.agent.row)
                                        : std::vector<runtime::WordPool::Id>();
    if (complete.task >= tasks.size())
        return Error(fmt::format("{} has no task to end", name_of(world_, complete.agent)));
    runtime::TaskRecord::finish(
        table->block_of(complete.agent.row).tasks, tasks[complete.task],
        complete.succeeded ? detail::TaskResult::Success : detail::TaskResult::Failure, complete.value);
    return {};
}

}  // namespace formic::replay
