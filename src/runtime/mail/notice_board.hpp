#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "runtime/agents/events.hpp"
#include "runtime/mail/calendar.hpp"

namespace formic::runtime {

/// The broadcasts to one population, each held once until all have had it, and what tells whom it is for.
/// A broadcast takes a serial number for each receiver, and is known by the first.
struct NoticeBoard {
    static constexpr std::uint64_t open_ended = ~std::uint64_t{0};

    /// A broadcast that is due.
    struct Notice {
        Message message;
        std::uint64_t tick;  ///< That in which it fell due.
    };
    /// The latest agent in a row to be sent a broadcast.
    struct Reader {
        std::uint32_t generation = 0;
        bool was_paused = false;  ///< Since it was last served.
        // It was sent those whose serial numbers lie in this range.
        std::uint64_t since = 0;
        std::uint64_t until = 0;
        std::uint64_t served = 0;  ///< It has had the notices up to this tick.

        [[nodiscard]] bool was_sent(const Message& message) const {
            return since <= message.serial && message.serial < until;
        }
    };
    /// What tells that the readers need no going through for another broadcast.
    struct Census {
        std::uint64_t epoch = open_ended;
        std::size_t living = 0;
        std::int64_t held = 0;
        friend bool operator==(const Census&, const Census&) = default;
    };

    explicit NoticeBoard(Allocator& allocator) : delayed(allocator), notices(allocator), readers(allocator) {}

    [[nodiscard]] std::size_t size() const { return delayed.size() + notices.size(); }
    [[nodiscard]] std::span<const Notice> notices_after(std::uint64_t tick) const {
        return {std::partition_point(notices.begin(), notices.end(),
                                     [&](const Notice& notice) { return notice.tick <= tick; }),
                notices.end()};
    }
    /// Calls `visit(message, tick)`, with `open_ended` for the tick of one that is not due.
    template <class Visit>
    void for_each(const Visit& visit) const {
        delayed.for_each([&](const Message& message) { visit(message, open_ended); });
        for (const Notice& notice : notices) visit(notice.message, notice.tick);
    }
    /// Calls `visit(message)` with a copy of each that the row's reader has yet to get.
    template <class Visit>
    void for_each_to(std::uint32_t row, const Visit& visit) const {
        const Reader& reader = readers[row];
        for_each([&](const Message& message, std::uint64_t tick) {
            if (reader.was_sent(message) && tick > reader.served) visit(copy_for(row, message));
        });
    }
    [[nodiscard]] Message copy_for(std::uint32_t row, Message message) const {
        message.receiver = {row, readers[row].generation};
        message.counted = false;
        return message;
    }

    void forget_readers() {
        readers.clear();
        census = {};
    }
    void clear() {
        delayed.clear();
        notices.clear();
        forget_readers();
    }
    void copy(SnapshotStream& stream) {
        stream(delayed, notices, readers, must_serve);
        if (stream.restores()) census = {};
    }

    Calendar<Message> delayed;  ///< Also those with no delay, until the next tick.
    Buffer<Notice> notices;     ///< In the order of their ticks.
    Buffer<Reader> readers;     ///< By row. Empty while there is no broadcast.
    bool must_serve = true;     ///< False while only paused agents have notices to get.
    Census census;
    // What the latest census found.
    std::uint32_t receivers = 0;
    std::uint32_t unpaused = 0;
};

}  // namespace formic::runtime
