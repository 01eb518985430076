#include "runtime/post_office.hpp"

#include "runtime/simulation.hpp"

namespace formic::runtime {

Crowd* PostOffice::route(const Message& message) {
    Crowd* const crowd = simulation_.crowd_of_living(message.receiver);
    std::string_view reason = "the receiver is not alive";
    if (crowd != nullptr) {
        const Holds holds = crowd->holds(message.receiver.row);
        if ((holds & hold::stopped) == 0 && crowd->key_of(message.shape) != undeclared_key) return crowd;
        reason = (holds & hold::stopped) != 0 ? receiver_has_stopped : "the receiver has no such event";
    }
    simulation_.note_dropped(message.shape, message.sender, message.receiver, reason);
    return nullptr;
}

void PostOffice::count(const Message& message, int change) {
    if (Crowd* const crowd = message.counted ? simulation_.crowd_of_living(message.sender) : nullptr) {
        std::uint16_t& outgoing = crowd->outgoing(message.sender.row);
        outgoing = static_cast<std::uint16_t>(outgoing + change);
    }
    if (!message.cancellable) return;
    Cancellations& cancellations = message.from_host ? by_host_ : by_agents_;
    change > 0 ? cancellations.add(message.cancellation_key())
               : cancellations.remove(message.cancellation_key());
}

void PostOffice::send(Message message, const Word* payload) {
    if (route(message) == nullptr) return;
    if (const std::uint32_t words = simulation_.shapes()[message.shape].words(); words > 0) {
        message.payload = payloads_.add(words);
        std::copy_n(payload, words, payloads_[message.payload]);
    }
    message.serial = next_serial_++;
    count(message, 1);
    calendar_.add(message);
}

void PostOffice::broadcast(Message message, const Word* payload, const Crowd& receivers) {
    message.counted = false;
    for (std::uint32_t row = 0; row < receivers.storage().rows(); ++row) {
        message.receiver = receivers.storage().agent_at(row);
        if (message.receiver != Agent{}) send(message, payload);
    }
}

bool PostOffice::has_room(std::size_t messages) const {
    if (calendar_.size() + messages <= shared_message_room) return true;
    std::size_t room = shared_message_room;
    for (const auto& crowd : simulation_.crowds())
        room += std::size_t{own_message_room} * crowd->storage().living();
    return calendar_.size() + messages <= room;
}

void PostOffice::deliver() {
    calendar_.take_due(simulation_.surroundings().now,
                       [&](const Message& message) { return try_deliver(message); });
}

bool PostOffice::try_deliver(const Message& message) {
    const std::uint32_t words = simulation_.shapes()[message.shape].words();
    if (Crowd* const crowd = is_cancelled(message) ? nullptr : route(message)) {
        if (crowd->holds(message.receiver.row) != 0) return false;
        Block& block = crowd->block_of(message.receiver.row);
        const WordPool::Id letter =
            Letter::add(block.pool, {.shape = message.shape, .sender = message.sender}, words);
        std::copy_n(payloads_[message.payload], words, Letter::payload(block.pool, letter));
        block.inbox.push_back({message.due, message.from_host ? 0 : rank_of(message.sender), message.serial,
                               letter, static_cast<Row>(message.receiver.row % block_rows)});
    }
    if (words > 0) payloads_.remove(message.payload, words);
    count(message, -1);
    return true;
}

}  // namespace formic::runtime
