#include "runtime/link/event_kernels.hpp"

#include "runtime/mail/mailroom.hpp"

namespace formic::runtime {
namespace {

std::optional<std::uint32_t> offset_in(const EventType& type, FieldName name, Type wanted) {
    std::uint32_t offset = 0;
    for (auto own = type.field_names.begin(); const Field& field : type.fields) {
        if (*own++ == name && field.initial.type() == wanted) return offset;
        offset += words_in(field.initial.type());
    }
    return std::nullopt;
}

template <Op O>
void read_event(const Instruction& instruction, Frame& frame) {
    const Mailroom& mailroom = *frame.mailroom;
    const EventTypes& types = mailroom.table().event_types();
    Word* to = static_cast<Word*>(frame.table[instruction.to.slot]);
    EventTypeId last_type = EventTypes::none;
    std::optional<std::uint32_t> offset;
    for (const Row row : Rows(frame.rows, frame.count)) {
        const Word* const payload = mailroom.payload(row);
        const QueuedEvent event = payload != nullptr ? mailroom.event(row) : QueuedEvent{};
        if constexpr (O == Op::EventName) {
            *to++ = types[event.event_type].symbol.id;
        } else if constexpr (O == Op::EventSender) {
            *to++ = instruction.word == 0 ? event.sender.row : event.sender.generation;
        } else {
            const Field& field = mailroom.table().program().event_fields[instruction.index];
            if (std::exchange(last_type, event.event_type) != event.event_type)
                offset = offset_in(types[event.event_type], mailroom.table().name_of_field(instruction.index),
                                   field.initial.type());
            *to++ = offset ? payload[*offset + instruction.word] : field.initial.bits()[instruction.word];
        }
    }
}

}  // namespace

Kernel event_kernel_for(Op op) {
    if (op == Op::EventName) return read_event<Op::EventName>;
    return op == Op::EventSender ? read_event<Op::EventSender> : read_event<Op::EventField>;
}

}  // namespace formic::runtime
