#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "compiler/identity.hpp"
#include "compiler/passes.hpp"
#include "compiler/values.hpp"
#include "program/node_cells.hpp"

namespace formic::compiler {
namespace {

using runtime::TreeIndex;
using runtime::TreeNode;
using Progress = TreeKindInfo::Progress;

// A cell has a bit for each.
constexpr std::size_t most_simultaneous_children = 32;
// A bookmark has 16 bits.
constexpr std::size_t most_remembered_children = 65'535;

void append_lines(std::string& text, const model::Statements& statements) {
    for (const Text& statement : statements) text += (text.empty() ? "" : "\n") + statement.value;
}

class TreeCompiler {
public:
    TreeCompiler(StateIndex state, Unit& unit)
        : state_(state), unit_(unit), nodes_(unit.program.tree_nodes), memory_(unit.memory_of(state)) {}

    TreeIndex compile(const model::TreeNode& source, const SubtreeUse* subtree) {
        if (source.kind == TreeKind::Subtree && source.children.size() == 1) {
            const SubtreeUse use{source.arguments, subtree};
            const std::size_t body = memory_.tree.size();
            const TreeIndex compiled = compile(source.children[0], &use);
            if (source.id) name(body, source.id->value, nodes_[compiled]);
            add_finally(source, {state_, nullptr, subtree}, nodes_[compiled]);
            describe_use(source, memory_.tree[body]);
            if (const char* const problem = misplaced_setting(source))
                unit_.diagnostics.error(source.where, problem);
            return compiled;
        }
        const Site site{state_, nullptr, subtree};
        TreeNode node{
            .kind = source.kind, .label = source.value ? source.value->value : "", .where = source.where};
        append_lines(source.kind == TreeKind::WaitFor ? node.written.actions : node.label, source.actions);
        node.written.when = source.when.value_or(Text()).value;
        node.written.priority = source.priority.value_or(Text()).value;
        node.written.patience = source.patience.value_or(Text()).value;
        const std::size_t place = memory_.tree.size();
        const std::size_t lasting_place = memory_.lasting.size();
        memory_.tree.emplace_back();
        runtime::Workspace start = unit_.taken;
        for (const model::TreeNode& child : source.children) {
            const runtime::Workspace earlier = unit_.taken;
            if (children_take_turns(source)) unit_.taken = start;
            node.children.push_back(compile(child, subtree));
            unit_.take_too(earlier);
            // A child may have taken a clock for `time_in_state`, which no other can share.
            if (const auto& entered = unit_.program.states[state_].entered)
                start.clocks = std::max(start.clocks, *entered + 1);
        }
        if (is_well_formed(source)) {
            node.falls_through = source.fall_through;
            if (source.memory) node.bookmark = unit_.lasting.bookmark_of(source);
            take_cells(node);
            add_code(source, site, node);
            add_finally(source, site, node);
            remember(node, place, lasting_place);
            memory_.tree[place].code = plain_code(source, subtree);
            memory_.tree[place].has_finally = !source.finally.empty();
            if (source.id) name(place, source.id->value, node);
        }
        nodes_.push_back(std::move(node));
        return static_cast<TreeIndex>(nodes_.size() - 1);
    }

    void check_machines() {
        const runtime::State& state = unit_.program.states[state_];
        for (StateIndex child = state_ + 1; child < state.end; child = unit_.program.states[child].end) {
            if (machines_.contains(child)) continue;
            const runtime::State& idle = unit_.program.states[child];
            unit_.diagnostics.error(
                idle.where,
                fmt::format(
                    "the states inside one with a tree are run by that tree, but no node says 'machine: {}'",
                    idle.name));
        }
    }

private:
    // With `fall_through`, a `best` tries one child while another is running.
    static bool children_take_turns(const model::TreeNode& node) {
        return info_of(node.kind).children_take_turns && !(node.kind == TreeKind::Best && node.fall_through);
    }

    static const char* misplaced_setting(const model::TreeNode& node) {
        using enum TreeKind;
        if (node.fall_through && node.kind != Random && node.kind != Best)
            return "'fall_through' goes with 'best' or 'random'";
        if (node.memory && node.kind != Sequence && node.kind != Selector)
            return "'memory' goes with 'sequence' or 'selector'";
        if (node.first_decides && (node.kind != Parallel || node.needs))
            return "'needs: first' goes with a 'parallel' that has no other 'needs'";
        if ((node.priority || node.patience) && node.kind != Claim)
            return "'priority' and 'patience' go with 'claim'";
        return node.when && node.kind != WaitFor ? "'when' goes with 'wait_for'" : nullptr;
    }

