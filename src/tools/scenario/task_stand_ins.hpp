// What the stand-in for a task does with its runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <formic/host_function.hpp>
#include <formic/world.hpp>

#include "tools/scenario/scenario.hpp"

namespace formic::scenario {

class Scenery;

struct StandInTask {
    const TaskEnd& end;
    std::optional<Value> value;  ///< What it returns.
    std::span<const Type> arguments;
    bool keeps_arguments;
    const World& world;
    const Scenery* scenery;  ///< Null if the task only takes a fixed time.
};

/// A run keeps its time, and then its arguments. So it is saved and rolled back with the world.
std::uint32_t bytes_of_run(std::size_t kept_arguments);
void drive_tasks(const StandInTask& task, const detail::Batch& batch);

/// What the agent at `index` of the batch has passed.
Value argument_of(const detail::Batch& batch, std::span<const Type> types, std::size_t argument,
                  std::size_t index);

}  // namespace formic::scenario
