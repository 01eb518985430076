// Events as they travel, and as they wait for an agent.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/time.hpp"
#include "program/program_data.hpp"
#include "runtime/memory/word_pool.hpp"

namespace formic::runtime {

using EventTypeId = std::uint32_t;
/// Stands for the name of a field, within one world.
using FieldName = std::uint32_t;

/// An event as its sender knows it. Receivers find its fields by name, so they need not declare it alike.
struct EventType {
    std::string name;
    Symbol symbol;
    std::vector<Field> fields;
    std::vector<Word> defaults;  ///< A whole payload.
    std::vector<FieldName> field_names;

    [[nodiscard]] std::uint32_t words() const { return static_cast<std::uint32_t>(defaults.size()); }
};

/// The event types that a world has met.
class EventTypes {
public:
    // These stand for no event, and for the end of a state.
    static constexpr EventTypeId none = 0;
    static constexpr EventTypeId done = 1;
    static constexpr EventTypeId failed = 2;

    EventTypes();

    EventTypeId add(std::string_view name, const std::vector<Field>& fields);
    FieldName number_of(const std::string& field);
    const EventType& operator[](EventTypeId event_type) const { return *event_types_[event_type]; }
    [[nodiscard]] std::size_t size() const { return event_types_.size(); }

private:
    std::vector<std::unique_ptr<EventType>> event_types_;
    std::unordered_multimap<std::uint32_t, EventTypeId> by_symbol_;
    std::unordered_map<std::string, FieldName> field_names_;
};

/// The name that an event has after the renamings of a behaviour's events.
std::string present_name(const ProgramData& program, const std::string& name);

/// What a behaviour's transitions wait for. The first three are the number of an event type too.
using EventKey = std::uint16_t;
inline constexpr EventKey immediate_key = 0;
inline constexpr EventKey first_event_key = 3;
inline constexpr EventKey undeclared_key = 0xFFFF;

/// An event on its way from the host or an agent to an agent.
struct Message {
    Flicks due = 0;
    Agent sender;
    Agent receiver;
    EventTypeId event_type = EventTypes::none;
    Symbol label;
    bool from_host = false;
    bool counted = false;  ///< Against its sender's limit.
    bool cancellable = false;

    // The post office sets these.
    bool pooled = false;
    Word payload = 0;  ///< A single word itself, and otherwise a record.
    std::uint64_t serial = 0;
};

/// Which states may take an event that waits for an agent, and what it waits for.
struct Reach {
    StateIndex state = no_state;  ///< The one that may take it, or `no_state` for any.
    bool is_region = false;       ///< `state` heads a region, and those inside it may take the event too.
    /// It is kept until a state in its reach that defers it is left, and not for an uninterruptible one.
    bool is_deferred = false;

    [[nodiscard]] Word bits() const {
        return Word{state} | (is_region ? 1U << 16U : 0U) | (is_deferred ? 1U << 17U : 0U);
    }
};

/// An event for one agent, in its block's pool. The payload follows.
struct QueuedEvent {
    WordPool::Id next;
    EventTypeId event_type;
    Reach reach;
    Agent sender;
    /// Set if its own agent sent it, and can cancel it. A request of a script has the asking state here.
    /// Once any other event has been opened, it has a bit for each transition that has passed it on.
    Symbol label;

    static constexpr std::uint32_t header_words = 6;

    static QueuedEvent& at(const WordPool& pool, WordPool::Id id) {
        return *reinterpret_cast<QueuedEvent*>(pool[id]);
    }
    static Word* payload(const WordPool& pool, WordPool::Id id) { return pool[id] + header_words; }
    static WordPool::Id add(WordPool& pool, const QueuedEvent& header, std::uint32_t payload_words) {
        const WordPool::Id id = pool.add(header_words + payload_words);
        at(pool, id) = header;
        return id;
    }
};
static_assert(sizeof(QueuedEvent) == QueuedEvent::header_words * sizeof(Word));

struct EventQueue {
    WordPool::Id first = 0;
    WordPool::Id last = 0;
    std::uint32_t size = 0;

    void push(const WordPool& pool, WordPool::Id id) {
        (size++ == 0 ? first : QueuedEvent::at(pool, last).next) = id;
        QueuedEvent::at(pool, last = id).next = 0;
    }
    WordPool::Id pop(const WordPool& pool) {
        --size;
        return std::exchange(first, QueuedEvent::at(pool, first).next);
    }
    /// Moves all of `other` to the front of this one.
    void take_ahead(const WordPool& pool, EventQueue& other) {
        if (other.size == 0) return;
        QueuedEvent::at(pool, other.last).next = first;
        *this = {other.first, size == 0 ? other.last : last, size + other.size};
        other = {};
    }
};

/// The value whose words start here.
inline Value value_from(const Word* words, Type type) {
    Value::Bits bits{};
    std::copy_n(words, words_in(type), bits.begin());
    return {type, bits};
}

}  // namespace formic::runtime
