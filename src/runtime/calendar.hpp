#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/time.hpp"
#include "runtime/tape.hpp"

namespace formic::runtime {

/// Entries that have a time `due`, kept in no order on shelves by how far off they are. Each shelf is looked
/// through an eighth as often as the one below, so an entry costs a few sequential reads however many there
/// are.
template <class Entry>
class Calendar {
public:
    explicit Calendar(Allocator& allocator) : allocator_(allocator) {}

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
        for (const Shelf& shelf : shelves_) {
            for (const Page& page : shelf.pages) std::for_each(page.begin(), page.end(), visit);
        }
    }
    [[nodiscard]] std::size_t size() const { return size_; }

    /// For a clock that starts anew.
    void clear() {
        for (Shelf& shelf : shelves_) {
            while (!shelf.pages.empty()) give_up_page(shelf);
            shelf.next_visit = 0;
        }
        size_ = 0;
    }
    void copy(Tape& tape) {
        tape(size_);
        for (Shelf& shelf : shelves_) {
            tape(shelf.next_visit);
            const std::size_t pages = tape.as_it_was(shelf.pages.size());
            while (shelf.pages.size() < pages) add_page(shelf);
            while (shelf.pages.size() > pages) give_up_page(shelf);
            for (Page& page : shelf.pages) tape(page);
        }
    }

private:
    static constexpr std::size_t shelf_count = 6;
    static constexpr Flicks shortest_period = flicks_per_second / 8;

    static constexpr std::size_t page_entries = 256;

    /// Shelves take pages from one stock, so growing copies nothing, and what one gives up serves the next.
    using Page = Buffer<Entry>;
    struct Shelf {
        std::vector<Page> pages;  ///< All but the last are full, and none is empty.
        Flicks next_visit = 0;    ///< Above the lowest shelf, all entries are due later than this.
    };

    void add_page(Shelf& shelf) {
        if (stock_.empty() && !stock_.emplace_back(allocator_).try_reserve(page_entries)) out_of_memory();
        shelf.pages.push_back(std::move(stock_.back()));
        stock_.pop_back();
    }

    void give_up_page(Shelf& shelf) {
        shelf.pages.back().clear();
        stock_.push_back(std::move(shelf.pages.back()));
        shelf.pages.pop_back();
    }

    // An entry goes no higher than its distance warrants, so each shelf is used alike at all times.
    void shelve(const Entry& entry, std::size_t highest) {
        std::size_t level = 0;
        while (level < highest && entry.due > shelves_[level + 1].next_visit) ++level;
        Shelf& shelf = shelves_[level];
        if (shelf.pages.empty() || shelf.pages.back().size() == page_entries) add_page(shelf);
        shelf.pages.back().push_back(entry);
    }

    template <class Remove>
    std::size_t remove_from(Shelf& shelf, const Remove& remove) {
        std::size_t removed = 0;
        for (std::size_t page = shelf.pages.size(); page-- > 0;) {
            Entry* const entries = shelf.pages[page].data();
            for (std::size_t i = shelf.pages[page].size(); i-- > 0;) {
                if (!remove(entries[i])) continue;
                ++removed;
                Page& last = shelf.pages.back();
                entries[i] = last.back();
                last.pop_back();
                if (last.empty()) give_up_page(shelf);
            }
        }
        return removed;
    }

    Allocator& allocator_;
    std::array<Shelf, shelf_count> shelves_;
    std::vector<Page> stock_;
    std::size_t size_ = 0;
};

}  // namespace formic::runtime
