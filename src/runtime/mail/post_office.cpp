#include "runtime/mail/post_office.hpp"

namespace formic::runtime {

PostOffice::PostOffice(AgentDirectory& agents, const EventTypes& event_types, const TickContext& context,
                       Buffer<DroppedMessage>& dropped, Allocator& allocator)
    : agents_(agents),
      event_types_(event_types),
      context_(context),
      dropped_(dropped),
      allocator_(allocator),
      calendar_(allocator),
      pigeonholes_(allocator),
      tickets_(allocator),
      resumed_(allocator),
      payloads_(allocator),
      by_agents_(allocator),
      by_host_(allocator),
      due_(allocator),
      due_broadcasts_(allocator),
      due_tickets_(allocator) {
    agents.set_listener(*this);
}

// Sending.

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

[[gnu::flatten]] void PostOffice::send(const Message& message, const Word* payload) {
    if (route(message) != nullptr) file(message, next_serial_++, payload);
}

void PostOffice::file(const Message& message, std::uint64_t serial, const Word* payload) {
    if (message.due <= context_.now && !is_timer(message))
        return fill(*due_.extend(1), message, serial, payload);
    const bool is_held = holds_timers_ && is_timer(message) && message.due > context_.now;
    fill(is_held ? hold_timer(message) : calendar_.add_for(message.due), message, serial, payload);
}

void PostOffice::fill(Message& filed, const Message& message, std::uint64_t serial, const Word* payload) {
    // Field by field: wider loads of what the sender has just written would wait for all earlier stores.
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

// Counting, and letting go.

void PostOffice::count_outgoing(Agent sender, int change) {
    if (AgentTable* const table = agents_.table_of_living(sender); table != nullptr && table->sends())
        table->outgoing(sender.row) += static_cast<std::uint16_t>(change);
}

void PostOffice::stop_counting(Message& message) {
    if (!std::exchange(message.counted, false) || is_cancelled(message)) return;
    count_outgoing(message.sender, -1);
    if (!message.cancellable) return;
    by_agents_.add(cancellation_key(message), false);
    by_agents_.remove(cancellation_key(message), true, false);
}

void PostOffice::forget(const Message& message, bool cancelled) {
    if (message.pooled) payloads_.remove(message.payload, event_types_[message.event_type].words());
    if (message.counted && !cancelled) count_outgoing(message.sender, -1);
    if (message.cancellable)
        (message.from_host ? by_host_ : by_agents_)
            .remove(cancellation_key(message), message.counted, cancelled);
    cancelled_ -= cancelled ? 1 : 0;
}

template <class Unwanted>
void PostOffice::clear_out(const Unwanted& is_unwanted) {
    const auto forget_cancelled = [&](const Message& message) {
        const bool cancelled = is_cancelled(message);
        if (cancelled) forget(message, true);
        return cancelled;
    };
    const auto goes = [&](const Message& message) {
        if (forget_cancelled(message)) return true;
        const bool unwanted = is_unwanted(message);
        if (unwanted) forget(message, false);
        return unwanted;
    };
    const auto letter_goes = [&](Pigeonholes::Id id) {
        const bool gone = goes(pigeonholes_[id].message);
        if (gone) pigeonholes_.remove(id);
        return gone;
    };
    due_.resize(static_cast<std::size_t>(std::remove_if(due_.begin(), due_.end(), goes) - due_.begin()));
    calendar_.remove_if(goes);
    tickets_.remove_if([&](const Ticket& ticket) { return letter_goes(ticket.letter); });
    pigeonholes_.for_each([&](Pigeonholes::Id id) { return pigeonholes_[id].waiting && letter_goes(id); });
    delayed_broadcasts_ = 0;
    for (NoticeBoard& board : boards_) {
        board.delayed.remove_if(forget_cancelled);
        delayed_broadcasts_ += board.delayed.size();
        const auto* const end =
            std::remove_if(board.notices.begin(), board.notices.end(),
                           [&](const auto& notice) { return forget_cancelled(notice.message); });
        board.notices.resize(static_cast<std::size_t>(end - board.notices.begin()));
        if (board.size() == 0) board.forget_readers();
    }
}

void PostOffice::cancel(bool by_host, Cancellations::Key key) {
    if (by_host) separate_for_cancelling(key.agent, key.label);
    const Cancellations::Tally tally = (by_host ? by_host_ : by_agents_).cancel(key, next_serial_);
    if (tally.counted > 0) count_outgoing(key.agent, -static_cast<int>(tally.counted));
    cancelled_ += tally.all;
    std::size_t held = due_.size() + calendar_.size() + pigeonholes_.size();
    if (2 * cancelled_ <= held) return;
    for (const NoticeBoard& board : boards_) held += board.size();
    if (2 * cancelled_ > held) clear_out([](const Message&) { return false; });
}

void PostOffice::release_dead_mail() {
    if (!std::exchange(has_dead_mail_, false)) return;
    clear_out([&](const Message& message) {
        return agents_.table_of_living(message.receiver) == nullptr && route(message) == nullptr;
    });
}

std::size_t PostOffice::room() const {
    std::size_t room = shared_message_room;
    for (const AgentTable* const table : agents_.tables())
        room += std::size_t{own_message_room} * table->storage().living();
    return room;
}

bool PostOffice::is_crowded() const {
    return load() > crowded_mail && load() > crowded_mail + (room() - shared_message_room);
}

// Delivering.

[[gnu::flatten]] void PostOffice::deliver() {
    reach_ = 0;
    if (context_.ticks % ticks_between_clearings == 0 && is_crowded()) release_dead_mail();
    calendar_.take_due(context_.now, due_);
    if (holds_timers_ || !resumed_.empty()) take_due_letters();
    for (std::size_t ahead = look_ahead; const Message& message : due_) {
        if (ahead < due_.size()) {
            const Message& coming = due_[ahead++];
            agents_.prefetch(coming.receiver);
            // After a patch, its sender's behaviour may send nothing, and so have no count.
            if (const AgentTable* const senders = coming.counted ? agents_.table_of(coming.sender) : nullptr)
                agents_.prefetch(coming.sender, senders->sends());
            if (coming.pooled) __builtin_prefetch(payloads_[coming.payload]);
        }
        try_deliver(message);
    }
    due_.clear();
    if (!boards_.empty()) deliver_broadcasts();
}

void PostOffice::put_in_inbox(const AgentTable& table, const Message& message) {
    Block& block = table.block_of(message.receiver.row);
    const std::uint32_t words = event_types_[message.event_type].words();
    const bool own = message.cancellable && !message.from_host && message.sender == message.receiver;
    const WordPool::Id event = QueuedEvent::add(
        block.pool,
        {.event_type = message.event_type, .sender = message.sender, .label = own ? message.label : Symbol()},
        words);
    for (std::uint32_t word = 0; word < words; ++word)
        QueuedEvent::payload(block.pool, event)[word] = payload_of(message)[word];
    block.inbox.push_back({message.due, message.from_host ? 0 : rank_of(message.sender), message.serial,
                           event, block.own(message.receiver.row)});
}

inline void PostOffice::try_deliver(const Message& message) {
    const bool cancelled = is_cancelled(message);
    if (is_timer(message) && !cancelled) {
        // A patch or a restart may bring the agent back, and it would wait for its own timer in vain.
        const AgentTable* const table = agents_.table_of_living(message.receiver);
        if (table != nullptr && (table->holds(message.receiver.row) & hold::faulted) != 0)
            return void(pigeonholes_.add(message, true));
    }
    if (const AgentTable* const table = cancelled ? nullptr : route(message)) {
        if (const Holds holds = table->holds(message.receiver.row); holds != 0) [[unlikely]] {
            if ((holds & hold::paused) == 0) return calendar_.add(message);
            return hold_for_paused(message, table->pacing().paused_at(message.receiver.row));
        }
        put_in_inbox(*table, message);
    }
    forget(message, cancelled);
}

// Paused agents.

Message& PostOffice::hold_timer(const Message& message) {
    const Pigeonholes::Id id = pigeonholes_.add(message, false);
    tickets_.add({message.due, id});
    return pigeonholes_[id].message;
}

void PostOffice::hold_for_paused(Message message, Flicks paused_at) {
    if (!is_timer(message) || message.due <= paused_at) stop_counting(message);
    pigeonholes_.add(message, true);
}

void PostOffice::resumed(const Storage& storage, std::uint32_t row, Flicks paused_at) {
    const Agent agent = storage.agent_at(row);
    const AgentTable* const table = agents_.table_of(agent);
    if (table == nullptr || &table->storage() != &storage) return;  // A reload has replaced it.
    if (table->index() < boards_.size()) boards_[table->index()].must_serve = true;
    if (!holds_timers_ && context_.now > paused_at) {
        calendar_.remove_if([&](const Message& message) {
            const bool moves = is_timer(message) && agents_.table_of_living(message.receiver) != nullptr;
            if (moves) hold_timer(message);
            return moves;
        });
        holds_timers_ = true;
    }
    bool has_due = false;
    pigeonholes_.for_each_to(agent, [&](Pigeonholes::Id id) {
        Pigeonholes::Letter& letter = pigeonholes_[id];
        Flicks& due = letter.message.due;
        if (!is_timer(letter.message) || due <= paused_at) {
            has_due = has_due || letter.waiting;
            return;
        }
        due = context_.now + std::min(due - paused_at, longest_time);
        if (std::exchange(letter.waiting, false)) tickets_.add({due, id});
    });
    if (has_due) resumed_.push_back(agent);
}

void PostOffice::take_due_letters() {
    const auto take = [&](Pigeonholes::Id id) {
        due_.push_back(pigeonholes_[id].message);
        pigeonholes_.remove(id);
    };
    tickets_.take_due(context_.now, due_tickets_);
    for (const Ticket& ticket : due_tickets_) {
        const Flicks due = pigeonholes_[ticket.letter].message.due;
        due > context_.now ? tickets_.add({due, ticket.letter}) : take(ticket.letter);
    }
    due_tickets_.clear();
    for (const Agent agent : resumed_) {
        const AgentTable* const table = agents_.table_of_living(agent);
        const Holds holds = table != nullptr ? table->holds(agent.row) : hold::stopped;
        if ((holds & (hold::paused | hold::stopped)) == hold::paused) continue;
        pigeonholes_.for_each_to(agent, [&](Pigeonholes::Id id) {
            if (!pigeonholes_[id].waiting) return;
            if (holds == 0) note_waited(*table, agent.row);
            take(id);
        });
    }
    resumed_.clear();
}

void PostOffice::note_waited(const AgentTable& table, std::uint32_t row) {
    ++table.block_of(row).waited;
    some_waited_ = true;
}

void PostOffice::end_commit() {
    relieve();
    if (!std::exchange(some_waited_, false)) return;
    for (const AgentTable* const table : agents_.tables()) {
        for (const auto& block : table->blocks()) block->waited = 0;
    }
}

// Snapshots, loads and reloads.

void PostOffice::start_anew(std::uint64_t next_serial) {
    due_.clear();
    calendar_.clear();
    pigeonholes_.clear();
    tickets_.clear();
    resumed_.clear();
    boards_.clear();
    payloads_.clear();
    by_agents_.clear();
    by_host_.clear();
    next_serial_ = next_serial;
    cancelled_ = delayed_broadcasts_ = reach_ = 0;
    holds_timers_ = false;
    has_dead_mail_ = true;
}

void PostOffice::put_back(const Message& message, const Word* payload) {
    const AgentTable* const table = agents_.table_of_living(message.receiver);
    const bool waits = table != nullptr &&
                       (table->holds(message.receiver.row) & ~hold::between_turns) == hold::paused &&
                       message.due <= context_.now && !message.counted &&
                       table->key_of(message.event_type) != undeclared_key;
    fill(waits ? pigeonholes_[pigeonholes_.add(message, true)].message : calendar_.add_for(message.due),
         message, message.serial, payload);
}

void PostOffice::take_in(Message message, const Word* payload) {
    message.serial = next_serial_++;
    if (!holds_timers_ || !is_timer(message)) return put_back(message, payload);
    fill(hold_timer(message), message, message.serial, payload);
}

void PostOffice::copy(SnapshotStream& stream) {
    stream(due_, calendar_, pigeonholes_, tickets_, resumed_, payloads_, by_agents_, by_host_, next_serial_,
           cancelled_, delayed_broadcasts_, reach_, holds_timers_, has_dead_mail_);
    const std::size_t boards = stream.as_it_was(boards_.size());
    for (std::size_t index = 0; NoticeBoard & board : boards_)
        index++ < boards ? stream(board) : board.clear();
}

}  // namespace formic::runtime
