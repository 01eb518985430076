#include "tools/scenario/task_stand_ins.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "tools/scenario/numbers.hpp"
#include "tools/scenario/scenery.hpp"

namespace formic::scenario {
namespace {

using detail::TaskPhase;
using detail::TaskResult;

/// One call for one agent. The scenario has been checked against the behaviours, but an edit while it runs
/// can take away what it names: that faults the agent.
class TaskTurn {
public:
    TaskTurn(const StandInTask& task, const detail::Batch& batch, std::size_t index)
        : task_(task), batch_(batch), index_(index), call_(batch.tasks[index]) {}

    // A run adds up the `dt` of its updates, so no time passes for it while it is suspended or paused.
    void take() {
        const bool starts = batch_.phase == TaskPhase::Start;
        for (std::size_t i = 0; starts && task_.keeps_arguments && i < task_.arguments.size(); ++i)
            keep(i, argument_of(batch_, task_.arguments, i, index_));
        Flicks& elapsed = Task<Flicks>(call_).data();
        elapsed = starts ? 0 : std::min(elapsed + to_flicks(call_.dt), longest_time);
        if (task_.end.movement) {
            move(*task_.end.movement, starts ? 0 : call_.dt);
        } else if (elapsed >= length()) {
            end();
        }
    }

    /// Its agent may have been streamed in, with those that its arguments name.
    void relocate() const {
        for (std::size_t i = 0; task_.keeps_arguments && i < task_.arguments.size(); ++i) {
            if (const std::optional<Agent> saved = argument(i).as<Agent>())
                keep(i, task_.world.relocated(*saved));
        }
    }

private:
    void end() const {
        call_.result = task_.end.result;
        if (task_.value && call_.result == TaskResult::Success) Task<>(call_).succeed(*task_.value);
    }

    Flicks length() {
        const auto& times = task_.end.times;
        if (times.empty()) return to_flicks(amount(task_.end.after));
        const Value name = argument(0);
        for (const auto& [symbol, time] : times) {
            if (name == Value(symbol)) return time;
        }
        fault(fmt::format("the stand-in has no time for '{}'", task_.scenery->text_of(name)));
        return longest_time;
    }

    void move(const Movement& movement, float seconds) {
        const Agent agent = call_.run.agent;
        const std::optional<Value> from = task_.scenery->own_position(agent);
        const std::optional<Value> goal = task_.scenery->place_of(argument(0));
        if (!from) return fault("the stand-in moves an agent that has no position");
        if (!goal) {
            call_.result = TaskResult::Failure;
            return;
        }
        if (goal->type() != from->type())
            return fault(fmt::format("the stand-in's goal is at a {}, but the agent's position is a {}",
                                     name_of(goal->type()), name_of(from->type())));
        const Stride step = stride(*from, *goal, static_cast<float>(amount(movement.speed)) * seconds,
                                   static_cast<float>(amount(movement.reach)));
        runtime::AgentTable& table = task_.scenery->table_of(agent);
        table.variables().set(table.program().position.value_or(0), agent.row, step.position);
        if (step.direction && !movement.facing.empty()) face(table, movement.facing, *step.direction);
        if (step.has_arrived) end();
    }

    void face(runtime::AgentTable& table, const std::string& name, const Value& direction) {
        const Result<std::uint32_t> index = table.variables().find(name);
        const runtime::Variable* const variable = index ? &table.program().variables[*index] : nullptr;
        if (variable == nullptr || variable->type() != direction.type() || variable->role == Role::Param)
            return fault(fmt::format("the stand-in needs an input or a var '{}' that is a {}", name,
                                     name_of(direction.type())));
        table.variables().set(*index, call_.run.agent.row, direction);
    }

    double amount(const Amount& given) {
        if (const auto* number = std::get_if<double>(&given)) return *number;
        if (const auto* passed = std::get_if<ArgumentIndex>(&given))
            return part_of(argument(passed->index), 0);
        const auto& name = std::get<std::string>(given);
        const runtime::Variables& variables = task_.scenery->table_of(call_.run.agent).variables();
        if (const Result<std::uint32_t> index = variables.find(name)) {
            const Value value = variables.get(*index, call_.run.agent.row);
            if (value.type() == Type::Float || value.type() == Type::Int) return part_of(value, 0);
        }
        fault(fmt::format("the stand-in needs a number called '{}'", name));
        return 0;
    }

    [[nodiscard]] std::byte* kept(std::size_t argument) const {
        return static_cast<std::byte*>(call_.data) + bytes_of_run(argument);
    }
    void keep(std::size_t index, const Value& value) const {
        std::memcpy(kept(index), value.bits().data(), sizeof(Value::Bits));
    }
    [[nodiscard]] Value argument(std::size_t index) const {
        Value::Bits bits{};
        std::memcpy(bits.data(), kept(index), sizeof(bits));
        return {task_.arguments[index], bits};
    }
    void fault(std::string text) const { batch_.fail(index_, {std::move(text)}); }

    const StandInTask& task_;
    const detail::Batch& batch_;
    std::size_t index_;
    detail::TaskCall& call_;
};

}  // namespace

std::uint32_t bytes_of_run(std::size_t kept_arguments) {
    return static_cast<std::uint32_t>(sizeof(Flicks) + kept_arguments * sizeof(Value::Bits));
}

void drive_tasks(const StandInTask& task, const detail::Batch& batch) {
    for (std::size_t i = 0; i < batch.agents.size(); ++i) {
        TaskTurn turn(task, batch, i);
        if (batch.phase == TaskPhase::Start || batch.phase == TaskPhase::Update) turn.take();
        if (batch.phase == TaskPhase::Load) turn.relocate();
    }
}

Value argument_of(const detail::Batch& batch, std::span<const Type> types, std::size_t argument,
                  std::size_t index) {
    const auto* const column = static_cast<const std::byte*>(batch.arguments[argument]);
    return value_at(column + index * bytes_in(types[argument]), types[argument]);
}

}  // namespace formic::scenario
