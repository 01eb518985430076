#include "save/saved_world.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/agents/storage.hpp"
#include "save/packed_collections.hpp"

namespace formic::runtime {
namespace {

bool has_sound_rows(const SavedPopulation& population) {
    const std::size_t rows = population.generations.size();
    if (rows > Storage::max_rows) return false;
    std::vector<bool> listed(rows);
    for (const std::uint32_t row : population.free_rows) {
        if (row >= rows || listed[row] || is_living(population.generations[row]) ||
            Storage::is_last(population.generations[row]))
            return false;
        listed[row] = true;
    }
    for (const Agent agent : population.waiting) {
        if (agent.row >= rows || listed[agent.row] || !is_living(agent.generation)) return false;
        listed[agent.row] = true;
    }
    return std::all_of(
        population.generations.begin(), population.generations.end(),
        [](std::uint32_t generation) { return generation + std::uint64_t{1} < 1U << population_shift; });
}

bool are_flags(std::string_view bytes) {
    return std::ranges::all_of(bytes, [](char byte) { return byte == 0 || byte == 1; });
}

bool has_sound_keys(const PackedCollection& map) {
    std::vector<Value::Bits> keys;
    keys.reserve(map.size);
    for (std::uint32_t index = 0; index < map.size; ++index) {
        const Value key = map.key(index);
        if (!is_handle(key.as<Agent>().value_or(Agent{}))) return false;
        keys.push_back(key.bits());
    }
    std::ranges::sort(keys);
    return std::ranges::adjacent_find(keys) == keys.end();
}

/// Whether the bytes are just so many lists or maps, as `pack` could have written them.
bool are_sound_collections(std::string_view bytes, const CollectionShape& shape, std::size_t count) {
    for (; count > 0; --count) {
        const std::optional<PackedCollection> one = PackedCollection::take(bytes, shape);
        if (!one || (shape.key && !has_sound_keys(*one)) ||
            (shape.item == Type::Bool && !are_flags(one->items)))
            return false;
    }
    return bytes.empty();
}

bool is_sound_variable(const VariableMemory& variable, const SavedVariable& saved,
                       std::span<const std::uint32_t> generations) {
    const std::size_t rows = generations.size();
    if (saved.shared.type() != variable.initial.type() ||
        (!saved.overridden.empty() && (saved.overridden.size() != rows || variable.role != Role::Param)))
        return false;
    if (!variable.shape) {
        const bool has_column = !is_shared(variable.role) || !saved.overridden.empty();
        return saved.column.bytes().size() == (has_column ? rows * bytes_in(variable.type()) : 0) &&
               (variable.type() != Type::Bool || are_flags(saved.column.bytes()));
    }
    std::size_t owners = 0;
    if (!is_shared(variable.role) || !saved.overridden.empty()) {
        for (std::size_t row = 0; row < rows; ++row)
            owners += is_living(generations[row]) && saved.is_own_in(row, variable.role) ? 1 : 0;
    }
    return are_sound_collections(saved.shared_contents, *variable.shape, 1) &&
           are_sound_collections(saved.column.bytes(), *variable.shape, owners);
}

bool has_sound_variables(const SavedPopulation& saved) {
    if (saved.variables.size() != saved.description.variables.size()) return false;
    for (std::size_t index = 0; const VariableMemory& variable : saved.description.variables) {
        if (!is_sound_variable(variable, saved.variables[index++], saved.generations)) return false;
    }
    return saved.user_values.size() <= saved.generations.size();
}

bool has_sound_agents(const SavedPopulation& population, const SavedWorld& world) {
    const auto lives = [&](std::size_t row) {
        return row < population.generations.size() && is_living(population.generations[row]);
    };
    for (std::size_t row = 0; row < population.active.size(); ++row) {
        if (population.active[row] > (lives(row) ? population.configurations.size() : 0)) return false;
    }
    const auto is_sound_hold = [&](const SavedHold& hold) {
        return lives(hold.row) && std::min(hold.paused_at, hold.owed) >= 0 &&
               std::max(hold.paused_at, hold.owed) <= world.now;
    };
    const auto is_state = [&](StateIndex state) { return state < population.description.states.size(); };
    const auto is_sound_event = [&](const SavedKeptEvent& event) {
        return lives(event.row) && event.event_type != EventTypes::none &&
               event.event_type < world.event_types.size() && is_state(event.only) &&
               std::ranges::all_of(event.passed_by, is_state, &SavedPasser::state) &&
               (!event.is_deferred || event.event_type >= first_event_key) && is_handle(event.sender) &&
               event.payload.size() == world.event_types[event.event_type].words();
    };
    return population.active.size() == population.generations.size() &&
           std::all_of(population.holds.begin(), population.holds.end(), is_sound_hold) &&
           std::all_of(population.kept.begin(), population.kept.end(), is_sound_event);
}

bool is_sound_population(const SavedPopulation& population) {
    const auto is_sound_squad = [](const SavedSquad& squad) {
        return is_handle(squad.leader) && std::all_of(squad.members.begin(), squad.members.end(), is_handle);
    };
    return population.description.is_sound() && has_sound_rows(population) &&
           has_sound_variables(population) &&
           std::all_of(population.squads.begin(), population.squads.end(), is_sound_squad) &&
           std::all_of(population.tasks.begin(), population.tasks.end(),
                       [](const SavedTask& task) { return task.result <= detail::TaskResult::Restart; });
}

}  // namespace

SavedEventType SavedEventType::of(const EventType& event_type) {
    SavedEventType saved{event_type.name};
    for (const Field& field : event_type.fields) saved.defaults.push_back({field.name, field.initial});
    return saved;
}

std::vector<Field> SavedEventType::as_fields() const {
    std::vector<Field> all;
    all.reserve(defaults.size());
    for (const SavedValue& field : defaults) all.push_back({field.name, field.value});
    return all;
}

std::size_t SavedEventType::words() const {
    std::size_t sum = 0;
    for (const SavedValue& field : defaults) sum += words_in(field.value.type());
    return sum;
}

bool SavedWorld::is_sound() const {
    if (now < 0 || now >= longest_time || event_types.size() < first_event_key || !dead_rows.empty())
        return false;
    for (std::size_t index = 0; const SavedEventType& event_type : event_types) {
        if (event_type.defaults.size() > (index++ < first_event_key ? 0 : max_event_fields)) return false;
    }
    if (!has_sound_mailbags(*this)) return false;
    std::size_t words = 0;
    for (const SavedMessage& message : messages) {
        if (message.event_type < first_event_key || message.event_type >= event_types.size() ||
            message.due < 0 || message.serial >= next_serial || !is_handle(message.sender) ||
            !is_handle(message.receiver))
            return false;
        words += event_types[message.event_type].words();
    }
    const auto has_handle = [](const auto& report) { return is_handle(report.agent); };
    return words == payloads.size() && std::ranges::all_of(unreported.emitted, has_handle) &&
           std::ranges::all_of(unreported.logged, has_handle) &&
           std::all_of(populations.begin(), populations.end(), [&](const SavedPopulation& population) {
               return is_sound_population(population) && has_sound_agents(population, *this);
           });
}

}  // namespace formic::runtime
