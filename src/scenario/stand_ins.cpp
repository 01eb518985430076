#include "scenario/stand_ins.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "base/time.hpp"
#include "base/types.hpp"
#include "runtime/tool_access.hpp"

namespace formic::scenario {

using detail::TaskPhase;

struct StandIns::Tallies {
    std::mutex mutex;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Tally> by_handle;
};

struct StandIns::Function {
    std::vector<Type> arguments;
    std::optional<Value> result;
    std::optional<TaskEnd> task;
    std::shared_ptr<Tallies> tallies;  // Null unless it is counted.
};

namespace {

void count(StandIns::Function& function, const detail::Batch& batch) {
    if (!function.tallies || (batch.phase != TaskPhase::Start && batch.phase != TaskPhase::Halt)) return;
    const std::scoped_lock lock(function.tallies->mutex);
    for (const Agent agent : batch.agents) {
        StandIns::Tally& tally = function.tallies->by_handle[{agent.row, agent.generation}];
        ++(batch.phase == TaskPhase::Halt ? tally.halts : tally.calls);
    }
}

void fill_results(const Value& result, const detail::Batch& batch) {
    const std::size_t size = bytes_in(result.type());
    for (std::size_t i = 0; i < batch.agents.size(); ++i) {
        std::memcpy(static_cast<std::byte*>(batch.results) + i * size, result.bits().data(), size);
    }
}

// A run adds up the `dt` of its updates, so no time passes for it while it is suspended or paused.
void drive_tasks(const TaskEnd& end, const detail::Batch& batch) {
    if (batch.phase != TaskPhase::Start && batch.phase != TaskPhase::Update) return;
    for (detail::TaskCall& call : detail::open_tasks<Flicks>(batch)) {
        Flicks& elapsed = Task<Flicks>(call).data();
        if (batch.phase == TaskPhase::Update) elapsed = std::min(elapsed + to_flicks(call.dt), longest_time);
        if (elapsed >= end.after) call.result = end.result;
    }
}

void call(void* closure, const detail::Batch& batch) {
    auto& function = *static_cast<StandIns::Function*>(closure);
    count(function, batch);
    if (function.result) fill_results(*function.result, batch);
    if (function.task) drive_tasks(*function.task, batch);
}

std::optional<Type> result_type(const std::optional<Value>& result) {
    return result ? std::optional(result->type()) : std::nullopt;
}

}  // namespace

StandIns::StandIns(const Scenario& scenario) {
    for (const Step& step : scenario.steps) {
        const auto* asked = std::get_if<Expectation>(&step);
        if (asked == nullptr) continue;
        if (asked->kind == Expectation::Kind::Called || asked->kind == Expectation::Kind::Halted)
            tallies_[{scenario.agents[asked->who.entry].behavior, asked->subject.value}] =
                std::make_shared<Tallies>();
    }
}

Status StandIns::set(Population& population, const StandIn& stand_in, const std::optional<Value>& result) {
    const std::shared_ptr<Function> bound = functions_[{stand_in.behavior, stand_in.name.value}];
    if (!bound || bound->arguments != stand_in.arguments ||
        result_type(bound->result) != result_type(result) ||
        bound->task.has_value() != stand_in.task.has_value()) {
        return bind(population, stand_in, result);
    }
    bound->result = result;
    bound->task = stand_in.task;
    return {};
}

void StandIns::offer(Population& population, const StandIn& stand_in, const std::optional<Value>& result) {
    bind(population, stand_in, result);  // The present version refuses it, but the world keeps it.
}

Status StandIns::bind(Population& population, const StandIn& stand_in, const std::optional<Value>& result) {
    const Key key{stand_in.behavior, stand_in.name.value};
    functions_[key] =
        std::make_shared<Function>(Function{stand_in.arguments, result, stand_in.task, tallies_[key]});
    detail::HostFunction host{stand_in.arguments, result_type(result), functions_[key], call};
    if (stand_in.task) host.task_bytes = sizeof(Flicks);
    return runtime::bind(population, stand_in.name.value, std::move(host), Threading::ThreadSafe);
}

StandIns::Tally StandIns::tally(std::size_t behavior, const std::string& name,
                                const std::function<bool(Agent)>& counts) const {
    Tally sum;
    for (const auto& [agent, tally] : tallies_.at({behavior, name})->by_handle) {
        if (!counts({agent.first, agent.second})) continue;
        sum.calls += tally.calls;
        sum.halts += tally.halts;
    }
    return sum;
}

}  // namespace formic::scenario
