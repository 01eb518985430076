#include "lua/file_memory.hpp"

#include <algorithm>
#include <set>

#include "runtime/memory/buffer.hpp"
#include "save/bytes.hpp"

namespace formic::lua {
namespace {

/// A type, as the user sees it. Saves have the numbers.
enum class Shape : std::uint8_t { Nil, Boolean, Number, Text, Agent, Table, Vector, Function, View };

struct Alteration {
    std::uint64_t place = 0;
    /// Its list has grown or shrunk. Then no item is the file's any longer, and `slots` has them all.
    bool replaces_list = false;
    std::vector<PackedSlot> slots{};
    std::vector<Shape> earlier{};  ///< For each slot, what the file had put there.

    template <class Stream>
    void fields(Stream& stream) {
        stream(place, replaces_list, slots, earlier);
    }
};

struct PackedMemory {
    std::vector<Place> places;
    std::vector<Alteration> alterations;
    std::vector<PackedObject> objects;

    template <class Stream>
    void fields(Stream& stream) {
        stream(places, alterations, objects);
    }
};

Shape shape_of(const Graph& graph, const Item& item) {
    switch (item.kind) {
    case Item::Kind::Boolean: return Shape::Boolean;
    case Item::Kind::Integer:
    case Item::Kind::Float: return Shape::Number;
    case Item::Kind::Text: return Shape::Text;
    case Item::Kind::Agent: return Shape::Agent;
    case Item::Kind::Object: break;
    default: return Shape::Nil;
    }
    const Object::Kind kind = graph.objects[item.bits].kind;
    if (kind == Object::Kind::Table) return Shape::Table;
    if (kind == Object::Kind::View) return Shape::View;
    return kind == Object::Kind::Vector ? Shape::Vector : Shape::Function;
}

// Up to its first hole. The slots are sorted.
std::uint64_t list_length(std::span<const Slot> slots) {
    std::uint64_t length = 0;
    for (const Slot& slot : slots) length += slot.key == Item{Item::Kind::Integer, length + 1} ? 1 : 0;
    return length;
}

// Both are sorted, and so is the result. A key that is gone has nil. Keys from 1 to `listed` count as
// changed.
std::vector<Slot> differences(const Graph& graph, std::span<const Slot> earlier,
                              std::span<const Slot> present, std::uint64_t listed) {
    std::vector<Slot> changed;
    const auto is_listed = [&](const Item& key) {
        return key.kind == Item::Kind::Integer && key.bits >= 1 && key.bits <= listed;
    };
    auto old = earlier.begin();
    const auto drop = [&] {
        if (!is_listed(old->key)) changed.push_back({old->key, {}});
        ++old;
    };
    for (const Slot& slot : present) {
        while (old != earlier.end() && graph.precedes(old->key, slot.key)) drop();
        const bool was_there = old != earlier.end() && old->key == slot.key;
        if (!was_there || old->value != slot.value || is_listed(slot.key)) changed.push_back(slot);
        if (was_there) ++old;
    }
    while (old != earlier.end()) drop();
    return changed;
}

// As in `states.hunt.enter.`
void push_path_name(lua_State* lua, const Path& path) {
    lua_pushliteral(lua, "");
    for (const auto& step : path) {
        const auto* const key = std::get_if<std::string>(&step);
        key != nullptr ? lua_pushfstring(lua, "%s.", key->c_str())
                       : lua_pushfstring(lua, "%d.", std::get<int>(step));
        lua_concat(lua, 2);
    }
}

/// Puts a memory into a file's objects, which are as it left them. Keep it outside of `protect`.
class Recollection {
public:
    Recollection(Graph& graph, Originals& originals, const PackedMemory& memory)
        : graph_(graph), originals_(originals), memory_(memory), found_(originals.find(memory.places)) {}

    void run() {
        unpacking_.begin(graph_, memory_.objects, found_);
        for (const Alteration& alteration : memory_.alterations) {
            if (alteration.place < found_.size() && found_[alteration.place].kind == Item::Kind::Object &&
                alteration.earlier.size() == alteration.slots.size()) {
                alter(found_[alteration.place].bits, alteration);
            } else {
                lost.insert(name_of_place(memory_.places, alteration.place));
            }
        }
    }

    std::set<std::string> lost;

private:
    void alter(std::size_t object, const Alteration& alteration) {
        const std::uint64_t listed =
            alteration.replaces_list ? list_length(originals_.sorted_slots(object)) : 0;
        for (std::uint64_t index = 1; index <= listed; ++index)
            graph_.write(object, {{Item::Kind::Integer, index}, {}});
        for (std::size_t i = 0; i < alteration.slots.size(); ++i) {
            const std::optional<Item> key = unpacking_.unpack(alteration.slots[i].key);
            const std::optional<Item> value = unpacking_.unpack(alteration.slots[i].value);
            const bool is_kept = key && value && still_fits(object, {*key, *value}, alteration.earlier[i]) &&
                                 graph_.write(object, {*key, *value});
            if (unpacking_.take_loss() || !is_kept)
                lost.insert(name_of_place(memory_.places, alteration.place, alteration.slots[i].key));
        }
    }

