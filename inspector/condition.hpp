#pragma once

#include <memory>
#include <string>

#include "runtime/interpret/evaluator.hpp"
#include "runtime/world/simulation.hpp"

namespace formic::inspector {

/// An expression that is tested on a population's own columns, between ticks, and changes nothing. It holds
/// for as long as the world's `layout` does.
class BreakCondition {
public:
    static Result<std::unique_ptr<BreakCondition>> compile(runtime::Simulation& simulation,
                                                           const runtime::AgentTable& table,
                                                           const std::string& text);

    BreakCondition(runtime::Simulation& simulation, const runtime::AgentTable& table,
                   runtime::ProgramData program);

    /// Gives those for which it is true. They last until the next call.
    runtime::Rows select(runtime::Block& block, runtime::Rows rows);

private:
    void link();
    void find_remotes();
    void undo_faults(runtime::Block& block, std::size_t first);

    runtime::Simulation& simulation_;
    const runtime::AgentTable& table_;
    runtime::ProgramData program_;
    runtime::HeapAllocator heap_;
    runtime::TickContext context_;
    runtime::Observers no_observers_;
    std::vector<runtime::RemoteColumns> remotes_;
    std::vector<runtime::KindPopulations> kinds_;
    std::unique_ptr<runtime::LinkedProgram> linked_;
    std::unique_ptr<runtime::Evaluator> evaluator_;
    std::size_t linked_columns_ = 0;
    std::vector<runtime::Row> passed_;
};

}  // namespace formic::inspector
