// What an agent can ask for. From a hook, effects take the same way as those of statements.
#include <algorithm>
#include <limits>

#include "base/diagnostics.hpp"
#include "lua/numbers.hpp"
#include "lua/sandbox.hpp"
#include "lua/self.hpp"
#include "lua/task_tokens.hpp"
#include "lua/user_values.hpp"

namespace formic::lua {
namespace {

using runtime::no_state;
using runtime::ProgramData;
using runtime::StateIndex;
using runtime::Word;
using FieldValues = std::array<Value, runtime::max_event_fields>;

constexpr std::size_t longest_log_line = 1'000;

// A sibling comes first, as in a file. A name that is not unique means the nearest state that has it.
StateIndex find_target(const ProgramData& program, std::string_view name, StateIndex from) {
    const auto child_of = [&](StateIndex parent) {
        for (StateIndex child = parent + 1; child < program.states[parent].end;
             child = program.states[child].end) {
            if (program.states[child].name == name) return child;
        }
        return no_state;
    };
    const StateIndex parent = program.states[from].parent;
    StateIndex found = child_of(parent);
    if (found == no_state) found = child_of(from);
    for (StateIndex outer = parent; outer != no_state && found == no_state;
         outer = program.states[outer].parent)
        found = child_of(outer);
    return found != no_state ? found : accept(program.find_state(name));
}

std::size_t words_of(const runtime::Event& event) {
    std::size_t words = 0;
    for (const runtime::Field& field : event.fields) words += words_in(field.initial.type());
    return words;
}

/// Null after a fault.
Word* raise_event(const Self& self, const runtime::Event& event, Symbol label = {}) {
    runtime::Evaluator& evaluator = self.visit.call->evaluator;
    const runtime::Hook& hook = self.visit.call->hook;
    const runtime::EventTypeId event_type = self.realm.simulation().add_event_type(event.name, event.fields);
    Word* const payload = evaluator.mailroom().raise(
        self.visit.row(), {.event_type = event_type, .sender = self.visit.self, .label = label});
    if (payload == nullptr)
        evaluator.fault(self.visit.row(), runtime::FaultKind::TooManyRaised, hook.state, hook.where);
    return payload;
}

// A function that asks in every tick must not fill the queue of an uninterruptible state.
bool is_waiting(const Self& self, const runtime::Event& event, Symbol asker) {
    const runtime::AgentTable& table = *self.visit.table;
    bool found = false;
    table.for_each_kept_event(
        self.visit.self.row, [&](const runtime::QueuedEvent& kept, const Word* /*payload*/) {
            found = found || (kept.label == asker && table.event_types()[kept.event_type].name == event.name);
        });
    return found;
}

int request(const Self& self, std::uint32_t index) {
    const runtime::Event& event = self.program.events[index];
    Symbol asker;
    asker.id = self.visit.call->hook.state;
    if (!is_waiting(self, event, asker)) raise_event(self, event, asker);
    return 0;
}

// Where that is plain already, the fault can have the script's own line.
bool has_nothing_to_pop(const Self& self) {
    const runtime::Evaluator& evaluator = self.visit.call->evaluator;
    StateIndex state = self.visit.call->hook.state;
    if (!self.program.is_leaf(state) || self.visit.call->evaluator.mailroom().has_waiting(self.visit.row()))
        return false;
    for (; state != no_state; state = self.program.states[state].parent) {
        const auto cell = self.program.states[state].stack;
        if (cell && evaluator.column<Word>(evaluator.slots().cells + *cell)[self.visit.row()] != 0)
            return false;
    }
    return true;
}

StateIndex target_at(lua_State* lua, const Self& self) {
    return find_target(self.program, expect_text(lua, 2, "the name of a state"), self.visit.call->hook.state);
}

int request_transition(lua_State* lua) {
    const Self self(lua);
    const StateIndex target = target_at(lua, self);
    const auto event = self.scripting.requests[target].to;
    if (!event) refuse("only its tree can enter the machine '{}'", self.program.path(target));
    return request(self, *event);
}

int request_push(lua_State* lua) {
    const Self self(lua);
    const StateIndex target = target_at(lua, self);
    const auto event = self.scripting.requests[target].push;
    if (!event)
        refuse("'{}' cannot be pushed, as it does not take turns with its siblings",
               self.program.path(target));
    return request(self, *event);
}

int request_pop(lua_State* lua) {
    const Self self(lua);
    const auto event = self.scripting.requests[self.visit.call->hook.state].pop;
    if (!event || has_nothing_to_pop(self)) refuse("'pop' with nothing pushed");
    return request(self, *event);
}

std::optional<std::uint32_t> declared_event(const ProgramData& program, std::string_view name) {
    const auto found = program.event_indexes.find(name);
    if (found == program.event_indexes.end() ||
        (program.script && found->second >= program.script->declared_events))
        return std::nullopt;
    return found->second;
}

std::uint32_t expect_event(const ProgramData& program, std::string_view name) {
    if (const auto event = declared_event(program, name)) return *event;
    NearestName nearest(name);
    for (const runtime::Event& event : program.events) nearest.consider(event.name);
    refuse("'{}' has no event '{}'{}", program.name, name, nearest.hint());
}

template <bool Emits>
int raise_or_emit(lua_State* lua) {
    const Self self(lua);
    const std::uint32_t index = expect_event(self.program, expect_text(lua, 2, "the name of an event"));
    const runtime::Event& event = self.program.events[index];
    FieldValues values;
    read_event_fields(lua, 3, self.realm, event, values);
    Word* const payload = Emits ? post(self.visit, self.scripting.first_emit + index, words_of(event))
                                : raise_event(self, event);
    if (payload != nullptr) put_values(std::span(values).first(event.fields.size()), payload);
    return 0;
}

void send_as_host(Population& receivers, Agent to, const runtime::Event& event, const FieldValues& values,
                  const SendOptions& options) {
    std::vector<NamedValue> fields;
    for (const runtime::Field& field : event.fields) fields.push_back({field.name, values[fields.size()]});
    Population& population = receivers;
    accept(population.send(to, accept(population.event(event.name)), fields, options));
}

float delay_in_options(lua_State* lua, int index, Realm& realm) {
    if (lua_isnoneornil(lua, index)) return 0;
    if (!lua_istable(lua, index))
        refuse("expected a table of options, such as {{delay = 2}}, not {}", describe(lua, index));
    float delay = 0;
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
        const std::string_view name = expect_text(lua, -2, "the name of an option");
        if (name != "delay") refuse("an agent's 'send' has no option '{}', only 'delay'", name);
        delay = realm.read(lua, lua_gettop(lua), Type::Float, name).as<float>().value_or(0);
    }
    return delay;
}

// self:send(to, event, fields, options)
int send_message(lua_State* lua) {
    const AgentBox& box = expect_agent(lua, 1);
    Realm& realm = *box.realm;
    if (realm.visit == nullptr)
        refuse("outside a call from its world, send through the receiver's population");
    const Agent to = lua_isnoneornil(lua, 2) ? Agent{} : expect_agent(lua, 2).agent;
    realm.read(lua, 2, Type::Agent, "send");
    const std::string_view name = expect_text(lua, 3, "the name of an event, after the receiver");
    const float delay = delay_in_options(lua, 5, realm);
    runtime::AgentTable* const receivers = realm.simulation().agents().table_of(to);
    if (receivers == nullptr) return 0;
    // A receiver that does not declare the event drops it.
    const ProgramData& sender = realm.simulation().agents().table_of(box.agent)->program();
    const bool only_own = !declared_event(receivers->program(), name) && declared_event(sender, name);
    const ProgramData& declarer = only_own ? sender : receivers->program();
    const runtime::Event& event = declarer.events[expect_event(declarer, name)];
    FieldValues values;
    read_event_fields(lua, 4, realm, event, values);
    if (realm.hook_visit() == nullptr)
        return send_as_host(realm.simulation().population_of(*receivers), to, event, values,
                            {box.agent, delay}),
               0;

    const Self self(lua);
    Word* next = post(self.visit, self.scripting.send, words_of(event) + 4);
    if (next == nullptr) return 0;
    *next = realm.simulation().add_event_type(event.name, event.fields);
    next = put_values(std::span(values).first(event.fields.size()), next + 1);
    put_values(std::array{Value(to), Value(delay)}, next);
    return 0;
}

int despawn_agent(lua_State* lua) {
    const AgentBox& box = expect_agent(lua, 1);
    const Visit* const visit = box.realm->visit;
    if (visit == nullptr) refuse("outside a call from its world, despawn an agent through its population");
    if (visit->call == nullptr) return accept(box.realm->population_of(box.agent).despawn(box.agent)), 0;
    const auto& scripting = visit->table->program().script;
    if (Word* const words = scripting ? post(*visit, scripting->despawn, 2) : nullptr)
        put_values(std::array{Value(box.agent)}, words);
    return 0;
}

int is_agent_alive(lua_State* lua) {
    const AgentBox& box = expect_agent(lua, 1);
    lua_pushboolean(lua,
                    static_cast<int>(box.realm->simulation().agents().table_of_living(box.agent) != nullptr));
    return 1;
}

int is_agent_in(lua_State* lua) {
    const AgentBox& box = expect_agent(lua, 1);
    const runtime::AgentTable& table = *box.realm->simulation().agents().table_of(box.agent);
    const runtime::PopulationHandles& handles = box.realm->simulation().handles_of(table);
    // Another agent may be anywhere in its tick.
    const StateIndex state =
        box.realm->hook_visit() != nullptr
            ? target_at(lua, Self(lua))
            : accept(table.program().find_state(expect_text(lua, 2, "the name of a state")));
    lua_pushboolean(lua, static_cast<int>(handles.population->is_in(box.agent, handles.id_of(state))));
    return 1;
}

int draw_for_agent(lua_State* lua) {
    const AgentBox& box = expect_agent(lua, 1);
    const Visit* const visit = box.realm->visit;
    if (visit == nullptr || visit->self != box.agent) refuse("only self can draw a random number");
    return draw_random(lua, *box.realm, 2);
}

// A slip in a behaviour must not pass for a kind that has no agents.
void check_kind(const Realm& realm, const ProgramData& asker, std::string_view kind) {
    const auto tables = realm.simulation().agents().tables();
    if (std::ranges::any_of(tables, [&](const auto* table) { return table->program().is_a(kind); }) ||
        std::ranges::find(asker.kinds_asked, kind, &runtime::AskedKind::behavior) != asker.kinds_asked.end())
        return;
    NearestName nearest(kind);
    for (const runtime::AskedKind& asked : asker.kinds_asked) nearest.consider(asked.behavior);
    for (const runtime::AgentTable* const table : tables) {
        nearest.consider(table->program().name);
        for (const std::string& used : table->program().kinds) nearest.consider(used);
    }
    const std::string hint = nearest.hint();
    refuse("the world has no kind '{}'{}", kind,
           hint.empty() ? fmt::format("; if it may lack one, declare a variable of the type agent<{}>", kind)
                        : hint);
}

int is_agent_of_kind(lua_State* lua) {
    const AgentBox& box = expect_agent(lua, 1);
    const std::string_view kind = expect_text(lua, 2, "the name of a behaviour");
    const runtime::AgentTable* const table = box.realm->simulation().agents().table_of_living(box.agent);
    const bool is_of_kind = table != nullptr && table->program().is_a(kind);
    if (const Visit* const visit = box.realm->hook_visit(); visit != nullptr && !is_of_kind)
        check_kind(*box.realm, visit->table->program(), kind);
    return lua_pushboolean(lua, static_cast<int>(is_of_kind)), 1;
}

// Unlike a difference of two times in seconds, it is rounded only once.
int seconds_since(lua_State* lua) {
    Realm& realm = *expect_agent(lua, 1).realm;
    const Moment moment = realm.read(lua, 2, Type::Moment, "since").as<Moment>().value_or(Moment{});
    const double seconds = to_seconds(realm.simulation().context().now - time_of(moment));
    return lua_pushnumber(lua, moment == Moment{} ? std::numeric_limits<double>::infinity() : seconds), 1;
}

int give_user_value(lua_State* lua) {
    const AgentBox& box = expect_agent(lua, 1);
    if (box.realm->hook_visit() != nullptr && Sandbox::of(lua) != nullptr)
        refuse("a user value is the game's, so a behaviour's file cannot read it");
    return push_user_value(lua, *box.realm, box.realm->population_of(box.agent).user_value(box.agent)), 1;
}

float next_random(const Visit& visit) {
    if (visit.call == nullptr) {
        const RandomStream own = random_stream(visit.host_stream->seed, visit.self);
        return random_draw(own.key, own.counter + visit.host_stream->draws[visit.self.row]++);
    }
    const runtime::Evaluator& evaluator = visit.call->evaluator;
    const auto [key, counter] = visit.table->program().random.value_or(runtime::RandomVariables{});
    return random_draw(evaluator.column<Word>(key)[visit.row()],
                       evaluator.column<Word>(counter)[visit.row()]++);
}

}  // namespace