    // A version that starts it with another type would trip over the old one.
    bool still_fits(std::size_t object, const Slot& slot, Shape earlier) {
        if (earlier == Shape::Nil && slot.key.kind == Item::Kind::Integer) return true;  // A list has grown.
        const Shape wanted = shape_of(graph_, originals_.value_of(object, slot.key));
        return wanted == Shape::Nil || wanted == earlier || wanted == shape_of(graph_, slot.value);
    }

    Graph& graph_;
    Originals& originals_;
    const PackedMemory& memory_;
    std::vector<Item> found_;  // By place.
    Unpacking unpacking_;
};

constexpr const char* anchors_name = "formic.anchors";

}  // namespace

// The root has the globals under "", and each function under its path.
void FileMemory::begin(int functions, std::span<const Path> paths) {
    lua_State* const lua = sandbox_.state();
    sandbox_.set_limited(false);
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    luaL_newmetatable(lua, anchors_name);
    graph_.attach(lua, *sandbox_.realm(), lua_gettop(lua));
    lua_newtable(lua);
#if LUA_VERSION_NUM == 501
    lua_pushvalue(lua, LUA_GLOBALSINDEX);
#else
    lua_pushglobaltable(lua);
#endif
    lua_setfield(lua, -2, "");
    for (int index = 0; const Path& path : paths) {
        push_path_name(lua, path);
        lua_rawgeti(lua, functions, ++index);
        lua_rawset(lua, -3);
    }
    lua_gc(lua, LUA_GCCOLLECT, 0);  // So that weak tables are alike in every run.
    graph_.read(-1);
    graph_.read_from(0);
    originals_.emplace(graph_);
    lua_pop(lua, 2);
    sandbox_.set_limited(true);
}

template <class Body>
void FileMemory::with_graph(const Body& body) {
    lua_State* const lua = sandbox_.state();
    const SandboxModes modes;
    sandbox_.set_limited(false);
    const std::optional<Diagnostic> failure = protect(lua, [&] {
        luaL_checkstack(lua, 2 * LUA_MINSTACK, nullptr);
        luaL_newmetatable(lua, anchors_name);
        graph_.attach(lua, *sandbox_.realm(), 1);
        body();
        graph_.truncate(originals_->size());
    });
    if (failure) runtime::out_of_memory();
    sandbox_.set_limited(true);
}

void FileMemory::read_changed() {
    changed_.clear();
    present_.clear();
    for (const std::size_t object : originals_->changeable()) {
        graph_.read_slots(object, reading_);
        if (reading_.slots == graph_.objects[object].slots) continue;
        changed_.push_back(object);
        present_.push_back(reading_);
    }
}

// It does not call Lua.
std::string FileMemory::pack_changed() {
    PackedMemory memory;
    std::unordered_map<std::size_t, std::uint64_t> placed;
    const auto place_of = [&](std::size_t object) {
        return originals_->add_place(object, memory.places, placed);
    };
    Packing packing(graph_, present_, originals_->size(), place_of);
    for (std::size_t i = 0; i < changed_.size(); ++i) {
        const std::vector<Slot>& earlier = originals_->sorted_slots(changed_[i]);
        std::vector<Slot>& present = present_[i].slots;
        graph_.sort(present);
        if (present == earlier) continue;
        const std::uint64_t old_length = list_length(earlier);
        const std::uint64_t length = list_length(present);
        const std::uint64_t listed = length != old_length ? old_length : 0;
        const std::vector<Slot> slots = differences(graph_, earlier, present, listed);
        Alteration alteration{place_of(changed_[i]), length != old_length, packing.pack(slots)};
        for (const Slot& slot : slots)
            alteration.earlier.push_back(shape_of(graph_, originals_->value_of(changed_[i], slot.key)));
        memory.alterations.push_back(std::move(alteration));
    }
    if (memory.alterations.empty()) return {};
    memory.objects = packing.objects();
    return runtime::encode(memory);
}

std::string FileMemory::memory() {
    std::string bytes;
    with_graph([&] {
        read_changed();
        graph_.read_from(originals_->size());
        bytes = pack_changed();
    });
    return bytes;
}

std::vector<std::string> FileMemory::remember(std::string_view memory) {
    PackedMemory unpacked;
    const bool is_sound = memory.empty() || runtime::decode(memory, unpacked);
    if (!is_sound) unpacked = {};
    Recollection recollection(graph_, *originals_, unpacked);
    with_graph([&] {
        read_changed();
        for (const std::size_t object : changed_) {
            graph_.clear(object);
            for (const Slot& slot : graph_.objects[object].slots) graph_.write(object, slot);
        }
        recollection.run();
    });
    if (!is_sound) return {everything};
    return {recollection.lost.begin(), recollection.lost.end()};
}

}  // namespace formic::lua
