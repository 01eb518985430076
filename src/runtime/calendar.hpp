#pragma once

#include <cstdint>
#include <vector>

#include "base/time.hpp"
#include "runtime/buffer.hpp"

namespace formic::runtime {

/// Entries that have a time `due`, kept in no order on shelves by how far off they are. Each shelf is looked
/// through an eighth as often as the one below, so an entry costs a few sequential reads however many there
/// are.
template <class Entry>
class Calendar {
public:
    explicit Calendar(Allocator& allocator) {
        for (std::size_t i = 0; i < shelf_count; ++i) shelves_.push_back({Buffer<Entry>(allocator)});
    }

    void add(const Entry& entry) {
        ++size_;
        shelve(entry, shelf_count - 1);
    }

    /// Moves the entries that are due to `due`.
    void take_due(Flicks now, Buffer<Entry>& due) {
        for (std::size_t level = shelf_count - 1; level > 0; --level) {
            Shelf& shelf = shelves_[level];
            if (now < shelf.next_visit) continue;
            const Flicks next_visit = shelf.next_visit = now + (shortest_period << 3 * (level - 1));
            remove_from(shelf, [&](const Entry& entry) {
                if (entry.due <= next_visit) shelve(entry, level - 1);
                return entry.due <= next_visit;
            });
        }
        size_ -= remove_from(shelves_[0], [&](const Entry& entry) {
            if (entry.due <= now) due.push_back(entry);
            return entry.due <= now;
        });
    }

    template <class Remove>
    void remove_if(const Remove& remove) {
        for (Shelf& shelf : shelves_) size_ -= remove_from(shelf, remove);
    }
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (const Shelf& shelf : shelves_) std::for_each(shelf.entries.begin(), shelf.entries.end(), visit);
    }
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    static constexpr std::size_t shelf_count = 6;
    static constexpr Flicks shortest_period = flicks_per_second / 8;

    struct Shelf {
        Buffer<Entry> entries;
        Flicks next_visit = 0;  ///< Above the lowest shelf, all entries are due later than this.
    };

    // An entry goes no higher than its distance warrants, so each shelf is used alike at all times.
    void shelve(const Entry& entry, std::size_t highest) {
        std::size_t level = 0;
        while (level < highest && entry.due > shelves_[level + 1].next_visit) ++level;
        shelves_[level].entries.push_back(entry);
    }

    template <class Remove>
    static std::size_t remove_from(Shelf& shelf, const Remove& remove) {
        Buffer<Entry>& entries = shelf.entries;
        const std::size_t before = entries.size();
        for (std::size_t i = before; i-- > 0;) {
            if (!remove(entries[i])) continue;
            entries[i] = entries.back();
            entries.pop_back();
        }
        return before - entries.size();
    }

    std::vector<Shelf> shelves_;
    std::size_t size_ = 0;
};

}  // namespace formic::runtime
