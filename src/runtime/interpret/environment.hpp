#pragma once

#include <vector>

#include <formic/task.hpp>

#include "runtime/link/linked.hpp"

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
    const TickContext& context;
    const EventTypes& event_types;
    const std::vector<EventKey>& keys;                   ///< By event type.
    const std::vector<EventTypeId>& effect_event_types;  ///< By effect.
    const WordPool& squads;
    const std::shared_ptr<Completions>& completions;
    Allocator& allocator;
};

}  // namespace formic::runtime