    void name(std::size_t place, const std::string& id, TreeNode& node) {
        node.written.id = id;
        memory_.tree[place].id = id;
        for (MemoryField& field : memory_.lasting) {
            if (field.place == place) field.id = id;
        }
    }

    static void describe_use(const model::TreeNode& use, runtime::NodeMemory& body) {
        body.has_finally = body.has_finally || !use.finally.empty();
        for (const model::Argument& argument : use.arguments) {
            if (argument.parameter && argument.parameter->role == Role::Var)
                body.variables.push_back(argument.value.value);
        }
    }

    void add_finally(const model::TreeNode& source, Site site, TreeNode& node) {
        append_lines(node.written.finally, source.finally);
        for (runtime::Step& step : compile_statements(source.finally, site, unit_))
            node.finally.push_back(std::move(step));
    }

    // Readers report all of this in their own words; the builder does not.
    bool is_well_formed(const model::TreeNode& node) {
        const TreeKindInfo& info = info_of(node.kind);
        const std::size_t children = node.children.size();
        std::string problem;
        if (node.kind == TreeKind::Subtree) {
            problem = "this subtree was not found";
        } else if (info.needs_value() && !node.value) {
            problem = "this node lacks its value";
        } else if (children == 0 && info.needs_child()) {
            problem = "this node needs a child";
        } else if (const char* const misplaced = misplaced_setting(node)) {
            problem = misplaced;
        } else if (node.memory && children > most_remembered_children) {
            problem =
                fmt::format("with 'memory', a node can have at most {} children", most_remembered_children);
        } else if ((info.progress == Progress::ChildSet || node.fall_through) &&
                   children > most_simultaneous_children) {
            problem = fmt::format("this node can have at most {} children", most_simultaneous_children);
        } else if (node.needs && (*node.needs < 1 || *node.needs > children)) {
            problem = fmt::format("'needs' must be from 1 to the number of children, {}", children);
        } else if (info.value == TreeKindInfo::Meaning::Scores &&
                   !std::all_of(node.children.begin(), node.children.end(),
                                [](const auto& child) { return child.weight.has_value(); })) {
            problem = "each child of 'best' needs a 'score'";
        }
        if (!problem.empty()) unit_.diagnostics.error(node.where, problem);
        return problem.empty();
    }

    void take_cells(TreeNode& node) {
        const TreeKindInfo& info = info_of(node.kind);
        std::size_t runners = 0;
        for (const TreeIndex child : node.children) {
            if (!nodes_[child].cell) continue;
            node.cell = nodes_[child].cell;
            ++runners;
        }
        const bool needs_cells = runners >= info.fewest_runners || node.bookmark || node.falls_through;
        if (info.progress == Progress::None || !needs_cells) return;
        node.own_cells = info.counter.empty() && !node.falls_through ? 1 : 2;
        if (node.kind == TreeKind::Claim) node.own_cells = runtime::claim_cell::count;
        node.cell = std::exchange(unit_.taken.cells, unit_.taken.cells + node.own_cells);
    }

    void add_code(const model::TreeNode& source, Site site, TreeNode& node) {
        using enum TreeKindInfo::Meaning;
        const TreeKindInfo& info = info_of(source.kind);
        const Text text = source.value.value_or(Text());
        const auto value = [&](Type type) {
            const std::string_view key = info.setting.empty() ? info.name : info.setting;
            return compile_value(text, type, fmt::format("'{}'", key), site, unit_);
        };
        std::vector<Text> weights;
        weights.reserve(source.children.size());
        for (const model::TreeNode& child : source.children)
            weights.push_back(child.weight.value_or(Text{"1", child.where}));
        const auto excluded = node.falls_through ? std::optional(node.cell.value_or(0) + 1) : std::nullopt;
        if (source.kind == TreeKind::Parallel && !source.first_decides)
            node.needs = source.needs.value_or(node.children.size());
        if (info.holds == TreeKindInfo::Holds::Statements)
            node.code = compile_statements(source.actions, site, unit_);
        switch (info.value) {
        case None: break;
        case Condition: node.value = value(Type::Bool); break;
        case Count:
            if (source.value) node.value = value(Type::Int);
            break;
        case Timer: node.timer = {unit_.take_clock(), value(Type::Float)}; break;
        case Cooldown: node.timer = {unit_.lasting.cooldown_of(source), value(Type::Float)}; break;
        case Weights: node.value = ValueCompiler(site, unit_).choose_by_chance(weights, excluded); break;
        case Scores:
            node.value =
                ValueCompiler(site, unit_)
                    .choose_by_score(weights, source.value,
                                     std::vector(weights.size(), Incumbent{.cell = node.cell}), excluded);
            break;
        case Call: compile_task(text, site, node, unit_); break;
        case Name: node.machine = find_machine(text); break;
        case Resource: compile_claim(source, site, node, unit_); break;
        case Event: compile_wait_for(source, site, node, unit_); break;
        }
    }

