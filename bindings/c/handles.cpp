#include "handles.hpp"

#include <string>

#include "boundary.hpp"

namespace formic::c {

std::uint64_t Handles::add(Kind kind, void* object) {
    const auto locked = lock();
    std::uint64_t earlier = first_free;
    if (earlier != 0) {
        first_free = slot_at(earlier)->next_free;
    } else {
        if (slots_made == most_slots) refuse(FORMIC_FAILED, "there are too many handles; destroy some");
        if (slots_made % page_slots == 0)
            pages[slots_made / page_slots].store(new Slot[page_slots], std::memory_order_release);
        earlier = slots_made++;
    }
    const std::uint64_t id = ((earlier >> use_shift) + 1) << use_shift |
                             static_cast<std::uint64_t>(kind) << kind_shift | earlier % most_slots;
    slot_at(id)->object = object;
    slot_at(id)->id.store(id, std::memory_order_release);
    return id;
}

void* Handles::remove(Kind kind, std::uint64_t id) {
    const auto locked = lock();
    Slot& slot = slot_of(kind, id);
    slot.id.store(0, std::memory_order_release);
    // A slot is retired rather than let an old id come true again.
    if (~id >> use_shift != 0) slot.next_free = std::exchange(first_free, id);
    return std::exchange(slot.object, nullptr);
}

void Handles::refuse_id(Kind kind, std::uint64_t id) {
    constexpr std::array names{"", "program", "world", "snapshot", "watcher", "population", "column"};
    const std::string name = names[static_cast<std::size_t>(kind)];
    if (kind_of(id) != kind) refuse(FORMIC_INVALID_ARGUMENT, "the handle is not that of a " + name);
    const bool part = kind == Kind::Population || kind == Kind::Column;
    refuse(FORMIC_STALE_HANDLE, "the " + name + (part ? "'s world" : "") + " has been destroyed");
}

}  // namespace formic::c
