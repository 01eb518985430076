// What the methods share that only a behaviour's own functions can call.
#pragma once

#include <algorithm>
#include <span>

#include "lua/agents.hpp"

namespace formic::lua {

/// The agent at 1, which must be the one whose hook is running.
struct Self {
    explicit Self(lua_State* lua) : Self(expect_agent(lua, 1)) {}

    Realm& realm;
    const Visit& visit;
    const runtime::ProgramData& program = visit.table->program();
    const runtime::Scripting& scripting = *program.script;  // NOLINT(bugprone-unchecked-optional-access)

private:
    explicit Self(const AgentBox& box) : realm(*box.realm), visit(own_visit(box)) {}
    static const Visit& own_visit(const AgentBox& box) {
        const Visit* const visit = box.realm->hook_visit();
        if (visit == nullptr || visit->self != box.agent)
            refuse("this is only for self, in a behaviour's own functions");
        return *visit;
    }
};

inline runtime::Word* put_values(std::span<const Value> values, runtime::Word* to) {
    for (const Value& value : values) to = std::copy_n(value.bits().begin(), words_in(value.type()), to);
    return to;
}

/// Gives the place for an effect's values, or null after a fault.
inline runtime::Word* post(const Visit& visit, std::uint32_t effect, std::size_t words) {
    runtime::Evaluator& evaluator = visit.call->evaluator;
    if (evaluator.block().admits_effect(visit.row()))
        return evaluator.block().post(effect, visit.self, static_cast<std::uint32_t>(words));
    evaluator.fault(visit.row(), runtime::FaultKind::TooManyEffects, visit.call->hook.state,
                    visit.call->hook.where);
    return nullptr;
}

/// The upvalue is the function's name, since the method can outlive its version of the behaviour.
int call_host_function(lua_State* lua);
/// self:spawn(behavior, values)
int spawn_from_hook(lua_State* lua);

}  // namespace formic::lua
