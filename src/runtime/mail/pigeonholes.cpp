#include "runtime/mail/pigeonholes.hpp"

#include <limits>

#include "runtime/agents/handles.hpp"

namespace formic::runtime {

Pigeonholes::Id Pigeonholes::first_in_row_of(Agent receiver) const {
    const std::uint32_t population = population_of(receiver);
    const bool has_row = population < firsts_.size() && receiver.row < firsts_[population].size();
    return has_row ? firsts_[population][receiver.row] : 0;
}

Pigeonholes::Id Pigeonholes::add(const Message& message, bool waiting) {
    while (firsts_.size() <= population_of(message.receiver)) firsts_.emplace_back(allocator_);
    Buffer<Id>& firsts = firsts_[population_of(message.receiver)];
    while (firsts.size() <= message.receiver.row) firsts.push_back(0);
    while (free_ == 0) {
        if (letters_.size() == std::numeric_limits<Id>::max()) out_of_memory();
        free_ = static_cast<Id>(letters_.size());
        letters_.push_back({});
    }
    const Id id = std::exchange(free_, letters_[free_].next);
    const Id next = std::exchange(firsts[message.receiver.row], id);
    letters_[id] = {message, waiting, 0, next};
    if (next != 0) letters_[next].previous = id;
    ++size_;
    return id;
}

void Pigeonholes::remove(Id id) {
    const Letter letter = std::exchange(letters_[id], {.next = free_});
    free_ = id;
    const Agent receiver = letter.message.receiver;
    (letter.previous != 0 ? letters_[letter.previous].next : firsts_[population_of(receiver)][receiver.row]) =
        letter.next;
    if (letter.next != 0) letters_[letter.next].previous = letter.previous;
    if (--size_ > 0) return;
    letters_.clear();
    free_ = 0;
}

void Pigeonholes::clear() {
    letters_.clear();
    firsts_.clear();
    free_ = 0;
    size_ = 0;
}

void Pigeonholes::copy(SnapshotStream& stream) {
    stream(letters_, free_, size_);
    const std::size_t populations = stream.as_it_was(firsts_.size());
    for (std::size_t population = 0; population < firsts_.size(); ++population)
        population < populations ? stream(firsts_[population]) : firsts_[population].clear();
}

}  // namespace formic::runtime
