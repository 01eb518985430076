#include "property/task_log.hpp"

#include <utility>

namespace formic::property {

using reference::Answer;
using reference::Outcome;
using reference::Phase;

namespace {

// It is given whether or not the behaviour declares one. Seldom it is missing, or of the wrong type.
std::optional<Value> result_of(Symbol task, Dice dice) {
    if (dice.chance(0.04)) return dice.chance(0.5) ? std::nullopt : std::optional(Value(true));
    return task == Symbol("task_greet") || dice.chance(0.2) ? Value(dice.integer()) : Value(dice.number());
}

}  // namespace

Answer TaskLog::answer(const reference::TaskCall& call, Dice dice) {
    const auto any_end = [&] {
        const Outcome outcome = dice.chance(0.7) ? Outcome::Success : Outcome::Failure;
        return Answer{outcome, result_of(call.function, dice)};
    };
    if (call.data != nullptr) {
        if (call.phase == Phase::Start) call.data->id = ++starts_;
        ++call.data->calls;
    }
    const std::int32_t id = call.data != nullptr ? call.data->id : 0;
    const auto run = call.phase == Phase::Start ? open_.insert(id) : open_.find(id);
    if (run == open_.end()) {
        ++stray_calls_;
        return {};
    }

    if (id != 0 && dice.chance(0.15)) {
        Promise& promise = promises_.emplace_back(Promise{id, call.token, any_end(), dice.below(4)});
        if (promise.ticks_left == 0 && dice.chance(0.5)) std::exchange(promise.token, {})(promise.answer);
    }
    // The other phases get an answer too, which must not count.
    const Answer given = dice.chance(0.15) ? any_end() : Answer{};
    const bool ends = given.outcome != Outcome::Running && call.phase <= Phase::Update;
    if (ends || call.phase == Phase::Halt) open_.erase(run);
    return given;
}

void TaskLog::begin_load(const TaskLog& saved) {
    saved_runs_ = saved.open_;
    saved_promises_ = saved.promises_;
    starts_ = saved.starts_;
}

void TaskLog::load(const reference::TaskCall& call) {
    end_load();
    const std::int32_t id = call.data != nullptr ? call.data->id : 0;
    if (!saved_runs_.extract(id)) ++stray_calls_;
    open_.insert(id);
    for (Promise& promise : promises_) {
        if (promise.run == id && promise.token) promise.token = call.token;
    }
}

void TaskLog::end_load() {
    if (!saved_promises_) return;
    stray_calls_ += open_runs();
    open_.clear();
    promises_ = *std::exchange(saved_promises_, std::nullopt);
}

std::size_t TaskLog::open_runs() const {
    std::multiset<std::int32_t> runs = open_;
    for (const Promise& promise : promises_) {
        if (!promise.token) runs.erase(promise.run);
    }
    return runs.size();
}

void TaskLog::use_tokens() {
    for (Promise& promise : std::exchange(promises_, {})) {
        if (promise.ticks_left-- > 0) {
            promises_.push_back(std::move(promise));
            continue;
        }
        if (promise.token) promise.token(promise.answer);
        open_.erase(promise.run);
    }
}

}  // namespace formic::property
