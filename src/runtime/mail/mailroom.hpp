#pragma once

#include <algorithm>
#include <bit>
#include <optional>

#include "runtime/agents/agent_table.hpp"

namespace formic::runtime {

/// The last word of a `Block::undelivered` entry.
enum class Undelivered : std::uint8_t { Stopped, CrowdedOut };

/// The ends of one state that wait, in a cell: a bit for each, set for `failed`, below one that marks the
/// start.
struct HeldEndings {
    Word bits = 0;

    /// It holds the oldest 31.
    void add(EventTypeId ending) {
        if (bits >> 31U == 0) bits = std::max(bits, Word{1}) << 1U | (ending == EventTypes::failed ? 1U : 0U);
    }
    /// From the oldest.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (Word bit = std::bit_floor(bits) >> 1U; bit != 0; bit >>= 1U)
            visit((bits & bit) != 0 ? EventTypes::failed : EventTypes::done);
    }
};

/// The events of the block that a thread is working on: the one that each row is handling, and those that
/// wait. Between calls into the interpreter only kept events remain, and they are in a column.
class Mailroom {
public:
    /// Unless it `reacts`, the behaviour has no events, and the mailroom takes no memory.
    Mailroom(const AgentTable& table, bool reacts, Allocator& allocator)
        : table_(table),
          storage_(table.storage()),
          event_types_(table.event_types()),
          reacts_(reacts),
          desks_(allocator) {}

    [[nodiscard]] bool try_reserve(std::uint32_t rows);
    void open(Block& block) {
        block_ = &block;
        kept_in_block_.reset();
    }
    /// Empties the inbox onto the rows, and marks those that got anything.
    void sort_inbox(std::uint64_t* mask);
    /// Makes the row's next message its event. False if there is none.
    bool open_message(Row row) {
        Desk& desk = desks_[row];
        if (!open_first(row, desk.messages)) return false;
        if (std::exchange(queued(desk.event).label, {}) != Symbol() && desk.own_messages > 0)
            --desk.own_messages;
        return true;
    }
    /// Drops the messages that the row has not opened.
    void refuse_messages(Row row, Agent agent);

    /// Drops those that it has sent to itself with this label. They are due, so the commit would be too late.
    void cancel_messages(Row row, Symbol label);

    /// Gives the place for the payload, or null if too many events wait.
    Word* raise(Row row, const QueuedEvent& header);
    /// Makes the oldest raised event, or else the oldest released one, the row's event. False if there is
    /// none.
    bool open_waiting(Row row);
    /// Whether the row's event has been kept, and is being handled anew.
    [[nodiscard]] bool is_released(Row row) const { return event(row).next == once_released; }
    /// These two take the `Handler::passing` of a transition that has `continue`.
    void note_passed(Row row, std::uint8_t passing) { queued(desks_[row].event).label.id |= 1U << passing; }
    [[nodiscard]] bool has_passed(Row row, std::uint8_t passing) const {
        return (event(row).label.id >> passing & 1U) != 0;
    }
    [[nodiscard]] bool has_waiting(Row row) const {
        return desks_[row].raised.size + desks_[row].released.size > 0;
    }
    /// Whether some row has an event waiting.
    [[nodiscard]] bool any_waiting() const { return waiting_ > 0; }

    /// Keeps a copy of the row's event for later. Where there is no room, an older one of its kind is
    /// dropped.
    void keep(Row row, Reach reach);
    [[nodiscard]] bool can_keep() const { return storage_.has(storage_.slots().kept); }
    /// How many of the row's events are kept or released. The behaviour must be one that can keep them.
    [[nodiscard]] std::uint32_t backlog(Row row) const { return kept(row).size + desks_[row].released.size; }
    /// For an uninterruptible state that is exited.
    void release_kept(Row row);
    /// For a state that defers events, and is exited.
    void release_deferred(Row row, StateIndex state);
    /// Adds an event behind those that are released.
    void release(Row row, const QueuedEvent& header, std::span<const Word> payload);
    void forget_kept(Row row);
    /// Takes each `done` and `failed` that waits for the state out of the queues, and adds it to `endings`.
    void withdraw_endings(Row row, StateIndex state, HeldEndings& endings);
    /// If the row's event is a `done` or `failed`, has it wait again.
    void put_back_ending(Row row);
    /// Ends the row's event, and forgets those that wait.
    void close(Row row);

    [[nodiscard]] const QueuedEvent& event(Row row) const { return queued(desks_[row].event); }
    /// That of the row's event, or null if it has none.
    [[nodiscard]] const Word* payload(Row row) const {
        const bool has_one = reacts_ && desks_[row].event != 0;
        return has_one ? QueuedEvent::payload(block_->pool, desks_[row].event) : nullptr;
    }
    [[nodiscard]] EventKey key(Row row) const { return table_.key_of(event(row).event_type); }
    [[nodiscard]] const AgentTable& table() const { return table_; }

private:
    /// An open event is in no queue, so its `next` can hold this mark.
    static constexpr WordPool::Id once_released = ~WordPool::Id{0};

    struct Desk {
        WordPool::Id event = 0;
        std::uint32_t own_messages = 0;  ///< How many of `messages` have a label.
        EventQueue messages;
        EventQueue raised;
        EventQueue released;
    };

    [[nodiscard]] QueuedEvent& queued(WordPool::Id id) const { return QueuedEvent::at(block_->pool, id); }
    [[nodiscard]] std::uint32_t payload_words(WordPool::Id id) const {
        return event_types_[queued(id).event_type].words();
    }
    [[nodiscard]] EventQueue& kept(Row row) const {
        return storage_.values<EventQueue>(storage_.slots().kept)[block_->first_row + row];
    }
    void discard(WordPool::Id id) { block_->pool.remove(id, QueuedEvent::header_words + payload_words(id)); }
    void discard_all(EventQueue& queue) {
        while (queue.size > 0) discard(queue.pop(block_->pool));
    }
    /// Discards a message, and tells the host why.
    void drop(WordPool::Id id, Agent receiver, Undelivered reason);
    [[nodiscard]] bool has_room_to_keep(Row row);
    void drop_oldest_kept(Row row, EventKey kind);
    /// Gives how many it discarded.
    template <class Unwanted>
    std::uint32_t discard_if(EventQueue& queue, const Unwanted& unwanted);
    /// They go ahead of those that were released before.
    template <class Wanted>
    void release_if(Row row, const Wanted& wanted);
    bool open_first(Row row, EventQueue& queue) {
        if (queue.size == 0) return false;
        if (desks_[row].event != 0) discard(desks_[row].event);
        desks_[row].event = queue.pop(block_->pool);
        return true;
    }

    const AgentTable& table_;
    const Storage& storage_;
    const EventTypes& event_types_;
    bool reacts_;
    Block* block_ = nullptr;
    Buffer<Desk> desks_;  ///< By row.
    std::size_t waiting_ = 0;
    std::optional<std::size_t> kept_in_block_;  ///< It is counted only once a row has used up its own room.
};

}  // namespace formic::runtime