void add_agent_methods(lua_State* lua, const ProgramData& program) {
    constexpr auto methods = std::to_array<luaL_Reg>({{"transition", guarded<request_transition>},
                                                      {"push", guarded<request_push>},
                                                      {"pop", guarded<request_pop>},
                                                      {"raise", guarded<raise_or_emit<false>>},
                                                      {"emit", guarded<raise_or_emit<true>>},
                                                      {"send", guarded<send_message>},
                                                      {"spawn", guarded<spawn_from_hook>},
                                                      {"despawn", guarded<despawn_agent>},
                                                      {"alive", guarded<is_agent_alive>},
                                                      {"is", guarded<is_agent_of_kind>},
                                                      {"is_in", guarded<is_agent_in>},
                                                      {"since", guarded<seconds_since>},
                                                      {"free", guarded<count_free_places>},
                                                      {"user_value", guarded<give_user_value>},
                                                      {"random", guarded<draw_for_agent>},
                                                      {"task_token", guarded<give_task_token>},
                                                      {nullptr, nullptr}});
    luaL_setfuncs(lua, methods.data(), 0);
    for (const runtime::HostDeclaration& function : program.host) {
        push_text(lua, function.name);
        lua_pushcclosure(lua, guarded<call_host_function>, 1);
        lua_setfield(lua, -2, function.name.c_str());
    }
}

