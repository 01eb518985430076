// The mail of a saved world: how it is taken from the post office, and put back.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/agents/events.hpp"

namespace formic::runtime {

class AgentTable;
class Simulation;
struct SavedWorld;

struct SavedBroadcast {
    Message message;
    std::uint64_t tick = 0;  ///< As in `NoticeBoard::for_each`.
    std::vector<Word> payload;
    void fields(auto& io) {
        io(message.due, message.serial, message.sender, message.event_type, message.label, message.from_host,
           message.counted, message.cancellable, tick, payload);
    }
};

/// As `NoticeBoard::Reader`.
struct SavedReader {
    std::uint32_t generation = 0;
    std::uint64_t since = 0;
    std::uint64_t until = 0;
    std::uint64_t served = 0;
    void fields(auto& io) { io(generation, since, until, served); }
};

struct SavedLabel {
    std::string text;
    Symbol number;
    void fields(auto& io) { io(text, number); }
};

/// A field of a kind of message that its receiver does not declare, so that nothing is lost with it.
struct SavedUnreadField {
    EventTypeId event_type = EventTypes::none;
    std::string name;
    void fields(auto& io) { io(event_type, name); }
};

/// What a population has besides the messages to its agents.
struct SavedMailbag {
    std::vector<SavedBroadcast> broadcasts;  ///< To it, in the order of their ticks.
    std::vector<SavedReader> readers;
    std::vector<SavedLabel> labels;  ///< Of its code.
    std::vector<SavedUnreadField> unread_fields;
    void fields(auto& io) { io(broadcasts, readers, labels, unread_fields); }
};

/// With the labels and the unread fields, but no broadcasts.
SavedMailbag empty_mailbag(const AgentTable& table);
void capture_mail(Simulation& simulation, SavedWorld& saved);
/// For a world from a file.
[[nodiscard]] bool has_sound_mailbags(const SavedWorld& saved);
/// Into an empty post office. `event_types` gives the world's number for each saved one.
void put_back_mail(Simulation& simulation, const SavedWorld& saved, std::span<const EventTypeId> event_types);

}  // namespace formic::runtime
