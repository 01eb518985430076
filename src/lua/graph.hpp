// Values of Lua, and all that they lead to, as plain data.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lua/realm.hpp"

namespace formic::lua {

/// Saves have the numbers of both enums.
struct Item {
    enum class Kind : std::uint8_t { Nil, Boolean, Integer, Float, Text, Agent, Object };

    Kind kind = Kind::Nil;
    std::uint64_t bits = 0;   ///< Of an object, its index.
    std::string_view text{};  ///< Borrowed.

    [[nodiscard]] Agent agent() const {
        return {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32U)};
    }
    bool operator==(const Item&) const = default;
};

struct Slot {
    Item key;
    Item value;

    bool operator==(const Slot&) const = default;
};

struct Object {
    enum class Kind : std::uint8_t {
        Table,     ///< Its metatable is under the key nil.
        Vector,    ///< It has its parts in order.
        Function,  ///< It has its variables by name.
        Variable,  ///< A local that functions share. Its value is under the key nil.
        Foreign,   ///< Such as a token.
        View,      ///< It has its name, and then its agent unless it is of a global.
    };

    Kind kind = Kind::Table;
    bool has_weak_keys = false;
    bool has_weak_values = false;
    int upvalue = 0;  ///< Of a variable, its number in the function that anchors it.
    const void* identity = nullptr;
    std::uint64_t age = 0;
    std::uint64_t digest = 0;   ///< Of a function that can be made again.
    std::vector<Slot> slots{};  ///< None has the value nil.
};

/// Whether it cannot be changed, and so is made with its slots.
inline bool is_made_of_parts(Object::Kind kind) {
    return kind == Object::Kind::Vector || kind == Object::Kind::View;
}

/// It runs no code of the user's, and raises only for lack of memory. Texts are Lua's own, and so last until
/// such code runs.
class Graph {
public:
    /// `anchors` is the place on the stack of a table that keeps the objects alive. It must be the same table
    /// for as long as there are any.
    void attach(lua_State* lua, Realm& realm, int anchors);
    /// Forgets all but the first objects.
    void truncate(std::size_t count);

    /// An object that is new is added, without its slots.
    Item read(int index);
    /// Replaces the slots and the weakness in `into` with what the object has now, in Lua's order.
    void read_slots(std::size_t object, Object& into);
    /// Gives slots to the objects from `first` on, and to all that those lead to.
    void read_from(std::size_t first);

    /// Whether Lua can have it as a value.
    [[nodiscard]] bool is_value(const Item& item) const;
    [[nodiscard]] bool is_living(Agent agent) const;
    void push(const Item& item);
    /// Into a table or a variable. False if that cannot take it.
    bool write(std::size_t object, const Slot& slot);
    void clear(std::size_t object);

    // These give nil if there can be no such object.
    Item make_table();
    Item make_vector(std::span<const Slot> parts);
    Item make_view(std::span<const Slot> parts);
    /// It is nothing to Lua until a function has it.
    Item make_variable();
    Item make_function(std::uint64_t digest, std::span<const Slot> variables);

    /// Whether a key goes before another, alike in every run.
    [[nodiscard]] bool precedes(const Item& a, const Item& b) const;
    void sort(std::vector<Slot>& slots) const;

    std::vector<Object> objects;

private:
    Item read_key(int index);
    /// `anchor` is a place on the stack.
    Item add(Object object, int anchor);
    void push_anchor(std::size_t object);
    void read_table(Object& into);
    void read_variables(Object& into);
    void share_variable(int upvalue, std::size_t variable);
    Item pop_object();

    lua_State* lua_ = nullptr;
    Realm* realm_ = nullptr;
    int anchors_ = 0;
    std::unordered_map<const void*, std::size_t> indexes_;
    // Here, so that no error of Lua's jumps over them.
    Object reading_;
    std::string names_;
};

}  // namespace formic::lua
