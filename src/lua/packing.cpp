#include "lua/packing.hpp"

#include <algorithm>

namespace formic::lua {
namespace {

// Most floats end in zeros, and a save spends nothing on those that lead.
std::uint64_t turned(Item::Kind kind, std::uint64_t bits) {
    return kind == Item::Kind::Float ? __builtin_bswap64(bits) : bits;
}

}  // namespace

PackedItem pack_plain(const Item& item) {
    return {item.kind, turned(item.kind, item.bits), std::string(item.text)};
}

Item unpack_plain(const PackedItem& item) {
    return {item.kind, turned(item.kind, item.number), item.text};
}

Packing::Packing(Graph& graph, std::span<Object> roots, std::size_t originals,
                 std::function<std::uint64_t(std::size_t)> number_original)
    : graph_(graph),
      originals_(originals),
      number_original_(std::move(number_original)),
      is_reached_(graph.objects.size() - originals),
      numbers_(is_reached_.size()) {
    reach_all(roots);
    const auto prune = [&](Object& holder) {
        std::erase_if(holder.slots, [&](const Slot& slot) { return !lasts(holder, slot); });
    };
    for (Object& root : roots) prune(root);
    for (const std::size_t index : reached_) {
        prune(graph_.objects[index]);
        if (graph_.objects[index].age != 0) numbered_.push_back(index);
    }
    // `pairs` goes by age, so these must be made again in that order. The others are numbered as they are
    // met.
    std::ranges::sort(numbered_, {}, [&](std::size_t index) { return graph_.objects[index].age; });
    for (std::uint64_t number = 0; const std::size_t index : numbered_)
        numbers_[index - originals_] = ++number;
}

bool Packing::is_held(const Item& item) const {
    if (item.kind == Item::Kind::Agent) return graph_.is_living(item.agent());
    return item.kind != Item::Kind::Object || item.bits < originals_ || is_reached_[item.bits - originals_];
}

bool Packing::lasts(const Object& holder, const Slot& slot) const {
    return slot.key.kind == Item::Kind::Nil ||
           ((!holder.has_weak_keys || is_held(slot.key)) && (!holder.has_weak_values || is_held(slot.value)));
}

void Packing::reach(const Item& item) {
    if (item.kind != Item::Kind::Object || is_held(item)) return;
    is_reached_[item.bits - originals_] = true;
    reached_.push_back(item.bits);
}

void Packing::reach(const Object& holder, const Slot& slot) {
    if (!lasts(holder, slot)) return doubtful_.push_back({&holder, &slot});
    reach(slot.key);
    reach(slot.value);
}

void Packing::reach_all(std::span<const Object> roots) {
    const auto reach_slots = [&](const Object& holder) {
        for (const Slot& slot : holder.slots) reach(holder, slot);
    };
    std::ranges::for_each(roots, reach_slots);
    for (std::size_t done = 0; done < reached_.size();) {
        while (done < reached_.size()) reach_slots(graph_.objects[reached_[done++]]);
        for (const auto& [holder, slot] : std::exchange(doubtful_, {})) reach(*holder, *slot);
    }
}

PackedItem Packing::pack(const Item& item) {
    if (item.kind != Item::Kind::Object) return pack_plain(item);
    if (item.bits < originals_) return {item.kind, 2 * number_original_(item.bits) + 1};
    std::uint64_t& number = numbers_[item.bits - originals_];
    if (number == 0) {
        numbered_.push_back(item.bits);
        number = numbered_.size();
    }
    return {item.kind, 2 * (number - 1)};
}

std::vector<PackedSlot> Packing::pack(std::span<const Slot> slots) {
    std::vector<PackedSlot> packed;
    packed.reserve(slots.size());
    for (const Slot& slot : slots) packed.push_back({pack(slot.key), pack(slot.value)});
    return packed;
}

std::vector<PackedObject> Packing::objects() {
    std::vector<PackedObject> packed;
    while (packed.size() < numbered_.size()) {
        Object& object = graph_.objects[numbered_[packed.size()]];
        graph_.sort(object.slots);
        packed.push_back({object.kind, object.digest, pack(object.slots)});
    }
    return packed;
}

void Unpacking::begin(Graph& graph, std::span<const PackedObject> objects, std::span<const Item> originals) {
    graph_ = &graph;
    objects_ = objects;
    originals_ = originals;
    made_.assign(objects.size(), {});
    is_noted_.assign(objects.size(), false);
    unfilled_.clear();
    has_lost_ = false;
    // A function needs its variables at once.
    for (const bool variables : {true, false}) {
        for (std::size_t i = 0; i < objects.size(); ++i) {
            if ((objects[i].kind == Object::Kind::Variable) == variables) made_[i] = make(objects[i]);
        }
    }
}

Item Unpacking::make(const PackedObject& object) {
    if (object.kind == Object::Kind::Table) return graph_->make_table();
    if (object.kind == Object::Kind::Variable) return graph_->make_variable();
    slots_.clear();
    for (const auto& [key, value] : object.slots)
        slots_.push_back({find(key).value_or(Item{}), find(value).value_or(Item{})});
    if (object.kind == Object::Kind::Vector) return graph_->make_vector(slots_);
    if (object.kind == Object::Kind::View) return graph_->make_view(slots_);
    return object.kind == Object::Kind::Function ? graph_->make_function(object.digest, slots_) : Item{};
}

std::optional<Item> Unpacking::find(const PackedItem& item) const {
    if (item.kind != Item::Kind::Object) return unpack_plain(item);
    const std::span<const Item> known = item.number % 2 == 0 ? std::span<const Item>(made_) : originals_;
    const std::uint64_t index = item.number / 2;
    if (index >= known.size() || known[index].kind == Item::Kind::Nil) return std::nullopt;
    return known[index];
}

std::optional<Item> Unpacking::find_and_note(const PackedItem& item) {
    const std::optional<Item> found = find(item);
    has_lost_ = has_lost_ || !found;
    if (found && item.kind == Item::Kind::Object && item.number % 2 == 0 && !is_noted_[item.number / 2]) {
        is_noted_[item.number / 2] = true;
        unfilled_.push_back(item.number / 2);
    }
    return found;
}

void Unpacking::fill(std::size_t index) {
    const PackedObject& object = objects_[index];
    if (is_made_of_parts(object.kind)) return;
    for (const PackedSlot& slot : object.slots) {
        const std::optional<Item> key = find_and_note(slot.key);
        const std::optional<Item> value = find_and_note(slot.value);
        if (key && value && object.kind != Object::Kind::Function &&
            !graph_->write(made_[index].bits, {*key, *value}))
            has_lost_ = true;
    }
}

std::optional<Item> Unpacking::unpack(const PackedItem& item) {
    const std::optional<Item> found = find_and_note(item);
    while (!unfilled_.empty()) {
        const std::size_t index = unfilled_.back();
        unfilled_.pop_back();
        fill(index);
    }
    return found;
}

}  // namespace formic::lua
