#include "runtime/mail/mailroom.hpp"

#include <algorithm>
#include <tuple>

namespace formic::runtime {
namespace {

// An agent may always keep its own room of each event. Beyond that, the agents of a block share the rest.
constexpr std::uint32_t own_kept_room = 256;
constexpr std::uint32_t most_kept_by_one_agent = 65'536;
constexpr std::size_t shared_kept_room = 8'000'000;

}  // namespace

bool Mailroom::try_reserve(std::uint32_t rows) {
    if (!reacts_) return true;
    if (!desks_.try_reserve(rows)) return false;
    std::fill_n(desks_.data(), rows, Desk());
    return true;
}

// Most rows get one message at most, and need no sorting.
void Mailroom::sort_inbox(std::uint64_t* mask) {
    Buffer<Delivery>& inbox = block_->inbox;
    for (const Delivery& delivery : inbox) {
        ++desks_[delivery.row].messages.size;
        mask[delivery.row / mask_bits] |= std::uint64_t{1} << delivery.row % mask_bits;
    }
    Delivery* shared = inbox.begin();
    for (const Delivery delivery : inbox) {
        EventQueue& messages = desks_[delivery.row].messages;
        if (messages.size == 1) {
            messages.first = delivery.event;
        } else {
            *shared++ = delivery;
        }
    }
    const std::span rest(inbox.begin(), shared);
    std::sort(rest.begin(), rest.end(), [](const Delivery& a, const Delivery& b) {
        return std::tie(a.row, a.due, a.sender_rank, a.serial) <
               std::tie(b.row, b.due, b.sender_rank, b.serial);
    });
    for (const Delivery& delivery : rest) desks_[delivery.row].messages = {};
    for (const Delivery& delivery : rest) {
        desks_[delivery.row].messages.push(block_->pool, delivery.event);
        desks_[delivery.row].own_messages += queued(delivery.event).label != Symbol() ? 1 : 0;
    }
    inbox.clear();
}

void Mailroom::refuse_messages(Row row, Agent agent) {
    desks_[row].own_messages = 0;
    EventQueue& messages = desks_[row].messages;
    while (messages.size > 0) drop(messages.pop(block_->pool), agent, Undelivered::Stopped);
}

void Mailroom::drop(WordPool::Id id, Agent receiver, Undelivered reason) {
    const std::array<Word, 4> words{queued(id).event_type, queued(id).sender.row,
                                    queued(id).sender.generation, static_cast<Word>(reason)};
    std::copy(words.begin(), words.end(), block_->post(Block::undelivered, receiver, words.size()));
    discard(id);
}

template <class Unwanted>
std::uint32_t Mailroom::discard_if(EventQueue& queue, const Unwanted& unwanted) {
    const std::uint32_t before = queue.size;
    for (EventQueue old = std::exchange(queue, {}); old.size > 0;) {
        const WordPool::Id id = old.pop(block_->pool);
        if (unwanted(queued(id))) {
            discard(id);
        } else {
            queue.push(block_->pool, id);
        }
    }
    return before - queue.size;
}

void Mailroom::cancel_messages(Row row, Symbol label) {
    if (!reacts_ || desks_[row].own_messages == 0) return;
    desks_[row].own_messages -=
        discard_if(desks_[row].messages, [&](const QueuedEvent& message) { return message.label == label; });
}

void Mailroom::withdraw_endings(Row row, StateIndex state, HeldEndings& endings) {
    const auto withdraw = [&](const QueuedEvent& event) {
        const bool wanted = event.reach.state == state && event.event_type <= EventTypes::failed;
        if (wanted) endings.add(event.event_type);
        return wanted;
    };
    waiting_ -= discard_if(desks_[row].raised, withdraw);
    waiting_ -= discard_if(desks_[row].released, withdraw);
    if (can_keep() && discard_if(kept(row), withdraw) > 0) kept_in_block_.reset();
}

void Mailroom::put_back_ending(Row row) {
    if (event(row).event_type > EventTypes::failed) return;
    EventQueue alone;
    alone.push(block_->pool, std::exchange(desks_[row].event, 0));
    desks_[row].raised.take_ahead(block_->pool, alone);
    ++waiting_;
}

Word* Mailroom::raise(Row row, const QueuedEvent& header) {
    EventQueue& raised = desks_[row].raised;
    if (raised.size >= most_raised_events) return nullptr;
    raised.push(block_->pool,
                QueuedEvent::add(block_->pool, header, event_types_[header.event_type].words()));
    ++waiting_;
    return QueuedEvent::payload(block_->pool, raised.last);
}

bool Mailroom::open_waiting(Row row) {
    Desk& desk = desks_[row];
    if (!open_first(row, desk.raised)) {
        if (!open_first(row, desk.released)) return false;
        queued(desk.event).next = once_released;
    }
    --waiting_;
    return true;
}

void Mailroom::keep(Row row, Reach reach) {
    if (!has_room_to_keep(row)) drop_oldest_kept(row, key(row));
    const WordPool::Id original = desks_[row].event;
    QueuedEvent header = queued(original);
    header.reach = reach;
    WordPool& pool = block_->pool;
    const WordPool::Id copy = QueuedEvent::add(pool, header, payload_words(original));
    std::copy_n(QueuedEvent::payload(pool, original), payload_words(original),
                QueuedEvent::payload(pool, copy));
    kept(row).push(pool, copy);
    if (kept_in_block_) ++*kept_in_block_;
}

bool Mailroom::has_room_to_keep(Row row) {
    if (kept(row).size < own_kept_room) return true;
    if (!kept_in_block_) {
        std::size_t sum = 0;
        const std::uint32_t rows = block_->rows_of(storage_);
        for (std::uint32_t other = 0; other < rows; ++other) sum += kept(static_cast<Row>(other)).size;
        kept_in_block_ = sum;
    }
    return kept(row).size < most_kept_by_one_agent && *kept_in_block_ < shared_kept_room;
}

// A flood of one event must not push out a rare one, so it drops nothing while that kind has its own room.
void Mailroom::drop_oldest_kept(Row row, EventKey kind) {
    EventQueue& queue = kept(row);
    const auto is_alike = [&](WordPool::Id id) { return table_.key_of(queued(id).event_type) == kind; };
    std::uint32_t alike = 0;
    for (WordPool::Id id = queue.first; id != 0 && alike < own_kept_room; id = queued(id).next)
        alike += is_alike(id) ? 1 : 0;
    if (alike < own_kept_room) return;
    EventQueue older;
    while (!is_alike(queue.first)) older.push(block_->pool, queue.pop(block_->pool));
    drop(queue.pop(block_->pool), storage_.agent_at(block_->first_row + row), Undelivered::CrowdedOut);
    queue.take_ahead(block_->pool, older);
    if (kept_in_block_) --*kept_in_block_;
}

void Mailroom::release(Row row, const QueuedEvent& header, std::span<const Word> payload) {
    if (!reacts_) return;
    const WordPool::Id id =
        QueuedEvent::add(block_->pool, header, static_cast<std::uint32_t>(payload.size()));
    std::copy(payload.begin(), payload.end(), QueuedEvent::payload(block_->pool, id));
    desks_[row].released.push(block_->pool, id);
    ++waiting_;
}

template <class Wanted>
void Mailroom::release_if(Row row, const Wanted& wanted) {
    EventQueue released;
    for (EventQueue all = std::exchange(kept(row), {}); all.size > 0;) {
        const WordPool::Id id = all.pop(block_->pool);
        (wanted(queued(id)) ? released : kept(row)).push(block_->pool, id);
    }
    waiting_ += released.size;
    if (kept_in_block_) *kept_in_block_ -= released.size;
    desks_[row].released.take_ahead(block_->pool, released);
}

void Mailroom::release_kept(Row row) {
    release_if(row, [](const QueuedEvent& event) { return !event.reach.is_deferred; });
}

// What the states around it defer goes along, or it would overtake the events that they defer again.
void Mailroom::release_deferred(Row row, StateIndex state) {
    release_if(row, [&](const QueuedEvent& event) {
        bool is_deferred = false;
        for (StateIndex around = state; around != no_state && !is_deferred;
             around = table_.program().states[around].parent)
            is_deferred = table_.waits_for(event, around);
        return is_deferred;
    });
}

void Mailroom::forget_kept(Row row) {
    if (can_keep()) discard_all(kept(row));
}

void Mailroom::close(Row row) {
    Desk& desk = desks_[row];
    if (desk.event != 0) discard(std::exchange(desk.event, 0));
    if (waiting_ == 0) return;
    waiting_ -= desk.raised.size + desk.released.size;
    discard_all(desk.raised);
    discard_all(desk.released);
}

}  // namespace formic::runtime
