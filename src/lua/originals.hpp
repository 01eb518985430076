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
    // These tell whether the way still leads to the same table in another version.
    std::uint32_t content = 0;       ///< A digest of an item of a list, as the file left it.
    std::uint64_t list_length = 0;   ///< Of that list.
    std::uint64_t other_parent = 0;  ///< As `parent`, of a second way to it; 0 if there is none.
    PackedItem other_key{};

    template <class Stream>
    void fields(Stream& stream) {
        stream(parent, kind, key, has_unique_name, content, list_length, other_parent, other_key);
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
                            std::unordered_map<std::size_t, std::uint64_t>& added);
    /// The object at each, or nil.
    std::vector<Item> find(std::span<const Place> places);

private:
    struct Step {
        std::size_t parent = 0;
        Item key{};
    };

    void keep_texts();
    std::uint64_t add_way(std::size_t object, std::vector<Place>& places,
                          std::unordered_map<std::size_t, std::uint64_t>& added);
    Item follow(std::size_t parent, const PackedItem& key);
    /// An item of a list is found by its content, since items may have been added or removed before it.
    Item follow_item(std::size_t list, const Place& place);
    std::uint32_t content_of(std::size_t table);
    void spell_content(std::size_t table, int depth, std::vector<PackedItem>& spelt);
    /// How many of the table's keys are whole numbers.
    std::uint64_t count_items(std::size_t table);

    Graph& graph_;
    std::vector<Step> steps_;                            // By object.
    std::unordered_map<std::size_t, Step> other_steps_;  // For the tables that have a second way.
    std::vector<std::size_t> changeable_;
    std::unordered_set<std::string> texts_;
    std::unordered_map<std::string_view, std::size_t> variables_;  // By name; 0 if several have it.
    std::unordered_map<std::size_t, std::vector<Slot>> sorted_;
    std::unordered_map<std::size_t, std::uint32_t> contents_;
    std::unordered_map<std::size_t, std::unordered_multimap<std::uint32_t, Item>>
        items_by_content_;  // By list.
};

/// For a report, as in `config.speed`: that of the place at `index`, or of the value under a key there.
std::string name_of_place(std::span<const Place> places, std::uint64_t index, const PackedItem& key = {});

}  // namespace formic::lua
