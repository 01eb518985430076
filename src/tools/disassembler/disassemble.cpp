#include "tools/disassembler/disassemble.hpp"

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/tree_kinds.hpp"
#include "base/types.hpp"
#include "program/program_data.hpp"
#include "tools/disassembler/code_listing.hpp"
#include "tools/disassembler/listing.hpp"

namespace formic::disassembler {
namespace {

using runtime::StateIndex;

template <class Enum>
std::string_view word_for(Enum value, std::initializer_list<std::string_view> words) {
    return words.begin()[static_cast<std::size_t>(value)];
}

std::string numbered(std::string_view prefix, const std::optional<std::uint32_t>& number) {
    return number ? fmt::format("{}{}", prefix, *number) : "";
}

class ProgramListing {
public:
    explicit ProgramListing(const runtime::ProgramData& program) : program_(program), listing_(program) {}

    std::string write() && {
        write_heading();
        for (const runtime::Variable& variable : program_.variables) write_variable(variable);
        for (StateIndex state = runtime::root_state; state < program_.states_end(); ++state)
            write_state(state);
        write_groups();
        return std::move(listing_).take();
    }

private:
    void write_heading() {
        const runtime::Workspace& workspace = program_.workspace;
        listing_.line(0, "behavior " + spell_name(program_.name));
        listing_.line(1, fmt::format("regions {}, clocks {}, cells {}, cooldowns {}, memories {}, locals {}",
                                     workspace.regions, workspace.clocks, workspace.cells, program_.cooldowns,
                                     program_.memories, program_.local_words));
    }

    void write_variable(const runtime::Variable& variable) {
        std::vector<std::string> words;
        for (std::uint32_t word = 0; word < words_in(variable.type()); ++word)
            words.push_back(listing_.constant(variable.initial.bits()[word], variable.type() == Type::Int));
        listing_.line(
            1, fmt::format("{} {}: {} = {}",
                           variable.holders
                               ? "resource"
                               : word_for(variable.role, {"param", "input", "var", "global", "hidden"}),
                           spell_name(variable.name), name_of(variable.type()), fmt::join(words, ", ")));
    }

    [[nodiscard]] std::string states(const std::vector<StateIndex>& indexes) const {
        std::string text;
        for (const StateIndex index : indexes) text += " " + listing_.state(index);
        return text;
    }

    [[nodiscard]] std::string events(const std::vector<std::uint32_t>& indexes) const {
        std::string text;
        for (const std::uint32_t index : indexes) text += " " + spell_name(program_.events[index].name);
        return text;
    }

    void write_state(StateIndex index) {
        const runtime::State& state = program_.states[index];
        std::string text = "state " + listing_.state(index);
        if (state.parent != runtime::no_state) text += " in " + listing_.state(state.parent);
        text += fmt::format(", region{}", state.region);
        if (state.parallel) text += ", parallel";
        if (!state.interruptible) text += ", uninterruptible";
        text += word_for(state.ending, {"", ", final", ", final failure"});
        text += word_for(state.history, {"", ", shallow history", ", deep history"});
        text += word_for(state.restores, {"", ", restores shallow", ", restores deep"});
        if (!state.initial.empty()) text += ", initial" + states(state.initial);
        text += numbered(", entered clock", state.entered) + numbered(", stack cell", state.stack);
        text += numbered(", previous cell", state.previous) + numbered(", memory", state.memory);
        listing_.line(0, text);
        if (!state.deferred.empty()) listing_.line(1, "defer" + events(state.deferred));
        list_code(listing_, 1, "initial", state.initial_actions);
        list_code(listing_, 1, "enter", state.enter);
        list_code(listing_, 1, "update", state.update);
        list_code(listing_, 1, "exit", state.exit);
        list_code(listing_, 1, "suspend", state.suspend);
        list_code(listing_, 1, "resume", state.resume);
        for (const std::uint32_t number : state.transitions) write_transition(program_.transitions[number]);
        if (!state.tree) return;
        listing_.line(1, "tree");
        write_node(program_.tree_nodes[*state.tree], 2);
    }

