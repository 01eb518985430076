#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/time.hpp"
#include "runtime/memory/snapshot_stream.hpp"

namespace formic::runtime {

/// Entries that have a time `due`, in no order. Those of the next two seconds lie in a wheel of short slots,
/// and are read when their slot comes. Later ones lie on shelves, of which each is looked through an eighth
/// as often as the one below. So an entry costs a few sequential reads however many there are.
template <class Entry>
class Calendar {
public:
    explicit Calendar(Allocator& allocator) : allocator_(allocator) {}

    void add(const Entry& entry) { add_for(entry.due) = entry; }
    /// Gives the place for an entry, which must get that time.
    Entry& add_for(Flicks due) {
        ++size_;
        return room_in(pile_for(due, shelf_count));
    }

    /// Moves the entries that are due to `due`.
    void take_due(Flicks now, Buffer<Entry>& due) {
        const Flicks first = std::exchange(slot_, now / slot_length);
        const std::size_t before = due.size();
        if (size_ == 0) return;
        const auto sort_out = [&](Pile pile, std::size_t shelves) {
            empty(pile, [&](const Entry& entry) {
                if (entry.due <= now) return due.push_back(entry);
                file(entry, shelves);
            });
        };
        // Piles are taken off first, since the wheel may come round to one that is being filled anew.
        std::array<Pile, slot_count> past;  // NOLINT(cppcoreguidelines-pro-type-member-init)
        const auto count = static_cast<std::size_t>(std::min<Flicks>(slot_ - first + 1, slot_count));
        for (std::size_t i = 0; i < count; ++i)
            past[i] = std::exchange(wheel_[(first + i) % slot_count], no_page);
        for (std::size_t i = 0; i < count; ++i) sort_out(past[i], 0);
        for (std::size_t level = shelf_count; level > 0; --level) {
            Shelf& shelf = shelves_[level - 1];
            if (now < shelf.next_visit) continue;
            shelf.next_visit = now + (flicks_per_second << 3 * (level - 1));
            sort_out(std::exchange(shelf.pile, no_page), level);
        }
        size_ -= due.size() - before;
    }

    template <class Remove>
    void remove_if(const Remove& remove) {
        for_each_pile(*this, [&](Pile& pile) {
            empty(std::exchange(pile, no_page), [&](const Entry& entry) {
                if (!remove(entry)) return put(pile, entry);
                --size_;
            });
        });
    }
    template <class Visit>
    void for_each(const Visit& visit) const {
        for_each_pile(*this, [&](Pile pile) {
            for (; pile != no_page; pile = pages_[pile].below)
                std::for_each(pages_[pile].entries.begin(), pages_[pile].entries.end(), visit);
        });
    }
    [[nodiscard]] std::size_t size() const { return size_; }

    /// For a clock that starts anew.
    void clear() {
        remove_if([](const Entry&) { return true; });
        shelves_ = {};
        slot_ = 0;
    }
    void copy(SnapshotStream& stream) {
        stream(wheel_, shelves_, slot_, stock_, size_);
        const std::size_t pages = stream.as_it_was(pages_.size());
        for (Pile page = 0; page < pages; ++page) stream(pages_[page].entries, pages_[page].below);
        for (auto page = static_cast<Pile>(pages); page < pages_.size(); ++page) give_up(page);
    }

private:
    static constexpr std::size_t slot_count = 128;
    static constexpr Flicks slot_length = flicks_per_second / 64;
    static constexpr std::size_t shelf_count = 4;
    static constexpr std::size_t page_entries = 128;

    /// Its top page. Piles take pages from one stock, so growing copies nothing.
    using Pile = std::uint32_t;
    static constexpr Pile no_page = 0;
    struct Page {
        Buffer<Entry> entries;
        Pile below = no_page;
    };
    struct Shelf {
        Pile pile = no_page;
        Flicks next_visit = 0;  ///< All its entries are due later than this.
    };

    template <class Self, class Visit>
    static void for_each_pile(Self& self, const Visit& visit) {
        if (self.size_ == 0) return;
        for (auto& pile : self.wheel_) visit(pile);
        for (auto& shelf : self.shelves_) visit(shelf.pile);
    }

    /// On the wheel, or on one of the lowest so many shelves.
    Pile& pile_for(Flicks due, std::size_t shelves) {
        const Flicks slot = std::max(due / slot_length, slot_);
        if (slot - slot_ < static_cast<Flicks>(slot_count))
            return wheel_[static_cast<std::size_t>(slot) % slot_count];
        std::size_t level = 0;
        while (level + 1 < shelves && due > shelves_[level + 1].next_visit) ++level;
        return shelves_[level].pile;
    }

    Entry& room_in(Pile& pile) {
        if (pile == no_page || pages_[pile].entries.size() == page_entries) [[unlikely]]
            pile = take_page(pile);
        return *pages_[pile].entries.extend(1);
    }
    void put(Pile& pile, const Entry& entry) { room_in(pile) = entry; }
    void file(const Entry& entry, std::size_t shelves) { put(pile_for(entry.due, shelves), entry); }

    Pile take_page(Pile below) {
        while (stock_ == no_page) {  // The first page stands for none.
            pages_.push_back({Buffer<Entry>(allocator_)});
            stock_ = static_cast<Pile>(pages_.size() - 1);
        }
        if (!pages_[stock_].entries.try_reserve(page_entries)) out_of_memory();
        const Pile page = stock_;
        stock_ = std::exchange(pages_[page].below, below);
        return page;
    }

    void give_up(Pile page) {
        if (page == no_page) return;
        pages_[page].entries.clear();
        pages_[page].below = std::exchange(stock_, page);
    }

    template <class Visit>
    void empty(Pile pile, const Visit& visit) {
        while (pile != no_page) {
            for (const Entry& entry : pages_[pile].entries.span()) visit(entry);
            give_up(std::exchange(pile, pages_[pile].below));
        }
    }

    Allocator& allocator_;
    std::vector<Page> pages_;
    Pile stock_ = no_page;
    std::array<Pile, slot_count> wheel_{};
    Flicks slot_ = 0;  ///< That of the latest `take_due`, counted from the start of time.
    std::array<Shelf, shelf_count> shelves_{};
    std::size_t size_ = 0;
};

}  // namespace formic::runtime
