#include "lua/originals.hpp"

#include <algorithm>
#include <bit>

#include "lua/tokens.hpp"
#include "save/bytes.hpp"

namespace formic::lua {
namespace {

bool is_object(const Item& item) {
    return item.kind == Item::Kind::Object;
}

std::string spell_key(const PackedItem& packed) {
    const Item key = unpack_plain(packed);
    switch (key.kind) {
    case Item::Kind::Nil: return "";
    case Item::Kind::Integer: return fmt::format("[{}]", static_cast<std::int64_t>(key.bits));
    case Item::Kind::Float: return fmt::format("[{}]", std::bit_cast<double>(key.bits));
    case Item::Kind::Text:
        if (is_word(key.text)) return fmt::format(".{}", key.text);
        [[fallthrough]];
    default: return "[...]";
    }
}

}  // namespace

// Each has its shortest way, and of those the one whose keys come first.
Originals::Originals(Graph& graph) : graph_(graph), steps_(graph.objects.size()) {
    keep_texts();
    std::vector<std::size_t> order{0};
    std::vector<bool> is_met(size());
    const auto meet = [&](const Item& item, const Step& step) {
        if (!is_object(item)) return;
        if (is_met[item.bits]) {
            if (graph_.objects[item.bits].kind == Object::Kind::Table && step.parent != 0 &&
                !is_object(step.key) && step.key.kind != Item::Kind::Integer)
                other_steps_.try_emplace(item.bits, step);
            return;
        }
        is_met[item.bits] = true;
        steps_[item.bits] = step;
        order.push_back(item.bits);
        const Object::Kind kind = graph_.objects[item.bits].kind;
        if (kind == Object::Kind::Table || kind == Object::Kind::Variable) changeable_.push_back(item.bits);
        if (kind == Object::Kind::Variable && !variables_.emplace(step.key.text, item.bits).second)
            variables_[step.key.text] = 0;
    };
    std::vector<Slot> links;
    for (std::size_t done = 0; done < order.size();) {
        const std::size_t parent = order[done++];
        links = graph_.objects[parent].slots;
        std::erase_if(links, [](const Slot& slot) { return !is_object(slot.key) && !is_object(slot.value); });
        graph_.sort(links);
        for (std::uint64_t side = 0; const auto& [key, value] : links) {
            if (is_object(key)) meet(key, {parent, {Item::Kind::Object, side++}});
            meet(value, {parent, is_object(key) ? Item{Item::Kind::Object, side++} : key});
        }
    }
}

// Lua may let go of its own.
void Originals::keep_texts() {
    for (Object& object : graph_.objects) {
        for (Slot& slot : object.slots) {
            for (Item* const item : {&slot.key, &slot.value}) {
                if (item->kind == Item::Kind::Text) item->text = *texts_.emplace(item->text).first;
            }
        }
    }
}

const std::vector<Slot>& Originals::sorted_slots(std::size_t object) {
    const auto [place, is_new] = sorted_.try_emplace(object, graph_.objects[object].slots);
    if (is_new) graph_.sort(place->second);
    return place->second;
}

Item Originals::value_of(std::size_t object, const Item& key) {
    const std::vector<Slot>& slots = sorted_slots(object);
    const auto found =
        std::ranges::partition_point(slots, [&](const Slot& slot) { return graph_.precedes(slot.key, key); });
    return found != slots.end() && found->key == key ? found->value : Item{};
}

void Originals::spell_content(std::size_t table, int depth, std::vector<PackedItem>& spelt) {
    for (const auto& [key, value] : sorted_slots(table)) {
        for (const Item& item : {key, value})
            spelt.push_back(is_object(item) ? PackedItem{item.kind} : pack_plain(item));
        const bool is_part = is_object(value) && steps_[value.bits].parent == table &&
                             graph_.objects[value.bits].kind != Object::Kind::Function;
        if (is_part && depth > 0) spell_content(value.bits, depth - 1, spelt);
    }
}

std::uint32_t Originals::content_of(std::size_t table) {
    constexpr int deepest = 3;
    if (const auto known = contents_.find(table); known != contents_.end()) return known->second;
    std::vector<PackedItem> spelt;
    spell_content(table, deepest, spelt);
    return contents_[table] = Symbol(runtime::encode(spelt)).id;
}

std::uint64_t Originals::count_items(std::size_t table) {
    const auto [items, is_new] = items_by_content_.try_emplace(table);
    for (std::size_t i = 0; is_new && i < sorted_slots(table).size(); ++i) {
        const auto [key, value] = sorted_slots(table)[i];
        if (key.kind == Item::Kind::Integer)
            items->second.emplace(is_object(value) ? content_of(value.bits) : 0, value);
    }
    return items->second.size();
}

std::uint64_t Originals::add_place(std::size_t object, std::vector<Place>& places,
                                   std::unordered_map<std::size_t, std::uint64_t>& added) {
    const std::uint64_t place = add_way(object, places, added);
    for (std::size_t next = object; next != 0; next = steps_[next].parent) {
        const auto other = other_steps_.find(next);
        if (other == other_steps_.end()) continue;
        const std::uint64_t parent = add_way(other->second.parent, places, added);
        places[added[next]].other_parent = parent + 1;
        places[added[next]].other_key = pack_plain(other->second.key);
    }
    return place;
}

std::uint64_t Originals::add_way(std::size_t object, std::vector<Place>& places,
                                 std::unordered_map<std::size_t, std::uint64_t>& added) {
    std::vector<std::size_t> missing;
    for (std::size_t next = object; next != 0 && !added.contains(next); next = steps_[next].parent)
        missing.push_back(next);
    for (; !missing.empty(); missing.pop_back()) {
        const Step& step = steps_[missing.back()];
        const Object::Kind kind = graph_.objects[missing.back()].kind;
        added[missing.back()] = places.size();
        places.push_back({step.parent == 0 ? 0 : added[step.parent] + 1, kind, pack_plain(step.key),
                          kind == Object::Kind::Variable && variables_.at(step.key.text) != 0});
        if (kind != Object::Kind::Table || step.key.kind != Item::Kind::Integer) continue;
        places.back().content = content_of(missing.back());
        places.back().list_length = count_items(step.parent);
    }
    return added[object];
}

Item Originals::follow(std::size_t parent, const PackedItem& key) {
    if (key.kind != Item::Kind::Object) return value_of(parent, unpack_plain(key));
    const std::vector<Slot>& slots = sorted_slots(parent);
    const auto first =
        std::ranges::partition_point(slots, [](const Slot& slot) { return !is_object(slot.key); });
    if (key.number / 2 >= static_cast<std::uint64_t>(slots.end() - first)) return {};
    const Slot& slot = first[static_cast<std::ptrdiff_t>(key.number / 2)];
    return key.number % 2 == 0 ? slot.key : slot.value;
}

Item Originals::follow_item(std::size_t list, const Place& place) {
    const Item in_place = follow(list, place.key);
    if (is_object(in_place) && content_of(in_place.bits) == place.content) return in_place;
    const bool is_as_long = count_items(list) == place.list_length;
    const auto& items = items_by_content_[list];
    if (items.count(place.content) == 1) return items.find(place.content)->second;
    return is_as_long ? in_place : Item{};  // It has been edited.
}

std::vector<Item> Originals::find(std::span<const Place> places) {
    std::vector<Item> found;
    for (const Place& place : places) {
        Item item;
        const auto variable = place.has_unique_name ? variables_.find(place.key.text) : variables_.end();
        if (variable != variables_.end() && variable->second != 0) {
            item = {Item::Kind::Object, variable->second};
        } else if (place.parent == 0) {
            item = follow(0, place.key);
        } else if (place.parent <= found.size() && is_object(found[place.parent - 1])) {
            const std::size_t parent = found[place.parent - 1].bits;
            item = place.list_length > 0 ? follow_item(parent, place) : follow(parent, place.key);
        }
        found.push_back(is_object(item) && graph_.objects[item.bits].kind == place.kind ? item : Item{});
    }
    // Where two ways to a table have parted, nothing tells which of the tables it was.
    std::vector<bool> is_doubtful(found.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
        const Place& place = places[i];
        const bool has_other = place.other_parent != 0 && place.other_parent <= found.size() &&
                               is_object(found[place.other_parent - 1]);
        const Item other = has_other ? follow(found[place.other_parent - 1].bits, place.other_key) : Item{};
        const bool follows_doubt =
            !place.has_unique_name && place.parent != 0 && place.parent <= i && is_doubtful[place.parent - 1];
        is_doubtful[i] = follows_doubt || (is_object(other) && other != found[i]);
    }
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (is_doubtful[i]) found[i] = {};
    }
    return found;
}

std::string name_of_place(std::span<const Place> places, std::uint64_t index, const PackedItem& key) {
    constexpr int most_steps = 16;
    std::string name = spell_key(key);
    // It starts at a local, or else at a global.
    for (int steps = 0; steps < most_steps && index < places.size() && places[index].parent != 0; ++steps) {
        name.insert(0, spell_key(places[index].key));
        if (places[index].kind == Object::Kind::Variable) break;
        index = places[index].parent - 1;
    }
    return name.starts_with('.') ? name.substr(1) : name;
}

}  // namespace formic::lua
