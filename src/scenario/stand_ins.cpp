#include "scenario/stand_ins.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "base/time.hpp"
#include "base/types.hpp"
#include "runtime/tool_access.hpp"

namespace formic::scenario {

using detail::TaskPhase;

struct StandIns::Function {
    std::optional<Value> result;
    TaskEnd end;
    bool bound = false;
    bool counted = false;
    std::mutex tallies_mutex;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Tally> tallies;  // By row and generation.
};

namespace {

void count(StandIns::Function& function, const detail::Batch& batch) {
    if (!function.counted || (batch.phase != TaskPhase::Start && batch.phase != TaskPhase::Halt)) return;
    const std::scoped_lock lock(function.tallies_mutex);
    for (const Agent agent : batch.agents) {
        StandIns::Tally& tally = function.tallies[{agent.row, agent.generation}];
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
    if (batch.tasks != nullptr) drive_tasks(function.end, batch);
}

}  // namespace

StandIns::StandIns(const Scenario& scenario) {
    for (const Step& step : scenario.steps) {
        const auto* asked = std::get_if<Expectation>(&step);
        if (asked == nullptr) continue;
        if (asked->kind == Expectation::Kind::Called || asked->kind == Expectation::Kind::Halted)
            function(scenario.agents[asked->who.entry].behavior, asked->subject.value)->counted = true;
    }
}

const std::shared_ptr<StandIns::Function>& StandIns::function(std::size_t behavior, const std::string& name) {
    std::shared_ptr<Function>& found = functions_[{behavior, name}];
    if (!found) found = std::make_shared<Function>();
    return found;
}

Status StandIns::set(Population& population, const StandIn& stand_in, const std::optional<Value>& result) {
    const std::shared_ptr<Function>& kept = function(stand_in.behavior, stand_in.name.value);
    kept->result = result;
    kept->end = stand_in.task.value_or(TaskEnd{});
    if (std::exchange(kept->bound, true)) return {};
    detail::HostFunction host{stand_in.arguments, std::nullopt, kept, call};
    if (result) host.result = result->type();
    if (stand_in.task) host.task_bytes = sizeof(Flicks);
    return runtime::bind(population, stand_in.name.value, std::move(host), Threading::ThreadSafe);
}

StandIns::Tally StandIns::tally(std::size_t behavior, const std::string& name,
                                const std::function<bool(Agent)>& counts) const {
    Tally sum;
    for (const auto& [agent, tally] : functions_.at({behavior, name})->tallies) {
        if (!counts({agent.first, agent.second})) continue;
        sum.calls += tally.calls;
        sum.halts += tally.halts;
    }
    return sum;
}

}  // namespace formic::scenario