    void write_timer(std::size_t depth, std::string_view column, const std::optional<runtime::Timer>& timer) {
        if (timer) list_code(listing_, depth, numbered(column, timer->deadline), timer->seconds);
    }

    void write_transition(const runtime::Transition& transition) {
        std::string text = "transition ";
        text += word_for(transition.trigger, {"when", "after", "every", "on", "immediate"});
        text += events(transition.events);
        if (transition.on_done) text += " @done";
        if (transition.on_failed) text += " @failed";
        if (transition.force) text += ", force";
        if (transition.requested) text += ", requested";
        if (transition.passes_on) text += ", continue";
        listing_.line(1, text);
        if (transition.listening)
            list_code(listing_, 2, "listening", runtime::Computed{{}, *transition.listening});
        write_timer(2, "clock", transition.timer);
        write_timer(2, "cooldown", transition.cooldown);
        if (transition.guard) list_code(listing_, 2, "guard", *transition.guard);
        if (transition.choice) list_code(listing_, 2, "choice", *transition.choice);
        for (const runtime::Route& route : transition.routes) write_route(route);
        list_code(listing_, 2, "do", transition.actions);
    }

    void write_route(const runtime::Route& route) {
        std::string text(word_for(route.kind, {"stay", "to", "push", "pop", "back"}));
        text += states(route.targets);
        if (route.kind != runtime::Route::Kind::Stay) text += ", domain " + listing_.state(route.domain);
        if (route.keeps_stack) text += ", keeps stack";
        if (route.recursive) text += ", recursive";
        listing_.line(2, text);
    }

    void write_node(const runtime::TreeNode& node, std::size_t depth) {
        const TreeKindInfo& info = info_of(node.kind);
        std::string text(info.name);
        if (node.machine != runtime::no_state) text += " " + listing_.state(node.machine);
        if (node.claim) {
            const runtime::Remote& resource = program_.remotes[node.claim->capacity];
            text += fmt::format(" {}.{}, since clock{}", spell_name(resource.behavior),
                                spell_name(resource.variable), node.claim->since);
        }
        if (node.listener) text += events(program_.transitions[*node.listener].events);
        if (node.kind == TreeKind::Parallel)
            text += node.needs > 0 ? numbered(", needs ", node.needs) : ", needs first";
        if (node.falls_through) text += ", falls through";
        text += numbered(", bookmark memory", node.bookmark);
        text += numbered(node.own_cells > 0 ? ", owns cell" : ", follows cell", node.cell);
        for (std::uint32_t more = 1; more < node.own_cells; ++more)
            text += numbered(" cell", *node.cell + more);
        listing_.line(depth, text);
        if (node.value) list_code(listing_, depth + 1, "value", *node.value);
        if (!node.claim) {
            write_timer(depth + 1, info.value == TreeKindInfo::Meaning::Cooldown ? "cooldown" : "clock",
                        node.timer);
        } else if (node.timer) {
            list_code(listing_, depth + 1, "patience", node.timer->seconds);
        }
        list_code(listing_, depth + 1, "code", node.code);
        if (node.claim) list_code(listing_, depth + 1, "priority", node.claim->priority);
        list_code(listing_, depth + 1, "on success", node.assignment);
        list_code(listing_, depth + 1, "finally", node.finally);
        for (const runtime::TreeIndex child : node.children)
            write_node(program_.tree_nodes[child], depth + 1);
    }

    void write_groups() {
        std::vector<std::vector<StateIndex>> members(program_.state_groups.size());
        for (StateIndex state = runtime::root_state; state < program_.states_end(); ++state)
            members[program_.states[state].state_group].push_back(state);
        listing_.line(0, "groups");
        std::vector<std::size_t> ends;  // Of the groups around this one.
        for (std::size_t group = runtime::root_state_group; group < members.size(); ++group) {
            while (!ends.empty() && ends.back() <= group) ends.pop_back();
            ends.push_back(program_.state_groups[group].end);
            listing_.line(ends.size(), "group" + states(members[group]));
        }
    }

    const runtime::ProgramData& program_;
    Listing listing_;
};

}  // namespace

std::string disassemble(const Program& program) {
    return ProgramListing(runtime::ProgramData::of(program)).write();
}

}  // namespace formic::disassembler
