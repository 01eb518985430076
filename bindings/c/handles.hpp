// The table behind every handle. An id is a slot's index, a kind, and how often the slot has been used. Slots
// never move or go away, so any id can be checked without a lock.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

namespace formic::c {

enum class Kind : std::uint8_t { Program = 1, World, Snapshot, Watcher, Population, Column };

class Handles {
public:
    static std::uint64_t add(Kind kind, void* object);
    /// Gives the object back. Of two threads that remove one id, the second is refused.
    static void* remove(Kind kind, std::uint64_t id);

    /// Refuses an id that does not stand for a living object of this kind.
    static void* find(Kind kind, std::uint64_t id) { return slot_of(kind, id).object; }

    /// Nothing is removed while this is held.
    static std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex); }

private:
    struct Slot {
        std::atomic<std::uint64_t> id{0};
        void* object = nullptr;
        std::uint64_t next_free = 0;  ///< The id that the next free slot had last, or 0.
    };

    static constexpr unsigned kind_shift = 24;
    static constexpr unsigned use_shift = 28;
    static constexpr std::uint64_t most_slots = 1U << kind_shift;
    static constexpr std::uint64_t page_slots = 1024;

    static Kind kind_of(std::uint64_t id) { return static_cast<Kind>(id % (1U << use_shift) >> kind_shift); }

    static Slot* slot_at(std::uint64_t id) {
        Slot* const page = pages[id % most_slots / page_slots].load(std::memory_order_acquire);
        return page != nullptr ? page + id % page_slots : nullptr;
    }

    static Slot& slot_of(Kind kind, std::uint64_t id) {
        Slot* const slot = slot_at(id);
        if (slot == nullptr || kind_of(id) != kind || slot->id.load(std::memory_order_acquire) != id)
            refuse_id(kind, id);
        return *slot;
    }

    [[noreturn]] static void refuse_id(Kind kind, std::uint64_t id);

    // None has a destructor to run, so a finaliser can still destroy its handles as the process ends.
    static inline std::array<std::atomic<Slot*>, most_slots / page_slots> pages{};
    static inline std::mutex mutex;
    static inline std::uint64_t slots_made = 0;
    static inline std::uint64_t first_free = 0;
};

/// Gives an object to the table, until `destroy`.
template <class T>
std::uint64_t adopt(Kind kind, std::unique_ptr<T> object) {
    const std::uint64_t id = Handles::add(kind, object.get());
    static_cast<void>(object.release());
    return id;
}

template <class T>
void destroy(Kind kind, std::uint64_t id) {
    delete static_cast<T*>(Handles::remove(kind, id));
}

}  // namespace formic::c