    // A node is described ahead of those below it.
    void remember(const TreeNode& node, std::size_t place, std::size_t lasting_place) {
        const TreeKindInfo& info = info_of(node.kind);
        runtime::NodeMemory& memory = memory_.tree[place];
        memory = {.kind = node.kind,
                  .size = static_cast<std::uint32_t>(memory_.tree.size() - place),
                  .machine = node.machine,
                  .source = static_cast<TreeIndex>(nodes_.size())};
        if (info.progress == Progress::Task && !unit_.diagnostics.failed())
            memory.task =
                unit_.program.host[std::get<runtime::CallHost>(node.code.back().action).function].name;
        const std::uint32_t cell = node.cell.value_or(0);
        const auto children = static_cast<std::uint32_t>(node.children.size());
        const std::string text = fmt::format("{} {}", info.name, node.label);
        std::vector<MemoryField>& fields = memory.while_running;
        const auto add_lasting = [&](MemoryField field) {
            field.place = static_cast<std::uint32_t>(place);
            memory_.lasting.insert(memory_.lasting.begin() + static_cast<std::ptrdiff_t>(lasting_place),
                                   std::move(field));
        };
        if (node.own_cells > 1 && !info.counter.empty())
            fields.push_back({.name = std::string(info.counter),
                              .column = cell + 1,
                              .most = node.kind == TreeKind::Parallel ? ~0U : children});
        if (node.falls_through)
            fields.push_back({.name = "spent",
                              .column = cell + 1,
                              .most = static_cast<std::uint32_t>((std::uint64_t{1} << children) - 1)});
        if (node.bookmark)
            add_lasting({.kind = MemoryField::Kind::Bookmark,
                         .name = "bookmark",
                         .text = std::string(info.name),
                         .column = *node.bookmark});
        if (node.claim) {
            fields = {
                {.kind = MemoryField::Kind::Handle,
                 .name = "owner",
                 .text =
                     unit_.diagnostics.failed() ? "" : unit_.program.remotes[node.claim->capacity].variable,
                 .column = cell + runtime::claim_cell::owner},
                {.name = "priority", .column = cell + runtime::claim_cell::priority},
                {.kind = MemoryField::Kind::Moment, .name = "waiting since", .column = node.claim->since}};
        } else if (node.timer && info.value == TreeKindInfo::Meaning::Cooldown) {
            add_lasting(unit_.describe(MemoryField::Kind::Cooldown, "node's cooldown", text, *node.timer));
        } else if (node.timer) {
            fields.push_back(unit_.describe(MemoryField::Kind::Deadline, "timer", text, *node.timer));
        }
    }

    StateIndex find_machine(const Text& name) {
        const StateTable::Found found = unit_.states.find_inside(name.value, state_);
        if (found.state == runtime::no_state) {
            unit_.diagnostics.error(name.where, found.problem);
        } else if (unit_.program.states[found.state].parent != state_) {
            unit_.diagnostics.error(name.where, "a machine must be a child of the state that has the tree");
        } else if (!machines_.insert(found.state).second) {
            unit_.diagnostics.error(name.where, fmt::format("another node runs '{}' already", name.value));
        }
        return found.state;
    }

    StateIndex state_;
    Unit& unit_;
    std::vector<TreeNode>& nodes_;
    runtime::StateMemory& memory_;
    std::set<StateIndex> machines_;
};

}  // namespace

TreeIndex compile_tree(const model::TreeNode& root, StateIndex state, Unit& unit) {
    TreeCompiler compiler(state, unit);
    const TreeIndex tree = compiler.compile(root, nullptr);
    compiler.check_machines();
    add_paths(tree, unit);
    return tree;
}

}  // namespace formic::compiler
