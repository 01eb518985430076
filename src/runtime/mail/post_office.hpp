#pragma once

#include <cstdint>
#include <string_view>

#include <formic/reports.hpp>

#include "runtime/agents/agent_directory.hpp"
#include "runtime/agents/events.hpp"
#include "runtime/mail/calendar.hpp"
#include "runtime/mail/cancellations.hpp"

namespace formic::runtime {

inline constexpr std::string_view receiver_has_stopped = "the receiver has finished or faulted";

/// An agent cancels what it has sent, and the host what it has sent to an agent.
inline Cancellations::Key cancellation_key(const Message& message) {
    return {message.from_host ? message.receiver : message.sender, message.label};
}

/// A world's messages, from their sending until they are due.
class PostOffice {
public:
    /// How many messages ahead to fetch what they will need.
    static constexpr std::size_t look_ahead = 16;

    PostOffice(const AgentDirectory& agents, const EventTypes& event_types, const TickContext& context,
               Buffer<DroppedMessage>& dropped, Allocator& allocator)
        : agents_(agents),
          event_types_(event_types),
          context_(context),
          dropped_(dropped),
          calendar_(allocator),
          payloads_(allocator),
          by_agents_(allocator),
          by_host_(allocator),
          due_(allocator) {}

    void send(const Message& message, const Word* payload);
    void broadcast(Message message, const Word* payload, const AgentTable& receivers);
    void cancel(bool by_host, Cancellations::Key key);
    /// Whether this many more stay within the limit of the world.
    [[nodiscard]] bool has_room(std::size_t messages) const;

    /// Puts what is due into the inboxes. A message for an agent that does not run in this tick waits.
    void deliver();
    /// Lists it if the world is being traced.
    void note_dropped(EventTypeId type, Agent sender, Agent receiver, std::string_view reason) {
        if (context_.tracing)
            dropped_.push_back({event_types_[type].name, sender, receiver, to_seconds(context_.now), reason});
    }

    /// Calls `visit(message, payload)` for each that has not been cancelled, in no particular order.
    template <class Visit>
    void for_each(const Visit& visit) const {
        calendar_.for_each([&](const Message& message) {
            if (!is_cancelled(message)) visit(message, payload_of(message));
        });
    }

    [[nodiscard]] std::uint64_t next_serial() const { return next_serial_; }
    /// Forgets all messages, for `put_back` to bring others.
    void start_anew(std::uint64_t next_serial);
    /// For a message that has its serial number. The agents' counts of their messages must have started at 0.
    void put_back(const Message& message, const Word* payload) { file(message, message.serial, payload); }
    void copy(SnapshotStream& stream) {
        stream(calendar_, payloads_, by_agents_, by_host_, next_serial_, cancelled_, wasted_);
    }

private:
    /// The receiver's population. Null, and traced, if it cannot take the message.
    AgentTable* route(const Message& message);
    [[nodiscard]] const Word* payload_of(const Message& message) const {
        return message.pooled ? payloads_[message.payload] : &message.payload;
    }
    void file(const Message& message, std::uint64_t serial, const Word* payload);
    bool try_deliver(const Message& message);
    [[nodiscard]] bool is_cancelled(const Message& message) const {
        return message.cancellable && (message.from_host ? by_host_ : by_agents_)
                                          .is_cancelled(cancellation_key(message), message.serial);
    }
    void count_outgoing(Agent sender, int change);
    /// For a message that leaves the calendar.
    void forget(const Message& message, bool cancelled);

    const AgentDirectory& agents_;
    const EventTypes& event_types_;
    const TickContext& context_;
    Buffer<DroppedMessage>& dropped_;
    Calendar<Message> calendar_;
    WordPool payloads_;
    Cancellations by_agents_;
    Cancellations by_host_;
    std::uint64_t next_serial_ = 0;
    std::size_t cancelled_ = 0;  ///< Of those in the calendar.
    std::size_t wasted_ = 0;     ///< Rows that this tick's broadcasts have gone through in vain.
    Buffer<Message> due_;
};

}  // namespace formic::runtime
