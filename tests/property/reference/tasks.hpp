// What the game sees of a task.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "model/behavior.hpp"

namespace formic::reference {

enum class Outcome : std::uint8_t { Running, Success, Failure };
enum class Phase : std::uint8_t { Start, Update, Halt, Suspend, Resume };

/// What the game keeps with a run.
struct TaskData {
    std::int32_t id = 0;
    std::int32_t calls = 7;  ///< Not zero, so that data which is only cleared shows.
};

struct Answer {
    Outcome outcome = Outcome::Running;
    std::optional<Value> value;  ///< It counts only with a success.
};

struct TaskRun {
    const model::HostFunction* function = nullptr;
    Answer answer;
    TaskData data;
};

using Token = std::function<void(const Answer&)>;

struct TaskCall {
    Phase phase = Phase::Start;
    Agent agent;
    Symbol function;
    std::span<const Value> arguments;
    float dt = 0;
    TaskData* data = nullptr;  ///< Null for a task that keeps none.
    Token token;
};

}  // namespace formic::reference
