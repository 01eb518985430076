#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <formic/value.hpp>

#include "property/dice.hpp"
#include "property/task_log.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {

/// Plays the game for one population. Calls for different agents may come from different threads.
class CallLog {
public:
    /// Calls for rows beyond this room make more, so they must not come from several threads.
    void make_room(std::size_t rows) {
        if (rows <= calls_.size()) return;
        calls_.resize(rows);
        tasks_.resize(rows);
    }

    /// Notes the call. The answer changes from call to call, so a query that is wrongly reused shows.
    Value call(Agent caller, Symbol function, std::span<const Value> arguments, std::optional<Type> result) {
        make_room(caller.row + 1);
        std::vector<Value>& calls = calls_[caller.row];
        calls.emplace_back(function);
        calls.emplace_back(caller);
        calls.insert(calls.end(), arguments.begin(), arguments.end());
        if (side_effect) side_effect(caller);
        if (!result) return {};
        Dice dice = dice_for(caller);
        if (function == Symbol("host_hue")) return Symbol(dice.chance(0.002) ? "stranger" : dice.pick(hues));
        return result == Type::Agent && dice.chance(0.7) ? Value(caller) : dice.value(*result);
    }

    /// For a query whose argument has the type of the items. Seldom it gives too many.
    std::vector<Value> call_for_list(Agent caller, Symbol function, const Value& argument) {
        call(caller, function, {&argument, 1}, std::nullopt);
        Dice dice = dice_for(caller);
        std::vector<Value> items(dice.chance(0.002) ? longest_answer + 1 : dice.below(longest_answer + 1));
        for (Value& item : items) {
            item = argument.type() == Type::Agent && dice.chance(0.7) ? Value(caller)
                                                                      : dice.value(argument.type());
            if (dice.chance(0.3)) item = argument;
        }
        return items;
    }

    reference::Answer call(const reference::TaskCall& task) {
        call(task.agent, task.function, task.arguments, std::nullopt);
        std::vector<Value>& calls = calls_.at(task.agent.row);
        calls.insert(calls.end(), {static_cast<std::int32_t>(task.phase), task.dt});
        if (task.data != nullptr) calls.insert(calls.end(), {task.data->id, task.data->calls});
        return tasks_[task.agent.row].answer(task, dice_for(task.agent));
    }

    /// Goes back to how it was at a save. The world's `load` comes between the two.
    void begin_load(const CallLog& saved) {
        make_room(saved.rows());
        for (std::size_t row = 0; row < rows(); ++row)
            tasks_[row].begin_load(row < saved.rows() ? saved.tasks_[row] : TaskLog());
    }
    void end_load(const CallLog& saved) {
        for (TaskLog& log : tasks_) log.end_load();
        calls_ = saved.calls_;
        calls_.resize(tasks_.size());
        round_ = saved.round_;
    }

    [[nodiscard]] TaskLog& tasks_of(Agent agent) {
        make_room(agent.row + 1);
        return tasks_[agent.row];
    }
    /// By row.
    [[nodiscard]] std::span<TaskLog> tasks() { return tasks_; }

    /// The function, the caller and the arguments of each call since `clear`.
    [[nodiscard]] const std::vector<Value>& of_row(std::size_t row) const { return calls_[row]; }
    [[nodiscard]] std::size_t rows() const { return calls_.size(); }

    void clear() {
        for (std::vector<Value>& calls : calls_) calls.clear();
        ++round_;
    }

    /// Runs in each call.
    std::function<void(Agent)> side_effect;

private:
    [[nodiscard]] Dice dice_for(Agent caller) const {
        return Dice((round_ << 40U) + (calls_[caller.row].size() << 20U) + caller.row);
    }

    std::vector<TaskLog> tasks_;
    std::vector<std::vector<Value>> calls_;
    std::uint64_t round_ = 0;
};

template <class Visit>
void for_each_task_log(std::vector<CallLog>& logs, Visit visit) {
    for (CallLog& log : logs) std::ranges::for_each(log.tasks(), visit);
}

}  // namespace formic::property
