// Stores a `MemoryDescription`, and reads it from each version of saves and recordings.
// Version 1 had a list or a flag for each kind of field, and a node's fields followed from its kind.
#include "save/saved_world.hpp"

#include <algorithm>
#include <array>

namespace formic::runtime {
namespace {

struct TimerOfVersion1 {
    MemoryField field;
    std::uint8_t kind = 0;

    void fields(auto& io) { io(kind, field.text, field.targets, field.actions, field.length); }
    [[nodiscard]] MemoryField as(MemoryField::Kind field_kind) const {
        constexpr std::array names{"after", "every", "cooldown", "node's cooldown"};
        MemoryField named = field;
        named.kind = field_kind;
        named.name = kind < names.size() ? names[kind] : "";
        return named;
    }
};

struct NodeOfVersion1 {
    NodeMemory node;
    Flicks length = 0;

    void fields(auto& io) { io(node.kind, node.size, node.task, node.machine, length); }
};

struct StateOfVersion1 {
    StateMemory state;
    bool has_entry_time = false;
    std::vector<TimerOfVersion1> timers;
    std::vector<TimerOfVersion1> cooldowns;
    std::vector<NodeOfVersion1> tree;

    void fields(auto& io) {
        io(state.name, state.parent, state.has_regions, state.interruptible, has_entry_time,
           state.has_previous, state.has_stack, state.has_history, timers, cooldowns, tree);
    }
};

// The cooldowns of nodes were listed in the order of those.
void find_nodes_of_cooldowns(StateMemory& state) {
    auto next = state.lasting.begin();
    for (std::uint32_t place = 0; place < state.tree.size(); ++place) {
        if (state.tree[place].kind != TreeKind::Cooldown) continue;
        next = std::ranges::find(next, state.lasting.end(), "node's cooldown", &MemoryField::name);
        if (next != state.lasting.end()) (next++)->place = place;
    }
}

MemoryDescription read_description_of_version_1(ByteReader& reader) {
    using Kind = MemoryField::Kind;
    MemoryDescription description;
    std::vector<StateOfVersion1> states;
    reader(description.name, description.variables, states);
    for (auto& [state, has_entry_time, timers, cooldowns, tree] : states) {
        if (has_entry_time) state.while_active.push_back({Kind::Moment, "entered"});
        for (const TimerOfVersion1& timer : timers) state.while_active.push_back(timer.as(Kind::Deadline));
        for (const TimerOfVersion1& timer : cooldowns) state.lasting.push_back(timer.as(Kind::Cooldown));
        for (auto& [node, length] : tree) {
            if (node.kind == TreeKind::Parallel) node.while_running.push_back({Kind::Number, "successes"});
            if (node.kind == TreeKind::RoundRobin) node.while_running.push_back({Kind::Number, "turn"});
            if (node.kind == TreeKind::Wait || node.kind == TreeKind::Timeout)
                node.while_running.push_back({.kind = Kind::Deadline, .name = "timer", .length = length});
            state.tree.push_back(std::move(node));
        }
        find_nodes_of_cooldowns(state);
        description.states.push_back(std::move(state));
    }
    return description;
}

}  // namespace

void transfer(ByteWriter& writer, const MemoryDescription& description) {
    writer(description);
}

void transfer(ByteReader& reader, MemoryDescription& description) {
    if (reader.version() == 1) {
        description = read_description_of_version_1(reader);
    } else {
        reader(description);
    }
    description.index_fields();
}

}  // namespace formic::runtime
