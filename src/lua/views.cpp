#include "lua/views.hpp"

#include <algorithm>
#include <new>

#include "lua/agents.hpp"

namespace formic::lua {
namespace {

// As a column does, it follows a variable that a reload has renamed.
const runtime::Variable& variable_of(const runtime::AgentTable& table, std::string_view name) {
    const std::vector<runtime::Variable>& variables = table.program().variables;
    const Result<std::uint32_t> index = table.variables().find(name);
    if (index) return variables[*index];
    const auto renamed = std::ranges::find_if(variables, [&](const runtime::Variable& variable) {
        return variable.role != Role::Global && variable.is_or_was_called(name);
    });
    if (renamed == variables.end()) refuse(index.error());
    return *renamed;
}

const runtime::Variable& viewed_variable(const ViewBox& box) {
    const runtime::AgentTable* const table = box.realm->simulation().agents().table_of(box.agent);
    return table != nullptr ? variable_of(*table, box.name()) : global_of(*box.realm, box.name());
}

}  // namespace

const ViewBox* view_at(lua_State* lua, int index) {
    if (lua_type(lua, index) != LUA_TUSERDATA || raw_length(lua, index) <= sizeof(ViewBox)) return nullptr;
    const auto* const box = static_cast<const ViewBox*>(lua_touserdata(lua, index));
    const bool is_view =
        box->tag == ViewBox{}.tag && box->name_length == raw_length(lua, index) - sizeof *box;
    return is_view ? box : nullptr;
}

void push_view(lua_State* lua, Realm& realm, Agent agent, std::string_view name) {
    auto* const box = new (new_userdata(lua, sizeof(ViewBox) + name.size()))
        ViewBox{.realm = &realm, .agent = agent, .name_length = name.size()};
    name.copy(reinterpret_cast<char*>(box + 1), name.size());
    realm.set_view_metatable(lua);
}

const runtime::Variable& global_of(const Realm& realm, std::string_view name) {
    const Result<const runtime::Variable&> global = realm.simulation().globals().declaration(name);
    if (!global) refuse(global.error());
    return *global;
}

View::View(const ViewBox& box) : realm(*box.realm), variable(viewed_variable(box)), agent_(box.agent) {}

const runtime::AgentTable& View::table() const {
    return *realm.simulation().agents().table_of(agent_);
}

Collection View::contents() const {
    runtime::Simulation& simulation = realm.simulation();
    const runtime::TickContext& context = simulation.context();
    if (variable.role == Role::Global) return context.current(simulation.globals().collection(variable.name));
    const runtime::AgentTable& owner = table();
    const Visit* const visit = realm.hook_visit();
    if (visit != nullptr && visit->self != agent_)
        return context.current(
            Collection::reading(type.shape, bytes_of_other(*visit, agent_, owner, variable)));
    check_alive(owner, agent_);
    const auto index = static_cast<std::uint32_t>(&variable - owner.program().variables.data());
    return context.current(owner.variables().collection(index, agent_.row));
}

// The world must hear of a new param or global, and of a value that takes the place of `initial`.
bool View::changes_in_place() const {
    if (const Visit* const visit = realm.hook_visit()) {
        check_own_var(*visit, agent_, variable);
        return true;
    }
    if (!variable.is_column()) return false;
    check_alive(table(), agent_);
    return !variable.given || table().innermost(0, agent_.row) != runtime::no_state;
}

void View::set_by_name(const Collection& changed) const {
    const Items items = runtime::items_of(changed);
    if (variable.role != Role::Global)
        return accept(realm.population_of(agent_).set_items(agent_, variable.name, items));
    if (realm.world == nullptr)
        refuse("'{}' is a global, which the game changes between ticks", variable.name);
    accept(realm.world->set_global_items(variable.name, items));
}

}  // namespace formic::lua
