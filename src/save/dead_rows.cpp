#include "save/dead_rows.hpp"

#include <algorithm>
#include <optional>

#include "runtime/agents/agent_table.hpp"
#include "save/parcels.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {
namespace {

/// The bytes that each row has in `SavedVariable::column`. A list or a map has none for a dead row.
std::size_t column_width(const VariableMemory& variable, const SavedVariable& saved) {
    if (variable.shape || (is_shared(variable.role) && saved.overridden.empty())) return 0;
    return bytes_in(variable.type());
}

/// Whether all that goes by row has just the rows of `generations`, and those are alive.
bool has_only_living_rows(const SavedPopulation& saved) {
    const std::size_t living = saved.generations.size();
    if (!saved.description.is_sound() || saved.variables.size() != saved.description.variables.size())
        return false;
    for (std::size_t index = 0; const SavedVariable& variable : saved.variables) {
        const VariableMemory& described = saved.description.variables[index++];
        if (!variable.overridden.empty() && variable.overridden.size() != living) return false;
        if (!described.shape && variable.column.bytes().size() != living * column_width(described, variable))
            return false;
    }
    return saved.free_rows.empty() && saved.active.size() == living && saved.user_values.size() <= living &&
           std::ranges::all_of(saved.generations, is_living);
}

bool has_as_many_rows_as_it_says(const SavedDeadRows& dead, const SavedPopulation& saved) {
    std::uint64_t rows = saved.generations.size() + dead.retired.size();
    for (const SavedDeadRows::Run& run : dead.free) rows += run.count;
    return rows == dead.rows && rows <= Storage::max_rows;
}

/// Gives the rows that are left for the living, and fills `generations` for the others.
std::optional<std::vector<std::uint32_t>> place_dead_rows(const SavedDeadRows& dead,
                                                          std::vector<std::uint32_t>& generations,
                                                          std::vector<std::uint32_t>& free_rows) {
    constexpr std::uint32_t unplaced = 1;
    generations.assign(dead.rows, unplaced);
    const auto place = [&](std::int64_t row, std::uint32_t generation) {
        if (row < 0 || row >= dead.rows || generations[row] != unplaced || is_living(generation))
            return false;
        generations[row] = generation;
        return true;
    };
    std::int64_t row = 0;
    for (const SavedDeadRows::Run& run : dead.free) {
        if (run.count == 0) return std::nullopt;
        row += run.step;
        for (std::uint32_t index = 0; index < run.count; ++index) {
            if (index > 0) row += run.descends ? -1 : 1;
            if (!place(row, run.generation)) return std::nullopt;
            free_rows.push_back(static_cast<std::uint32_t>(row));
        }
    }
    for (const std::uint32_t retired : dead.retired) {
        if (!place(retired, Storage::last_generation)) return std::nullopt;
    }
    std::vector<std::uint32_t> living;
    for (std::uint32_t each = 0; each < dead.rows; ++each) {
        if (generations[each] == unplaced) living.push_back(each);
    }
    return living;
}

/// Moves the values of the first agents to their rows, with zeros between them.
template <class Values, class Packed>
Values scattered(const Packed& packed, std::size_t width, std::span<const std::uint32_t> living,
                 std::size_t rows) {
    Values values(rows * width, 0);
    for (std::size_t own = 0; own * width < packed.size(); ++own)
        std::copy_n(&packed[own * width], width, &values[living[own] * width]);
    return values;
}

bool restore_dead_rows(const SavedDeadRows& dead, SavedPopulation& saved) {
    std::vector<std::uint32_t> generations;
    const auto living = place_dead_rows(dead, generations, saved.free_rows);
    if (!living) return false;
    for (std::size_t own = 0; own < living->size(); ++own)
        generations[(*living)[own]] = saved.generations[own];
    saved.generations = std::move(generations);
    saved.active = scattered<std::vector<std::uint32_t>>(saved.active, 1, *living, dead.rows);
    if (const std::size_t count = saved.user_values.size(); count > 0)
        saved.user_values =
            scattered<std::vector<std::uint64_t>>(saved.user_values, 1, *living, (*living)[count - 1] + 1);
    for (std::size_t index = 0; SavedVariable & variable : saved.variables) {
        if (const std::size_t width = column_width(saved.description.variables[index++], variable); width > 0)
            variable.column = {{},
                               scattered<std::string>(variable.column.bytes(), width, *living, dead.rows)};
        if (!variable.overridden.empty())
            variable.overridden = scattered<std::string>(variable.overridden, 1, *living, dead.rows);
    }
    saved.table_rows.clear();
    return true;
}

}  // namespace

SavedDeadRows SavedDeadRows::of(const AgentTable& table) {
    const Storage& storage = table.storage();
    SavedDeadRows dead{table.index(), storage.rows()};
    dead.free.reserve(storage.free_rows().runs().size());
    for (std::uint32_t last = 0; const FreeRows::Run& run : storage.free_rows().runs()) {
        const auto count = static_cast<std::uint16_t>(run.count);
        dead.free.push_back({static_cast<std::int32_t>(run.row(0) - last), count, run.descends != 0,
                             static_cast<std::uint32_t>(run.generation)});
        last = run.row(count - 1U);
    }
    dead.retired.assign(storage.retired_rows().begin(), storage.retired_rows().end());
    std::ranges::sort(dead.retired);
    return dead;
}

// Dead rows take next to no bytes in a file, so its size does not bound them.
Status check_room_for_dead_rows(const SavedWorld& world) {
    std::uint64_t bytes = 0;
    for (const SavedDeadRows& dead : world.dead_rows) {
        const SavedPopulation& saved = world.populations[dead.population];
        std::uint64_t width = 3 * sizeof(std::uint32_t);  // A generation, a configuration and a free row.
        for (std::size_t index = 0; const SavedVariable& variable : saved.variables)
            width += column_width(saved.description.variables[index++], variable);
        bytes += width * dead.rows;
        if (bytes >= largest_parcel)
            return Error("the world is too large to be stored: with its free rows it takes 4 GiB or more");
    }
    return {};
}

bool restore_dead_rows(SavedWorld& world) {
    for (std::uint64_t least = 0; const SavedDeadRows& dead : world.dead_rows) {
        if (dead.population < least || dead.population >= world.populations.size()) return false;
        least = dead.population + 1;
        const SavedPopulation& saved = world.populations[dead.population];
        if (!has_only_living_rows(saved) || !has_as_many_rows_as_it_says(dead, saved)) return false;
    }
    if (!check_room_for_dead_rows(world)) return false;
    return std::ranges::all_of(std::exchange(world.dead_rows, {}), [&](const SavedDeadRows& dead) {
        return restore_dead_rows(dead, world.populations[dead.population]);
    });
}

}  // namespace formic::runtime
