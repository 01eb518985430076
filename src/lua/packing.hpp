// The objects of a graph as they are saved: alike for equal data, whichever Lua made it and wherever it lies.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lua/graph.hpp"

namespace formic::lua {

/// An object is one of those that are packed with it, at an even number, or else an original: one that is
/// there already wherever they are unpacked.
struct PackedItem {
    Item::Kind kind = Item::Kind::Nil;
    std::uint64_t number = 0;
    std::string text{};

    template <class Stream>
    void fields(Stream& stream) {
        stream(kind);
        if (kind == Item::Kind::Text) return stream(text);
        if (kind != Item::Kind::Nil) stream(number);
    }
};

struct PackedSlot {
    PackedItem key;
    PackedItem value;

    template <class Stream>
    void fields(Stream& stream) {
        stream(key, value);
    }
};

struct PackedObject {
    Object::Kind kind = Object::Kind::Table;
    std::uint64_t digest = 0;
    std::vector<PackedSlot> slots{};

    template <class Stream>
    void fields(Stream& stream) {
        stream(kind, slots);
        if (kind == Object::Kind::Function) stream(digest);
    }
};

// For what is no object.
PackedItem pack_plain(const Item& item);
Item unpack_plain(const PackedItem& item);

/// It does not call Lua.
class Packing {
public:
    /// For all that the slots of `roots` lead to, short of the graph's first `originals`. What the collector
    /// could take from a weak table at any time is taken out, also of the roots.
    Packing(Graph& graph, std::span<Object> roots, std::size_t originals = 0,
            std::function<std::uint64_t(std::size_t original)> number_original = {});

    /// They must be sorted.
    std::vector<PackedSlot> pack(std::span<const Slot> slots);
    /// Call it last.
    std::vector<PackedObject> objects();

private:
    [[nodiscard]] bool is_held(const Item& item) const;
    [[nodiscard]] bool lasts(const Object& holder, const Slot& slot) const;
    void reach(const Object& holder, const Slot& slot);
    void reach(const Item& item);
    void reach_all(std::span<const Object> roots);
    PackedItem pack(const Item& item);

    Graph& graph_;
    std::size_t originals_;
    std::function<std::uint64_t(std::size_t)> number_original_;
    // These two are by object, after the originals. A number counts from 1.
    std::vector<bool> is_reached_;
    std::vector<std::uint64_t> numbers_;
    std::vector<std::size_t> reached_;
    std::vector<std::size_t> numbered_;
    std::vector<std::pair<const Object*, const Slot*>> doubtful_;
};

/// It takes any objects, also senseless ones. Keep it outside of `protect`.
class Unpacking {
public:
    /// Makes the objects, still empty. `originals` has nil for each that is gone. Both must last.
    void begin(Graph& graph, std::span<const PackedObject> objects, std::span<const Item> originals = {});
    /// None if it is lost. It fills the objects that it leads to.
    std::optional<Item> unpack(const PackedItem& item);
    /// Whether anything has been lost since this was last asked.
    bool take_loss() { return std::exchange(has_lost_, false); }

private:
    [[nodiscard]] std::optional<Item> find(const PackedItem& item) const;
    std::optional<Item> find_and_note(const PackedItem& item);
    Item make(const PackedObject& object);
    void fill(std::size_t index);

    Graph* graph_ = nullptr;
    std::span<const PackedObject> objects_;
    std::span<const Item> originals_;
    std::vector<Item> made_;
    std::vector<bool> is_noted_;
    std::vector<std::size_t> unfilled_;
    std::vector<Slot> slots_;
    bool has_lost_ = false;
};

}  // namespace formic::lua
