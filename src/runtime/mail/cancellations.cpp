#include "runtime/mail/cancellations.hpp"

#include <xxhash.h>

namespace formic::runtime {

std::size_t Cancellations::home(Key key) const {
    return wrap(XXH3_64bits(&key, sizeof key));
}

std::size_t Cancellations::find(Key key) const {
    std::size_t place = home(key);
    while (table_[place].messages != 0 && table_[place].key != key) place = wrap(place + 1);
    return place;
}

void Cancellations::grow() {
    Buffer<Entry> old(allocator_);
    old.swap(table_);
    table_.resize(std::max<std::size_t>(64, 2 * old.size()));
    std::fill(table_.begin(), table_.end(), Entry());
    for (const Entry& entry : old) {
        if (entry.messages != 0) table_[find(entry.key)] = entry;
    }
}

void Cancellations::add(Key key, bool counted) {
    if (2 * used_ >= table_.size()) grow();
    Entry& entry = table_[find(key)];
    if (entry.messages == 0) {
        entry = {key};
        ++used_;
    }
    ++entry.messages;
    ++entry.standing.all;
    entry.standing.counted += counted ? 1 : 0;
}

void Cancellations::remove(Key key, bool counted, bool cancelled) {
    std::size_t gap = find(key);
    table_[gap].standing.all -= cancelled ? 0 : 1;
    table_[gap].standing.counted -= counted && !cancelled ? 1 : 0;
    if (--table_[gap].messages > 0) return;
    --used_;
    // No entry may be left with a free place between it and its home.
    for (std::size_t next = wrap(gap + 1); table_[next].messages != 0; next = wrap(next + 1)) {
        if (wrap(next - home(table_[next].key)) >= wrap(next - gap))
            std::swap(table_[std::exchange(gap, next)], table_[next]);
    }
}

Cancellations::Tally Cancellations::cancel(Key key, std::uint64_t next_serial) {
    if (used_ == 0) return {};
    Entry& entry = table_[find(key)];
    entry.cancelled_below = next_serial;
    return std::exchange(entry.standing, {});
}

}  // namespace formic::runtime
