#include "record/world_digester.hpp"

#include <algorithm>
#include <cstring>

#include <xxhash.h>

#include "runtime/link/kernels/kernels.hpp"
#include "save/hash.hpp"
#include "save/matching.hpp"

namespace formic::runtime {
namespace {

using TraitKind = WorldDigest::Trait::Kind;

std::uint64_t xxh3_of(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

WorldDigest::Population empty_traits(const ProgramData& program) {
    WorldDigest::Population population{{{.kind = TraitKind::Generation}}};
    for (const Variable& variable : program.variables) {
        if (!variable.is_column()) continue;
        if (const auto& stored = variable.collection) {
            population.traits.push_back({.kind = TraitKind::Collection,
                                         .name = variable.name,
                                         .type = stored->shape.item,
                                         .key = stored->shape.key});
        } else {
            population.traits.push_back({TraitKind::Variable, variable.name, variable.type()});
        }
    }
    population.traits.push_back({.kind = TraitKind::States, .type = Type::Symbol});
    population.traits.push_back({.kind = TraitKind::Memory});
    return population;
}

std::vector<Word> earlier_symbols(const ProgramData& program, const ProgramData& earlier) {
    std::vector<Word> symbols(program.states.size());
    if (&earlier == &program) return symbols;
    const Matching matching(earlier.memory, program);
    for (StateIndex state = root_state + 1; state < earlier.states_end(); ++state) {
        if (matching[state].now != no_state) symbols[matching[state].now] = Symbol(earlier.path(state)).id;
    }
    return symbols;
}

void list_dead_rows(const Storage& storage, RowRange rows, std::vector<std::uint32_t>& dead) {
    dead.clear();
    if (storage.living() == storage.rows()) return;
    const std::uint32_t* const generations = storage.roster().generations + rows.first;
    dead.resize(rows.size());
    std::size_t count = 0;
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
        dead[count] = row;
        count += is_living(generations[row]) ? 0 : 1;
    }
    dead.resize(count);
}

template <std::size_t Width>
void clear_rows(char* values, std::span<const std::uint32_t> rows) {
    for (const std::uint32_t row : rows) std::memset(values + row * Width, 0, Width);
}

}  // namespace

WorldDigester::WorldDigester(const Simulation& simulation, const Options& options)
    : simulation_(simulation),
      has_whole_columns_(options.has_whole_columns),
      digest_of_(has_whole_columns_ ? xxh3_of : column_digest_for(simulation.kernels().target)),
      digest_{.detailed_rows = options.detailed_rows} {
    for (const AgentTable* const table : simulation.agents().tables()) {
        const ProgramData& program = table->program();
        digest_.populations.push_back(empty_traits(program));
        symbols_.push_back(earlier_symbols(
            program, options.earlier.empty() ? program : ProgramData::of(options.earlier[table->index()])));
    }
}

const WorldDigest& WorldDigester::take() {
    for (const AgentTable* const table : simulation_.agents().tables())
        take_population(*table, digest_.populations[table->index()].traits);
    return digest_;
}

template <class Visit>
void WorldDigester::for_each_trait(const AgentTable& table, RowRange rows, std::vector<Trait>& traits,
                                   const Visit& visit) {
    const Storage& storage = table.storage();
    list_dead_rows(storage, rows, dead_rows_);
    auto trait = traits.begin();
    visit(*trait++, living_values(storage.roster().generations + rows.first, sizeof(Word), rows));
    for (Slot slot = 0; const Variable& variable : table.program().variables) {
        if (variable.is_column() && variable.collection) {
            visit(*trait++, contents(table, slot, rows));
        } else if (variable.is_column()) {
            visit(*trait++, living_values(storage.at(slot, rows.first), storage.width(slot), rows));
        }
        ++slot;
    }
    visit(*trait, living_values(state_symbols(table, rows), sizeof(Word), rows));
}

void WorldDigester::take_population(const AgentTable& table, std::vector<Trait>& traits) {
    const Storage& storage = table.storage();
    if (has_whole_columns_) {
        pieces_.assign(1, {0, storage.rows()});
    } else {
        list_occupied_pieces(storage, {}, pieces_);
    }
    for (Trait& trait : traits) trait.digest = 0;
    for (const RowRange piece : pieces_) {
        const std::uint64_t weight = 2 * std::uint64_t{piece.first} + 1;
        for_each_trait(table, piece, traits, [&](Trait& trait, std::string_view bytes) {
            trait.digest += weight * digest_of_(bytes);
        });
    }
    if (digest_.detailed_rows == 0) return;

    const RowRange detailed{0, std::min(digest_.detailed_rows, storage.rows())};
    for_each_trait(table, detailed, traits,
                   [](Trait& trait, std::string_view bytes) { trait.values = bytes; });
    words_.resize(detailed.size());
    digest_memories(table, words_);
    traits.back().values =
        std::string_view(reinterpret_cast<const char*>(words_.data()), words_.size() * sizeof(Word));
}

std::string_view WorldDigester::living_values(const void* values, std::size_t width, RowRange rows) {
    const std::string_view all(static_cast<const char*>(values), rows.size() * width);
    if (dead_rows_.empty()) return all;
    bytes_ = all;
    // With a constant width, clearing a row takes no call.
    switch (width) {
    case 4: clear_rows<4>(bytes_.data(), dead_rows_); break;
    case 8: clear_rows<8>(bytes_.data(), dead_rows_); break;
    case 12: clear_rows<12>(bytes_.data(), dead_rows_); break;
    default:
        for (const std::uint32_t row : dead_rows_) std::fill_n(&bytes_[row * width], width, '\0');
    }
    return bytes_;
}

// It does not depend on the capacity.
std::string_view WorldDigester::contents(const AgentTable& table, Slot variable, RowRange rows) {
    bytes_.clear();
    for (std::uint32_t row = rows.first; row < rows.end; ++row) {
        const Collection held = simulation_.context().current(table.variables().collection(variable, row));
        const Word size = is_living(table.storage().roster().generations[row]) ? held.size() : 0;
        const auto add = [&](const std::byte* array, Type type) {
            bytes_.append(reinterpret_cast<const char*>(array), std::size_t{size} * bytes_in(type));
        };
        bytes_.append(reinterpret_cast<const char*>(&size), sizeof size);
        if (const std::optional<Type> key = held.shape().key) add(held.keys(), *key);
        add(held.items(), held.shape().item);
    }
    return bytes_;
}

// For each row, the sum of the symbols for the paths of its innermost states.
const Word* WorldDigester::state_symbols(const AgentTable& table, RowRange rows) {
    const ProgramData& program = table.program();
    const Storage& storage = table.storage();
    Word* const symbols = symbols_[table.index()].data();
    words_.assign(rows.size(), 0);
    Word* const sums = words_.data();
    for (std::uint32_t region = 0; region < program.workspace.regions; ++region) {
        const StateIndex* const states =
            storage.values<StateIndex>(storage.slots().regions + region) + rows.first;
        for (std::uint32_t row = 0; row < rows.size(); ++row) {
            const StateIndex state = states[row];
            if (symbols[state] == 0 && state > root_state) [[unlikely]]
                symbols[state] = Symbol(program.path(state)).id;
            sums[row] += symbols[state];
        }
    }
    return sums;
}

}  // namespace formic::runtime
