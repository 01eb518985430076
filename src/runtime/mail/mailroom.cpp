#include "runtime/mail/mailroom.hpp"

#include <algorithm>
#include <tuple>

namespace formic::runtime {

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
    while (messages.size > 0) {
        const WordPool::Id id = messages.pop(block_->pool);
        const std::array<Word, 3> words{queued(id).event_type, queued(id).sender.row,
                                        queued(id).sender.generation};
        std::copy(words.begin(), words.end(), block_->post(Block::undelivered, agent, words.size()));
        discard(id);
    }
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

void Mailroom::forget_endings(Row row, StateIndex state) {
    const auto is_ending = [&](const QueuedEvent& event) {
        return event.only == state && event.event_type <= EventTypes::failed;
    };
    waiting_ -= discard_if(desks_[row].raised, is_ending) + discard_if(desks_[row].released, is_ending);
    if (storage_.has(storage_.slots().kept)) discard_if(kept(row), is_ending);
}

Word* Mailroom::raise(Row row, const QueuedEvent& header) {
    EventQueue& raised = desks_[row].raised;
    if (raised.size == most_raised_events) return nullptr;
    raised.push(block_->pool,
                QueuedEvent::add(block_->pool, header, event_types_[header.event_type].words()));
    ++waiting_;
    return QueuedEvent::payload(block_->pool, raised.last);
}

bool Mailroom::open_waiting(Row row) {
    const bool opened = open_first(row, desks_[row].raised) || open_first(row, desks_[row].released);
    waiting_ -= opened ? 1 : 0;
    return opened;
}

bool Mailroom::keep(Row row, StateIndex only) {
    if (kept(row).size == most_kept_events) return false;
    const WordPool::Id original = desks_[row].event;
    QueuedEvent header = queued(original);
    if (only != no_state) header.only = only;
    WordPool& pool = block_->pool;
    const WordPool::Id copy = QueuedEvent::add(pool, header, payload_words(original));
    std::copy_n(QueuedEvent::payload(pool, original), payload_words(original),
                QueuedEvent::payload(pool, copy));
    kept(row).push(pool, copy);
    return true;
}

void Mailroom::release_kept(Row row) {
    if (kept(row).size == 0) return;
    waiting_ += kept(row).size;
    desks_[row].released.take_ahead(block_->pool, kept(row));
}

void Mailroom::forget_kept(Row row) {
    if (storage_.has(storage_.slots().kept)) discard_all(kept(row));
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
