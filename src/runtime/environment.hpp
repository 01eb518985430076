#pragma once

#include <vector>

#include <formic/task.hpp>

#include "runtime/linked.hpp"

namespace formic::runtime {

/// What one population's code runs against.
struct Environment {
    const ProgramData& program;
    const LinkedProgram& linked;
    const KernelSet& kernels;
    const Storage& storage;
    const std::vector<detail::HostFunction>& host;
    const std::vector<Threading>& host_threading;
    const std::vector<std::unique_ptr<ScriptInstance>>& scripts;
    const std::vector<RemoteColumn>& remotes;
    const Surroundings& surroundings;
    const Shapes& shapes;
    const std::vector<EventKey>& keys;          ///< By shape.
    const std::vector<ShapeId>& effect_shapes;  ///< By effect.
    const WordPool& squads;
    const std::shared_ptr<Completions>& completions;
    Allocator& allocator;
};

}  // namespace formic::runtime
