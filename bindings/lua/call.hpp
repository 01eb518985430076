// One call from Lua into the module, and the objects that Lua holds.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include <formic/world.hpp>

#include "lua/realm.hpp"

namespace formic::lua {

class Call;

struct Method {
    const char* name;
    int (*run)(Call& call);
};

/// A kind of object. Methods whose names start with `__` go into its metatable.
struct Class {
    const char* name;
    std::span<const Method> methods;
};

extern const Class program_class;
extern const Class world_class;
extern const Class population_class;
extern const Class column_class;
extern const Class snapshot_class;
extern const Class watcher_class;

/// The userdata of every object. Each has a table too, whose contents it keeps alive.
struct Handle {
    std::uint64_t tag = 0x656C646E61686D66;
    const Class* kind = nullptr;
    std::shared_ptr<void> object{};  ///< Null once it has been finalized, or closed.
    Realm* realm = nullptr;          ///< Of the world that it belongs to, if any.
};

/// It lies outside the protected call in which a method runs, so no error jumps over it, and it can own what
/// has a destructor. It also holds the world, which a finalizer may try to close at any allocation.
class Call {
public:
    Call(lua_State* state, const Method& method) : lua(state), method_(method) {}

    int run() { return method_.run(*this); }

    /// Keeps a value until the call ends. Give it a statement of its own, which ends the temporary's life.
    template <class T>
    T& keep(T value) {
        return *static_cast<T*>(kept_.emplace_back(std::make_shared<T>(std::move(value))).get());
    }

    /// The object at `index`. If it belongs to a world, that becomes the call's.
    template <class T>
    T& object(int index, const Class& kind) {
        return *static_cast<T*>(find_object(index, kind));
    }
    World& world() { return object<World>(1, world_class); }
    /// The same, for what must not happen in the middle of another call to that world.
    World& idle_world();
    void check_idle() const;
    [[nodiscard]] Realm& realm() const { return *realm_; }

    [[nodiscard]] Handle& handle(int index, const Class& kind) const;
    [[nodiscard]] Agent agent(int index) const;
    [[nodiscard]] Agent agent_or_none(int index) const;
    [[nodiscard]] std::string_view text(int index, std::string_view what) const;
    [[nodiscard]] std::string_view path(int index) const;
    [[nodiscard]] double number(int index, std::string_view what) const;
    [[nodiscard]] std::uint64_t whole(int index, std::string_view what, std::uint64_t low,
                                      std::uint64_t high) const;
    [[nodiscard]] bool flag(int index) const;
    /// From a table or a view, for a list or a map. They are kept until the call ends.
    [[nodiscard]] Items& items(int index, const runtime::Variable& variable);
    /// Pushes the value of each key, from a table that has no others or from nil. Gives the index of the
    /// first.
    [[nodiscard]] int options(int index, std::initializer_list<const char*> keys) const;

    // These push results, and give their number.

    int give(const Value& value) const;
    int give_text(std::string_view text) const;
    int give_count(std::uint64_t count) const;
    int give_flag(bool flag) const;
    /// Nil and the message.
    int give_failure(const Error& error) const;
    int give_outcome(const Status& status) const;
    /// `give_item` pushes one value.
    template <class Items, class Give>
    int give_list(const Items& items, const Give& give_item) const {
        lua_createtable(lua, static_cast<int>(std::size(items)), 0);
        for (int count = 0; const auto& item : items) {
            give_item(item);
            lua_rawseti(lua, -2, ++count);
        }
        return 1;
    }
    /// Pops a value into the table below it. The second argument is the call that pushed it.
    void set_field(const char* name, int /*given*/) const { lua_setfield(lua, -2, name); }

    lua_State* const lua;

private:
    void* find_object(int index, const Class& kind);

    const Method& method_;
    Realm* realm_ = nullptr;
    std::shared_ptr<void> world_;
    std::vector<std::shared_ptr<void>> kept_;
};

/// Puts the methods into the table on top.
void add_methods(lua_State* lua, std::span<const Method> methods);
/// Pushes a new metatable.
void push_metatable(lua_State* lua, const Class& kind);
/// Pushes an object, which is still to be given its `object`. One with a realm keeps that world alive.
Handle& push_handle(lua_State* lua, const Class& kind, Realm* realm = nullptr);
/// Pushes the table of the object at `index`.
void push_belongings(lua_State* lua, int index);
/// Has the collector allow for memory that it cannot see.
void weigh(lua_State* lua, std::size_t bytes);

}  // namespace formic::lua