void read_event_fields(lua_State* lua, int index, Realm& realm, const runtime::Event& event,
                       std::span<Value> values) {
    std::ranges::transform(event.fields, values.begin(), &runtime::Field::initial);
    if (lua_isnoneornil(lua, index)) return;
    if (!lua_istable(lua, index))
        refuse("expected a table of the event's fields, not {}", describe(lua, index));
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
        const std::string_view name = expect_text(lua, -2, "the name of a field");
        const auto field = std::ranges::find(event.fields, name, &runtime::Field::name);
        if (field == event.fields.end()) {
            NearestName nearest(name);
            for (const runtime::Field& other : event.fields) nearest.consider(other.name);
            refuse("'{}' has no field '{}'{}", event.name, name, nearest.hint());
        }
        const auto place = static_cast<std::size_t>(field - event.fields.begin());
        values[place] = realm.read(lua, lua_gettop(lua), event.declared_fields[place]);
    }
}

int draw_random(lua_State* lua, const Realm& realm, int first) {
    const Visit& visit = *realm.visit;
    if (lua_gettop(lua) < first) return lua_pushnumber(lua, next_random(visit)), 1;
    const bool has_low = lua_gettop(lua) > first;
    const std::int64_t low = has_low ? check_whole(lua, first) : 1;
    const std::int64_t high = check_whole(lua, has_low ? first + 1 : first);
    const double span = static_cast<double>(high) - static_cast<double>(low) + 1;
    if (low > high || span > 0x1p24) refuse("a range for a random number holds from 1 to 16,777,216 numbers");
    push_whole(lua, low + std::min(high - low, static_cast<std::int64_t>(next_random(visit) * span)),
               realm.has_integers);
    return 1;
}

void log_line(const Visit& visit, std::string_view text) {
    text = text.substr(0, longest_log_line);
    const auto& scripting = visit.table->program().script;
    Word* const words = scripting ? post(visit, scripting->log, 2 + text.size() / sizeof(Word)) : nullptr;
    if (words == nullptr) return;
    words[0] = static_cast<Word>(text.size());
    std::copy(text.begin(), text.end(), reinterpret_cast<char*>(words + 1));
}

}  // namespace formic::lua
