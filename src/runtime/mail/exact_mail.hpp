#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/agents/agent_table.hpp"

namespace formic::runtime {

/// Hands out a block's due messages for a behaviour with `exact_mail`. Between rounds it goes through the
/// outbox, and takes back what agents have sent to themselves for a time that this tick has reached.
class ExactMail {
public:
    ExactMail(const AgentTable& table, const TickContext& context, Allocator& allocator)
        : table_(table), context_(context), queues_(allocator), heaps_(allocator) {}

    /// Takes over the inbox.
    void open(Block& block);
    /// Puts the next message of each row into the inbox, which must be handled before the next call. False if
    /// no row has one.
    bool next_round();

private:
    /// The messages of one row.
    struct Queue {
        Row row;
        std::size_t first;  ///< Where its heap lies.
        std::size_t size;
        std::size_t capacity;
        Flicks time;                ///< What its delays count from.
        std::uint32_t chained = 0;  ///< How many it has been sent by its own agent.
        std::uint32_t at_once = 0;  ///< Those of them that are due at `time`.
    };

    void read_outbox();
    /// Whether the entry of the outbox has gone to a queue. If not, it will lie at `place`.
    bool take(Agent agent, const Word* entry, Word place);
    [[nodiscard]] bool has_room(const Queue& queue, Flicks due) const;
    [[nodiscard]] Queue& queue_of(Agent agent) const;
    void push(Queue& queue, const Delivery& delivery);
    void cancel(Queue& queue, Symbol label);

    const AgentTable& table_;
    const TickContext& context_;
    Block* block_ = nullptr;
    Buffer<Queue> queues_;  ///< In the order of their rows.
    Buffer<Delivery> heaps_;
    std::size_t entries_read_ = 0;
    std::uint64_t next_serial_ = 0;
};

}  // namespace formic::runtime
