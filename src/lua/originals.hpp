// The objects that a file has when it has run, and how another run of it, or another version, finds them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "lua/packing.hpp"

namespace formic::lua {

/// The way to an original, as its last step.
struct Place {
    std::uint64_t parent = 0;  ///< From 1, among the earlier places; 0 is the root.
    Object::Kind kind = Object::Kind::Table;
    /// For a key that is an object, the number is twice its rank among such keys, and one more for its value.
    PackedItem key{};
    bool has_unique_name = false;  ///< It is a variable, and the file has no other of its name.

    template <class Stream>
    void fields(Stream& stream) {
        stream(parent, kind, key, has_unique_name);
    }
};

/// It does not call Lua.
class Originals {
public:
    /// All the objects that the graph has now. Its first is the root, and leads to them.
    explicit Originals(Graph& graph);

    [[nodiscard]] std::size_t size() const { return steps_.size(); }
    /// Those that can change, in an order that is the same in every run.
    [[nodiscard]] std::span<const std::size_t> changeable() const { return changeable_; }
    const std::vector<Slot>& sorted_slots(std::size_t object);
    Item value_of(std::size_t object, const Item& key);

    /// Gives the index of an object's place, and adds those that are missing on the way there.
    std::uint64_t add_place(std::size_t object, std::vector<Place>& places,
                            std::unordered_map<std::size_t, std::uint64_t>& added) const;
    /// The object at each, or nil.
    std::vector<Item> find(std::span<const Place> places);

private:
    struct Step {
        std::size_t parent = 0;
        Item key{};
    };

    void keep_texts();
    Item follow(std::size_t parent, const PackedItem& key);

    Graph& graph_;
    std::vector<Step> steps_;  // By object.
    std::vector<std::size_t> changeable_;
    std::unordered_set<std::string> texts_;
    std::unordered_map<std::string_view, std::size_t> variables_;  // By name; 0 if several have it.
    std::unordered_map<std::size_t, std::vector<Slot>> sorted_;
};

/// For a report, as in `config.speed`: that of the place at `index`, or of the value under a key there.
std::string name_of_place(std::span<const Place> places, std::uint64_t index, const PackedItem& key = {});

}  // namespace formic::lua
