#include "runtime/mail/post_office.hpp"

namespace formic::runtime {

AgentTable* PostOffice::route(const Message& message) {
    AgentTable* const table = agents_.table_of_living(message.receiver);
    std::string_view reason = "the receiver is not alive";
    if (table != nullptr) {
        const Holds holds = table->holds(message.receiver.row);
        if ((holds & hold::stopped) == 0 && table->key_of(message.event_type) != undeclared_key) return table;
        reason = (holds & hold::stopped) != 0 ? receiver_has_stopped : "the receiver has no such event";
    }
    note_dropped(message.event_type, message.sender, message.receiver, reason);
    return nullptr;
}

void PostOffice::count_outgoing(Agent sender, int change) {
    if (AgentTable* const table = agents_.table_of_living(sender); table != nullptr && table->sends())
        table->outgoing(sender.row) += static_cast<std::uint16_t>(change);
}

void PostOffice::forget(const Message& message, bool cancelled) {
    if (message.pooled) payloads_.remove(message.payload, event_types_[message.event_type].words());
    if (message.counted && !cancelled) count_outgoing(message.sender, -1);
    if (message.cancellable)
        (message.from_host ? by_host_ : by_agents_)
            .remove(cancellation_key(message), message.counted, cancelled);
    cancelled_ -= cancelled ? 1 : 0;
}

void PostOffice::cancel(bool by_host, Cancellations::Key key) {
    const Cancellations::Tally tally = (by_host ? by_host_ : by_agents_).cancel(key, next_serial_);
    if (tally.counted > 0) count_outgoing(key.agent, -static_cast<int>(tally.counted));
    cancelled_ += tally.all;
    if (2 * cancelled_ <= calendar_.size()) return;
    calendar_.remove_if([&](const Message& message) {
        if (!is_cancelled(message)) return false;
        forget(message, true);
        return true;
    });
}

void PostOffice::send(const Message& message, const Word* payload) {
    if (route(message) != nullptr) file(message, next_serial_++, payload);
}

void PostOffice::start_anew(std::uint64_t next_serial) {
    calendar_.clear();
    payloads_.clear();
    by_agents_.clear();
    by_host_.clear();
    next_serial_ = next_serial;
    cancelled_ = wasted_ = 0;
}

void PostOffice::file(const Message& message, std::uint64_t serial, const Word* payload) {
    // Field by field: wider loads of what the sender has just written would wait for all earlier stores.
    Message& filed = calendar_.add_for(message.due);
    filed.due = message.due;
    filed.sender = {message.sender.row, message.sender.generation};
    filed.receiver = {message.receiver.row, message.receiver.generation};
    filed.event_type = message.event_type;
    filed.label = message.label;
    filed.from_host = message.from_host;
    filed.counted = message.counted;
    filed.cancellable = message.cancellable;
    filed.serial = serial;
    const std::uint32_t words = event_types_[message.event_type].words();
    filed.pooled = words > 1;
    filed.payload = words == 1 ? *payload : 0;
    if (words > 1) {
        filed.payload = payloads_.add(words);
        std::copy_n(payload, words, payloads_[filed.payload]);
    }
    if (message.counted) count_outgoing(message.sender, 1);
    if (message.cancellable)
        (message.from_host ? by_host_ : by_agents_).add(cancellation_key(message), message.counted);
}

void PostOffice::broadcast(Message message, const Word* payload, const AgentTable& receivers) {
    message.counted = false;
    const std::size_t before = calendar_.size();
    for (std::uint32_t row = 0; row < receivers.storage().rows(); ++row) {
        message.receiver = receivers.storage().agent_at(row);
        if (message.receiver != Agent{}) send(message, payload);
    }
    wasted_ += receivers.storage().rows() - (calendar_.size() - before);
}

bool PostOffice::has_room(std::size_t messages) const {
    const std::size_t wanted = calendar_.size() - cancelled_ + wasted_ + messages;
    if (wanted <= shared_message_room) return true;
    std::size_t room = shared_message_room;
    for (const AgentTable* const table : agents_.tables())
        room += std::size_t{own_message_room} * table->storage().living();
    return wanted <= room;
}

void PostOffice::deliver() {
    wasted_ = 0;
    calendar_.take_due(context_.now, due_);
    for (std::size_t ahead = look_ahead; const Message& message : due_) {
        if (ahead < due_.size()) {
            const Message& coming = due_[ahead++];
            agents_.prefetch(coming.receiver);
            if (coming.counted) agents_.prefetch(coming.sender, true);
            if (coming.pooled) __builtin_prefetch(payloads_[coming.payload]);
        }
        if (!try_deliver(message)) calendar_.add(message);
    }
    due_.clear();
}

bool PostOffice::try_deliver(const Message& message) {
    const bool cancelled = is_cancelled(message);
    if (AgentTable* const table = cancelled ? nullptr : route(message)) {
        if (table->holds(message.receiver.row) != 0) return false;
        Block& block = table->block_of(message.receiver.row);
        const std::uint32_t words = event_types_[message.event_type].words();
        const bool own = message.cancellable && !message.from_host && message.sender == message.receiver;
        const WordPool::Id event = QueuedEvent::add(block.pool,
                                                    {.event_type = message.event_type,
                                                     .sender = message.sender,
                                                     .label = own ? message.label : Symbol()},
                                                    words);
        for (std::uint32_t word = 0; word < words; ++word)
            QueuedEvent::payload(block.pool, event)[word] = payload_of(message)[word];
        block.inbox.push_back({message.due, message.from_host ? 0 : rank_of(message.sender), message.serial,
                               event, static_cast<Row>(message.receiver.row % block_rows)});
    }
    forget(message, cancelled);
    return true;
}

}  // namespace formic::runtime
