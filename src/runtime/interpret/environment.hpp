#pragma once

#include <memory>
#include <vector>

#include <formic/task.hpp>

#include "runtime/agents/agent_table.hpp"
#include "runtime/interpret/observer.hpp"
#include "runtime/interpret/script_instance.hpp"
#include "runtime/link/linked.hpp"
#include "runtime/social/kind_populations.hpp"

namespace formic::runtime {

/// A host function, and where it may run.
struct Binding {
    detail::HostFunction function;
    Threading threading = Threading::ThreadSafe;
};

/// What one population's code runs against.
struct Environment {
    const ProgramData& program;
    const LinkedProgram& linked;
    const KernelSet& kernels;
    const AgentTable& table;
    const TickContext& context;
    const WordPool& squads;
    const std::shared_ptr<Completions>& completions;
    const Observers& observers;
    Allocator& allocator;
    std::span<const RemoteColumns> remotes{};
    std::span<const KindPopulations> kinds{};  ///< In step with `ProgramData::kinds_asked`.
    std::span<const Binding> host{};
    std::span<const std::unique_ptr<ScriptInstance>> scripts{};
};

}  // namespace formic::runtime
