#pragma once

#include <cstdint>
#include <vector>

#include "runtime/agents/events.hpp"
#include "runtime/memory/snapshot_stream.hpp"

namespace formic::runtime {

/// Messages that can be found by their receiver.
class Pigeonholes {
public:
    /// 0 is no letter.
    using Id = std::uint32_t;
    struct Letter {
        Message message;       ///< Its event type is `none` in a free place.
        bool waiting = false;  ///< For its receiver to be resumed. Otherwise a calendar has a ticket for it.
        Id previous = 0;
        Id next = 0;
    };

    explicit Pigeonholes(Allocator& allocator) : allocator_(allocator), letters_(allocator) {}

    Id add(const Message& message, bool waiting);
    void remove(Id id);
    Letter& operator[](Id id) const { return letters_[id]; }
    [[nodiscard]] std::size_t size() const { return size_; }

    // These two call `visit(id)`, which may remove that letter.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (Id id = 1; id < letters_.size(); ++id) {
            if (letters_[id].message.event_type != EventTypes::none) visit(id);
        }
    }
    template <class Visit>
    void for_each_to(Agent receiver, const Visit& visit) const {
        for (Id next = first_in_row_of(receiver); next != 0;) {
            const Id id = std::exchange(next, letters_[next].next);
            if (letters_[id].message.receiver == receiver) visit(id);
        }
    }

    void clear();
    void copy(SnapshotStream& stream);

private:
    [[nodiscard]] Id first_in_row_of(Agent receiver) const;

    Allocator& allocator_;
    Buffer<Letter> letters_;
    std::vector<Buffer<Id>> firsts_;  ///< By population and row.
    Id free_ = 0;
    std::size_t size_ = 0;
};

}  // namespace formic::runtime
