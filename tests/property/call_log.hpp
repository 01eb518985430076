#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <formic/value.hpp>

#include "property/dice.hpp"
#include "property/task_log.hpp"

namespace formic::property {

/// Plays the game for one population. Calls for different agents may come from different threads.
class CallLog {
public:
    /// Calls for rows beyond this room are not noted.
    void make_room(std::size_t rows) {
        calls_.resize(rows);
        tasks_.resize(rows);
    }

    /// Notes the call. The answer changes from call to call, so a query that is wrongly reused shows.
    Value call(Agent caller, Symbol function, std::span<const Value> arguments, std::optional<Type> result) {
        if (caller.row >= calls_.size()) return {result.value_or(Type::Float), {}};
        std::vector<Value>& calls = calls_[caller.row];
        calls.emplace_back(function);
        calls.emplace_back(caller);
        calls.insert(calls.end(), arguments.begin(), arguments.end());
        if (!result) return {};
        Dice dice = dice_for(caller);
        return result == Type::Agent && dice.chance(0.7) ? Value(caller) : dice.value(*result);
    }

    reference::Outcome call(const reference::TaskCall& task) {
        call(task.agent, task.function, task.arguments, std::nullopt);
        std::vector<Value>& calls = calls_.at(task.agent.row);
        calls.insert(calls.end(), {static_cast<std::int32_t>(task.phase), task.dt});
        if (task.data != nullptr) calls.insert(calls.end(), {task.data->id, task.data->calls});
        return tasks_[task.agent.row].answer(task, dice_for(task.agent));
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

private:
    [[nodiscard]] Dice dice_for(Agent caller) const {
        return Dice((round_ << 40U) + (calls_[caller.row].size() << 20U) + caller.row);
    }

    std::vector<TaskLog> tasks_;
    std::vector<std::vector<Value>> calls_;
    std::uint64_t round_ = 0;
};

}  // namespace formic::property
