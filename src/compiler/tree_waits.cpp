// The nodes that wait for something from outside their tree: `claim` and `wait_for`.
#include <limits>

#include "compiler/passes.hpp"
#include "compiler/values.hpp"
#include "program/node_cells.hpp"

namespace formic::compiler {
namespace {

using runtime::CellValue;

/// The code that `write(expressions, emitter)` emits.
template <class Write>
runtime::Code emit_code(Site site, Unit& unit, const Write& write) {
    StepEmitter emitter;
    Locals locals;
    ExpressionCompiler expressions(unit, site, emitter, locals);
    write(expressions, emitter);
    return emitter.finish(unit.nodes, unit.program);
}

NodeId have_values(std::span<const CellValue> cells, Unit& unit) {
    const NodeId last =
        unit.compute(Op::IntEqual, unit.cell(cells.back().cell), unit.constant(cells.back().value));
    return cells.size() == 1 ? last
                             : unit.compute(Op::And, last, have_values(cells.first(cells.size() - 1), unit));
}

void add_paths_below(runtime::TreeNode& node, std::vector<CellValue>& path, Unit& unit) {
    if (!node.cell) return;
    if (node.claim || node.listener) node.path = path;
    if (node.listener) {
        path.push_back({*node.cell, runtime::wait_for_phase::waiting});
        unit.program.transitions[*node.listener].listening = have_values(path, unit);
        path.pop_back();
    }
    const std::size_t outer = path.size();
    for (std::uint32_t number = 1; const runtime::TreeIndex child : node.children) {
        if (node.numbers_child()) path.push_back({*node.cell, number});
        if (node.claim) path.push_back({*node.cell, runtime::claim_phase::holding});
        add_paths_below(unit.program.tree_nodes[child], path, unit);
        path.resize(outer);
        ++number;
    }
}

}  // namespace

void compile_claim(const model::TreeNode& source, Site site, runtime::TreeNode& node, Unit& unit) {
    const std::uint32_t cells = node.cell.value_or(0);
    const Text named = source.value.value_or(Text());
    runtime::Claim claim{.since = unit.take_clock()};
    node.code = emit_code(site, unit, [&](ExpressionCompiler& expressions, StepEmitter& emitter) {
        const auto resource = expressions.find_resource(named);
        if (!resource) return;
        claim.capacity = expressions.read_resource(*resource, runtime::Remote::OfResource::Capacity);
        for (const Text& earlier : resource->declared->renamed_from)
            claim.earlier_names.push_back(earlier.value);
        for (std::uint32_t word = 0; word < words_in(Type::Agent); ++word)
            emitter.store_in_cell(cells + runtime::claim_cell::owner + word, resource->owner.words[word]);
    });
    claim.priority = emit_code(site, unit, [&](ExpressionCompiler& expressions, StepEmitter& emitter) {
        if (!source.priority) return;
        const Checked given = expressions.evaluate_text(*source.priority, {Type::Float}, "'priority'");
        if (!given) return;
        Calculator& calculator = expressions.calculator();
        const Operand lowest = calculator.constant(-std::numeric_limits<float>::infinity());
        emitter.store_in_cell(cells + runtime::claim_cell::priority,
                              calculator.select(calculator.equal(*given, *given), *given, lowest).words[0]);
    });
    if (source.patience)
        node.timer = {claim.since, compile_value(*source.patience, Type::Float, "'patience'", site, unit)};
    node.claim = std::move(claim);
}

// It is forced, so that no state further in hides the event, and passes the event on.
void compile_wait_for(const model::TreeNode& source, Site site, runtime::TreeNode& node, Unit& unit) {
    const Text event = source.value.value_or(Text());
    runtime::Transition listener{.source = site.state,
                                 .trigger = runtime::Transition::Trigger::Event,
                                 .events = match_events({&event, 1}, "wait_for", unit),
                                 .force = true,
                                 .passes_on = true,
                                 .routes = {{}},
                                 .cause = "wait_for " + event.value,
                                 .where = source.where};
    site.events = &listener.events;
    if (source.when) listener.guard = compile_value(*source.when, Type::Bool, "'when'", site, unit);
    if (source.when && !unit.diagnostics.failed())
        listener.narrated_guard = narrate_guard(*source.when, site, unit);
    listener.actions = compile_statements(source.actions, site, unit);
    listener.actions.push_back(
        unit.set_cell(node.cell.value_or(0), unit.constant(runtime::wait_for_phase::heard)));
    const auto index = static_cast<std::uint32_t>(unit.program.transitions.size());
    node.listener = index;
    unit.program.states[site.state].transitions.push_back(index);
    unit.program.transitions.push_back(std::move(listener));
}

void add_paths(runtime::TreeIndex root, Unit& unit) {
    std::vector<CellValue> path;
    add_paths_below(unit.program.tree_nodes[root], path, unit);
}

}  // namespace formic::compiler
