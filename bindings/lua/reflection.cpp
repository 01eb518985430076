// A program's reflection, as plain tables. Indexes count from 1, and what is absent is nil.
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <formic/reflection.hpp>

#include "base/types.hpp"
#include "lua/vectors.hpp"
#include "parts.hpp"
#include "program/reflection_words.hpp"

namespace formic::lua {
namespace {

// Each `push` pushes one value. It holds nothing that has a destructor, since Lua may jump out of it.
class ReflectionPusher {
public:
    explicit ReflectionPusher(const Call& call) : call_(call), lua_(call.lua) {}

    void push(const Reflection& program) const {
        lua_newtable(lua_);
        set("name", program.name);
        set("members", program.members);
        set("file", program.file);
        set("files", program.files);
        set("variables", program.variables);
        set("events", program.events);
        set("host_functions", program.host_functions);
        set("states", program.states);
        set("transitions", program.transitions);
        set("nodes", program.nodes);
        set("place", program.place);
        set("kinds", program.kinds);
        set("enums", program.enums);
    }

private:
    template <class T>
    void set(const char* name, const T& value) const {
        push(value);
        lua_setfield(lua_, -2, name);
    }

    template <class T>
    void set(const char* name, const std::optional<T>& value) const {
        if (value) set(name, *value);
    }

    /// For a number that is no index.
    void set_count(const char* name, std::uint32_t count) const {
        call_.set_field(name, call_.give_count(count));
    }

    template <class T>
    void push(const std::vector<T>& items) const {
        call_.give_list(items, [this](const T& item) { this->push(item); });
    }

    template <class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>>
    void push(Enum value) const {
        push(spelling_of(value));
    }

    void push(std::string_view text) const { call_.give_text(text); }
    void push(bool flag) const { call_.give_flag(flag); }
    void push(double number) const { lua_pushnumber(lua_, number); }
    void push(std::uint32_t index) const { call_.give_count(index + 1); }

    void push(const SourcePlace& place) const {
        lua_newtable(lua_);
        set("file", place.file);
        set_count("line", place.line);
        set_count("column", place.column);
    }

    void push(const ReflectedType& type) const {
        lua_newtable(lua_);
        set("name", std::string_view(type.name));
        set("base", name_of(type.base));
        set("behavior", type.behavior);
        set("enumeration", type.enumeration);
        set("parts", type.parts);
        set_count("capacity", type.capacity);
    }

    void push(const ReflectedEnum& enumeration) const {
        lua_newtable(lua_);
        set("name", enumeration.name);
        set("values", enumeration.values);
    }

    void push_value(const Value& value, std::string_view symbol) const {
        const Value::Bits& bits = value.bits();
        const auto part = [&](std::size_t i) { return double{std::bit_cast<float>(bits[i])}; };
        switch (value.type()) {
        case Type::Float: return push(part(0));
        case Type::Int: return lua_pushinteger(lua_, static_cast<std::int32_t>(bits[0]));
        case Type::Bool: return push(bits[0] != 0);
        case Type::Vec2:
        case Type::Vec3:
            return push_vector(lua_, {.parts = {part(0), part(1), part(2)}, .size = words_in(value.type())});
        case Type::Symbol: return push(symbol);
        case Type::Moment: return push(value.as<Moment>().value_or(Moment{}).seconds());
        case Type::Agent:
        case Type::List:
        case Type::Map: return lua_pushnil(lua_);
        }
    }

    void push(const ReflectedValue& value) const {
        lua_newtable(lua_);
        push_value(value.value, value.symbol);
        lua_setfield(lua_, -2, "value");
        set("symbol", value.symbol);
    }

    void push(const ReflectedVariable& variable) const {
        lua_newtable(lua_);
        set("name", variable.name);
        set("kind", variable.kind);
        set("type", variable.type);
        push_value(variable.default_value, variable.default_symbol);
        lua_setfield(lua_, -2, "default_value");
        set("default_symbol", variable.default_symbol);
        set("min", variable.min);
        set("max", variable.max);
        set("renamed_from", variable.renamed_from);
        set("place", variable.place);
        set("initial", variable.initial);
        set("default_keys", variable.default_keys);
        set("default_items", variable.default_items);
        set("when_full", variable.when_full);
        set("resource", variable.resource);
    }

    void push(const ReflectedEvent& event) const {
        lua_newtable(lua_);
        set("name", event.name);
        set("fields", event.fields);
        set("emitted", event.emitted);
        set("place", event.place);
    }

    void push(const ReflectedFunction& function) const {
        lua_newtable(lua_);
        set("name", function.name);
        set("kind", function.kind);
        set("arguments", function.arguments);
        set("result", function.result);
        set("called", function.called);
        set("place", function.place);
    }

    void push(const ReflectedState& state) const {
        lua_newtable(lua_);
        set("name", state.name);
        set("parent", state.parent);
        set("children", state.children);
        set("initial", state.initial);
        set("transitions", state.transitions);
        set("tree", state.tree);
        set("parallel", state.parallel);
        set("interruptible", state.interruptible);
        set("final", state.final);
        set("failure", state.failure);
        set("history", state.history);
        set("restores", state.restores);
        set("renamed_from", state.renamed_from);
        set("place", state.place);
        set("defer", state.defer);
    }

    void push(const ReflectedRoute& route) const {
        lua_newtable(lua_);
        set("kind", route.kind);
        set("targets", route.targets);
        set("domain", route.domain);
        set("weight", route.weight);
    }

    void push(const ReflectedTransition& transition) const {
        lua_newtable(lua_);
        set("source", transition.source);
        set("kind", transition.kind);
        set("cause", transition.cause);
        set("events", transition.events);
        set("routes", transition.routes);
        set("force", transition.force);
        set("place", transition.place);
        set("continues", transition.continues);
    }

    void push(const ReflectedNode& node) const {
        lua_newtable(lua_);
        set("kind", node.kind);
        set("code", node.code);
        set("setting", node.setting);
        set("children", node.children);
        if (node.needs) set_count("needs", *node.needs);
        set("machine", node.machine);
        set("place", node.place);
        set("id", node.id);
        set("finally", node.finally);
        set("when", node.when);
        set("actions", node.actions);
        set("priority", node.priority);
        set("patience", node.patience);
        set("fall_through", node.fall_through);
        set("memory", node.memory);
        set("first_decides", node.first_decides);
    }

    const Call& call_;
    lua_State* lua_;
};

}  // namespace

int give_reflection(Call& call) {
    // The copy keeps the reflection alive if a finalizer frees the program meanwhile.
    const Program& program = call.keep(call.object<Program>(1, program_class));
    ReflectionPusher(call).push(program.reflection());
    return 1;
}

int give_state_path(Call& call) {
    const Program& program = call.keep(call.object<Program>(1, program_class));
    const std::uint64_t state = call.whole(2, "the index of a state", 1, program.reflection().states.size());
    const std::string& path = call.keep(program.state_path(static_cast<std::uint32_t>(state - 1)));
    return call.give_text(path);
}

}  // namespace formic::lua
