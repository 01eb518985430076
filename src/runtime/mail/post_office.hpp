#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string_view>

#include <formic/reports.hpp>

#include "runtime/agents/agent_directory.hpp"
#include "runtime/agents/events.hpp"
#include "runtime/mail/calendar.hpp"
#include "runtime/mail/cancellations.hpp"
#include "runtime/mail/notice_board.hpp"
#include "runtime/mail/pigeonholes.hpp"

namespace formic::runtime {

inline constexpr std::string_view receiver_has_stopped = "the receiver has finished or faulted";

using Payload = std::array<Word, 3 * max_event_fields>;

/// An agent cancels what it has sent, and the host what it has sent to an agent.
inline Cancellations::Key cancellation_key(const Message& message) {
    return {message.from_host ? message.receiver : message.sender, message.label};
}

/// Whether its delay stands still while its receiver is paused. A copy of a broadcast is not counted.
inline bool is_timer(const Message& message) {
    return message.counted && message.sender == message.receiver;
}

/// A world's messages, from their sending until they are handed to their receivers.
///
/// A delayed message lies in the calendar, any other in the list for the next delivery, and a broadcast on
/// the board of its population. Two kinds lie in their receiver's pigeonhole instead: those that are due for
/// a paused agent, and, once a pause has had to put some off, the delayed messages of agents to themselves,
/// here called timers.
class PostOffice final : private PauseListener {
public:
    /// How many messages ahead to fetch what they will need.
    static constexpr std::size_t look_ahead = 16;

    PostOffice(AgentDirectory& agents, const EventTypes& event_types, const TickContext& context,
               Buffer<DroppedMessage>& dropped, Allocator& allocator);

    void send(const Message& message, const Word* payload);
    void broadcast(const Message& message, const Word* payload, const AgentTable& table);
    void cancel(bool by_host, Cancellations::Key key);
    /// Puts what is due into the inboxes. A message for an agent that does not run in this tick waits.
    void deliver();
    /// Lists it if the world is being traced.
    void note_dropped(EventTypeId type, Agent sender, Agent receiver, std::string_view reason) {
        if (context_.tracing)
            dropped_.push_back({event_types_[type].name, sender, receiver, to_seconds(context_.now), reason});
    }

    // The limits.

    /// Whether one more message stays within the limit of the world.
    [[nodiscard]] bool has_room() const { return load() < shared_message_room || load() < room(); }
    /// Whether the broadcasts since the latest delivery leave room for another.
    [[nodiscard]] bool has_room_to_broadcast() const { return reach_ < room(); }
    void note_deaths() { has_dead_mail_ = true; }
    /// For a faulted agent that is restarted or despawned. Its own messages have waited for that.
    void end_fault(Agent agent) { resumed_.push_back(agent); }
    /// Drops the messages whose receivers have died.
    void release_dead_mail();
    /// After anything that may have filled the world, so that it is never full of mail for the dead.
    void relieve() {
        if (!has_room()) release_dead_mail();
    }
    /// Ends what `Block::waited` allows.
    void end_commit();

    // These visit what has not been cancelled, in no particular order.

    /// Calls `visit(message, payload)` for each but the broadcasts.
    template <class Visit>
    void for_each_message(const Visit& visit) const {
        const auto visit_standing = [&](const Message& message) {
            if (!is_cancelled(message)) visit(message, payload_of(message));
        };
        std::for_each(due_.begin(), due_.end(), visit_standing);
        calendar_.for_each(visit_standing);
        pigeonholes_.for_each([&](Pigeonholes::Id id) { visit_standing(pigeonholes_[id].message); });
    }
    /// Calls `visit(message, payload, tick)`, with the tick of `NoticeBoard::for_each`.
    template <class Visit>
    void for_each_broadcast(const NoticeBoard& board, const Visit& visit) const {
        board.for_each([&](const Message& message, std::uint64_t tick) {
            if (!is_cancelled(message)) visit(message, payload_of(message), tick);
        });
    }
    /// Calls `visit(message, payload)` for all that is on its way to one agent.
    template <class Visit>
    void for_each_to(Agent receiver, const Visit& visit) const {
        for_each_message([&](const Message& message, const Word* payload) {
            if (message.receiver == receiver) visit(message, payload);
        });
        if (const NoticeBoard* const board = board_with(receiver)) {
            board->for_each_to(receiver.row, [&](const Message& copy) {
                if (!is_broadcast_cancelled(copy)) visit(copy, payload_of(copy));
            });
        }
    }
    /// May be null if the population has no broadcasts.
    [[nodiscard]] const NoticeBoard* board_of(std::uint32_t population) const {
        return population < boards_.size() ? &boards_[population] : nullptr;
    }

    // For snapshots, loads and reloads.

