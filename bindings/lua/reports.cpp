// What a world tells after a tick, as lists of plain tables.
#include "parts.hpp"

namespace formic::lua {
namespace {

/// `describe` sets the fields of an item's table.
template <class Items, class Describe>
int give_records(Call& call, const Items& items, const Describe& describe) {
    return call.give_list(items, [&](const auto& item) {
        lua_createtable(call.lua, 0, 5);
        describe(item);
    });
}

int give_state(Call& call, World& world, Agent agent, StateId state) {
    const std::string& path = call.keep(world.find(agent)->path(state));
    return call.give_text(path);
}

void set_time(const Call& call, double time) {
    lua_pushnumber(call.lua, time);
    lua_setfield(call.lua, -2, "time");
}

}  // namespace

int list_emitted(Call& call) {
    return give_records(call, call.world().emitted(), [&](const Emission& emission) {
        call.set_field("agent", call.give(emission.agent));
        call.set_field("event", call.give_text(emission.event));
        lua_newtable(call.lua);
        for (const auto& [name, value] : emission.fields) {
            call.give_text(name);
            call.give(value);
            lua_rawset(call.lua, -3);
        }
        lua_setfield(call.lua, -2, "fields");
    });
}

int list_logged(Call& call) {
    return give_records(call, call.world().logged(), [&](const LogLine& line) {
        call.set_field("agent", call.give(line.agent));
        call.set_field("text", call.give_text(line.text));
        set_time(call, line.time);
    });
}

int list_faults(Call& call) {
    World& world = call.world();
    return give_records(call, world.faults(), [&](const Fault& fault) {
        call.set_field("agent", call.give(fault.agent));
        call.set_field("state", give_state(call, world, fault.agent, fault.state));
        call.set_field("text", call.give_text(fault.diagnostic.text));
        call.set_field("file", call.give_text(fault.diagnostic.file));
        call.set_field("line", call.give_count(fault.diagnostic.line));
        call.set_field("column", call.give_count(fault.diagnostic.column));
    });
}

int list_trace(Call& call) {
    World& world = call.world();
    return give_records(call, world.trace(), [&](const TraceEntry& entry) {
        call.set_field("agent", call.give(entry.agent));
        call.set_field("from", give_state(call, world, entry.agent, entry.from));
        call.set_field("to", give_state(call, world, entry.agent, entry.to));
        call.set_field("cause", call.give_text(entry.cause));
        set_time(call, entry.time);
    });
}

int list_dropped(Call& call) {
    return give_records(call, call.world().dropped(), [&](const DroppedMessage& message) {
        call.set_field("event", call.give_text(message.event));
        call.set_field("sender", call.give(message.sender));
        call.set_field("receiver", call.give(message.receiver));
        call.set_field("reason", call.give_text(message.reason));
        set_time(call, message.time);
    });
}

}  // namespace formic::lua
