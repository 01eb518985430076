// Floats that add up `dt` for all of an agent's life.
#include <map>
#include <set>
#include <variant>

#include <fmt/core.h>

#include "tools/analysis/code_walk.hpp"
#include "tools/analysis/passes.hpp"

namespace formic::analysis {
namespace {

bool adds_dt(const ProgramData& program, const runtime::Store& store) {
    const Node& sum = program.nodes[store.value];
    const auto is_it_and_dt = [&](std::size_t side) {
        return sum.operands[side] == store.place && program.nodes[sum.operands[1 - side]].op == Op::Dt;
    };
    return sum.op == Op::Add && (is_it_and_dt(0) || is_it_and_dt(1));
}

}  // namespace

void check_clocks(Subject& subject) {
    const ProgramData& program = subject.program;
    std::map<runtime::NodeId, std::size_t> stores;  // How many, by place.
    for_each_code(program, root_state, [&](const runtime::Code& code) {
        for_each_step(code, [&](const runtime::Step& step) {
            const auto* const assign = std::get_if<runtime::Assign>(&step.action);
            if (assign == nullptr) return;
            for (const runtime::Store& store : assign->stores) ++stores[store.place];
        });
    });
    std::set<std::uint32_t> clocks;
    for (const runtime::Step& step : program.states[root_state].update) {
        const auto* const assign = std::get_if<runtime::Assign>(&step.action);
        if (assign == nullptr) continue;
        for (const runtime::Store& store : assign->stores) {
            const Node& place = program.nodes[store.place];
            if (place.op == Op::Variable && stores[store.place] == 1 && adds_dt(program, store))
                clocks.insert(place.index);
        }
    }
    for (std::uint32_t index = 0; index < program.variables.size(); ++index) {
        const runtime::Variable& variable = program.variables[index];
        if (variable.type() != Type::Float) continue;
        if (!clocks.contains(index)) {
            subject.clear(FindingKind::Drift, variable.where);
            continue;
        }
        subject.notes.push_back(
            {FindingKind::Drift, variable.where,
             fmt::format("'{}' adds up 'dt' and is never reset, so it is minutes wrong after a day; keep a "
                         "moment, and read it with 'since'",
                         variable.name)});
    }
}

}  // namespace formic::analysis