    [[nodiscard]] std::uint64_t next_serial() const { return next_serial_; }
    /// Forgets all messages, for `put_back` to bring others.
    void start_anew(std::uint64_t next_serial);
    /// For a message that has its serial number. The agents' counts of their messages must have started at 0.
    void put_back(const Message& message, const Word* payload);
    /// The same for a broadcast. They must come in the order of their ticks.
    void put_back(std::uint32_t population, const Message& message, std::uint64_t tick, const Word* payload);
    void put_back(std::uint32_t population, const NoticeBoard::Reader& reader) {
        board_for(population).readers.push_back(reader);
    }
    /// For a message of a group that is loaded into a running world. It takes the next serial number.
    void take_in(Message message, const Word* payload);
    void copy(SnapshotStream& stream);

private:
    /// It stands in for a timer that lies in a pigeonhole, and may be due before it.
    struct Ticket {
        Flicks due;
        Pigeonholes::Id letter;
    };

    /// The receiver's population. Null, and traced, if it cannot take the message.
    AgentTable* route(const Message& message);
    [[nodiscard]] const Word* payload_of(const Message& message) const {
        return message.pooled ? payloads_[message.payload] : &message.payload;
    }
    void file(const Message& message, std::uint64_t serial, const Word* payload);
    /// Copies a message to the place where it is to lie, and starts to count it.
    void fill(Message& filed, const Message& message, std::uint64_t serial, const Word* payload);
    void try_deliver(const Message& message);
    void put_in_inbox(const AgentTable& table, const Message& message);
    [[nodiscard]] bool is_cancelled(const Message& message) const {
        return message.cancellable && (message.from_host ? by_host_ : by_agents_)
                                          .is_cancelled(cancellation_key(message), message.serial);
    }
    void count_outgoing(Agent sender, int change);
    /// For one that is due, and so is no longer its sender's doing.
    void stop_counting(Message& message);
    /// For a message that leaves the post office.
    void forget(const Message& message, bool cancelled);
    /// Forgets those that are cancelled, and the messages for which `is_unwanted(message)`.
    template <class Unwanted>
    void clear_out(const Unwanted& is_unwanted);

    /// How many messages count against the world's limit.
    [[nodiscard]] std::size_t load() const {
        const std::size_t all = due_.size() + calendar_.size() + tickets_.size() + delayed_broadcasts_;
        return all - std::min(all, cancelled_);
    }
    [[nodiscard]] std::size_t room() const;
    /// Whether mail for the dead is worth looking for.
    [[nodiscard]] bool is_crowded() const;

    // Paused agents.
    void resumed(const Storage& storage, std::uint32_t row, Flicks paused_at) override;
    Message& hold_timer(const Message& message);
    void hold_for_paused(Message message, Flicks paused_at);
    void take_due_letters();
    void note_waited(const AgentTable& table, std::uint32_t row);

    // Broadcasts.
    NoticeBoard& board_for(std::uint32_t population);
    /// Null unless the agent is one of its readers.
    [[nodiscard]] const NoticeBoard* board_with(Agent reader) const;
    /// The host cancels one only after `separate_for_cancelling`.
    [[nodiscard]] bool is_broadcast_cancelled(const Message& copy) const {
        return !copy.from_host && is_cancelled(copy);
    }
    /// Makes readers of those that a broadcast would go to now.
    void list_readers(NoticeBoard& board, const AgentTable& table);
    /// Gives the row's reader messages of its own for the broadcasts that it has yet to get.
    void send_copies(const NoticeBoard& board, std::uint32_t row);
    void separate_for_cancelling(Agent receiver, Symbol label);
    void deliver_broadcasts();
    void serve(NoticeBoard& board, AgentTable& table, std::size_t& deliveries);
    std::size_t hand_notices(const NoticeBoard& board, std::uint32_t row);

    const AgentDirectory& agents_;
    const EventTypes& event_types_;
    const TickContext& context_;
    Buffer<DroppedMessage>& dropped_;
    Allocator& allocator_;
    Calendar<Message> calendar_;
    Pigeonholes pigeonholes_;
    Calendar<Ticket> tickets_;
    Buffer<Agent> resumed_;           ///< Since the latest delivery, and with letters that wait.
    std::deque<NoticeBoard> boards_;  ///< By population.
    WordPool payloads_;
    Cancellations by_agents_;
    Cancellations by_host_;
    std::uint64_t next_serial_ = 0;
    std::size_t cancelled_ = 0;  ///< Of those that it still holds.
    std::size_t delayed_broadcasts_ = 0;
    std::size_t reach_ = 0;  ///< The unpaused receivers of the broadcasts since the latest delivery.
    bool holds_timers_ = false;
    bool has_dead_mail_ = false;  ///< It may have some.
    bool some_waited_ = false;
    Buffer<Message> due_;  ///< Those for the next delivery.
    Buffer<Message> due_broadcasts_;
    Buffer<Ticket> due_tickets_;
};

}  // namespace formic::runtime
