#include "save/saved_mail.hpp"

#include <algorithm>

#include "runtime/world/simulation.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {
namespace {

std::vector<SavedUnreadField> unread_fields_of(const AgentTable& table) {
    std::vector<SavedUnreadField> unread;
    for (EventTypeId type = first_event_key; type < table.event_types().size(); ++type) {
        if (table.key_of(type) == undeclared_key) continue;
        const std::vector<Field>& declared =
            table.program().events[table.key_of(type) - first_event_key].fields;
        for (const Field& field : table.event_types()[type].fields) {
            if (std::ranges::find(declared, field.name, &Field::name) == declared.end())
                unread.push_back({type, field.name});
        }
    }
    return unread;
}

SavedMailbag capture_mailbag(const PostOffice& office, const AgentTable& table) {
    SavedMailbag bag = empty_mailbag(table);
    const NoticeBoard* const board = office.board_of(table.index());
    if (board == nullptr) return bag;
    office.for_each_broadcast(*board, [&](const Message& message, const Word* payload, std::uint64_t tick) {
        bag.broadcasts.push_back(
            {message, tick, {payload, payload + table.event_types()[message.event_type].words()}});
    });
    if (bag.broadcasts.empty()) return bag;
    std::ranges::stable_sort(bag.broadcasts, {}, &SavedBroadcast::tick);
    for (const NoticeBoard::Reader& reader : board->readers)
        bag.readers.push_back({reader.generation, reader.since, reader.until, reader.served});
    return bag;
}

bool is_sound_mailbag(const SavedMailbag& bag, std::uint32_t population, const SavedWorld& world) {
    const auto is_sound_broadcast = [&](const SavedBroadcast& broadcast) {
        const Message& message = broadcast.message;
        return message.event_type >= first_event_key && message.event_type < world.event_types.size() &&
               broadcast.payload.size() == world.event_types[message.event_type].words() &&
               message.due >= 0 && message.serial < world.next_serial && is_handle(message.sender) &&
               !(message.from_host && message.counted) &&
               (broadcast.tick <= world.ticks || broadcast.tick == NoticeBoard::open_ended);
    };
    const auto is_sound_reader = [&](const SavedReader& reader) {
        return reader.served <= world.ticks &&
               (reader.generation == 0
                    ? reader.until == 0
                    : is_living(reader.generation) && population_of({0, reader.generation}) == population);
    };
    return bag.readers.size() <= world.populations[population].generations.size() &&
           std::ranges::is_sorted(bag.broadcasts, {}, &SavedBroadcast::tick) &&
           std::ranges::all_of(bag.broadcasts, is_sound_broadcast) &&
           std::ranges::all_of(bag.readers, is_sound_reader);
}

}  // namespace

SavedMailbag empty_mailbag(const AgentTable& table) {
    SavedMailbag bag{.unread_fields = unread_fields_of(table)};
    for (const auto& [text, number] : table.program().labels) bag.labels.push_back({text, number});
    return bag;
}

void capture_mail(Simulation& simulation, SavedWorld& saved) {
    const PostOffice& office = simulation.post_office();
    saved.next_serial = office.next_serial();
    office.for_each_message([&](const Message& m, const Word* payload) {
        saved.messages.push_back({m.due, m.serial, m.sender, m.receiver, m.event_type, m.label, m.from_host,
                                  m.counted, m.cancellable});
        saved.payloads.insert(saved.payloads.end(), payload,
                              payload + simulation.event_types()[m.event_type].words());
    });
    for (const AgentTable* const table : simulation.agents().tables())
        saved.mailbags.push_back(capture_mailbag(office, *table));
}

bool has_sound_mailbags(const SavedWorld& saved) {
    if (!saved.mailbags.empty() && saved.mailbags.size() != saved.populations.size()) return false;
    for (std::uint32_t population = 0; const SavedMailbag& bag : saved.mailbags) {
        if (!is_sound_mailbag(bag, population++, saved)) return false;
    }
    return true;
}

void put_back_mail(Simulation& simulation, const SavedWorld& saved,
                   std::span<const EventTypeId> event_types) {
    PostOffice& office = simulation.post_office();
    const auto renewed = [&](Message message) {
        // The new version may cancel what the earlier one never did.
        const AgentTable* const senders =
            message.from_host ? nullptr : simulation.agents().table_of(message.sender);
        message.cancellable = message.cancellable || (senders != nullptr && message.due > saved.now &&
                                                      senders->cancels(message.label));
        message.counted = message.counted && senders != nullptr;
        message.event_type = event_types[message.event_type];
        return message;
    };
    for (const Word* payload = saved.payloads.data(); const SavedMessage& m : saved.messages) {
        office.put_back(renewed({m.due, m.sender, m.receiver, m.event_type, m.label, m.from_host, m.counted,
                                 m.cancellable, false, 0, m.serial}),
                        payload);
        payload += simulation.event_types()[event_types[m.event_type]].words();
    }
    for (std::uint32_t population = 0; population < saved.mailbags.size(); ++population) {
        const SavedMailbag& bag = saved.mailbags[population];
        for (const auto& [message, tick, payload] : bag.broadcasts)
            office.put_back(population, renewed(message), tick, payload.data());
        for (const auto& [generation, since, until, served] : bag.readers)
            office.put_back(population, {generation, false, since, until, served});
    }
}

}  // namespace formic::runtime
