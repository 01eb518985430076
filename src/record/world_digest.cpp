#include "record/world_digest.hpp"

#include <cstring>

#include <xxhash.h>

#include "save/hash.hpp"
#include "save/matching.hpp"

namespace formic::runtime {
namespace {

using Trait = WorldDigest::Trait;

std::string_view bytes_of(std::span<const Word> words) {
    return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

// The sum of the symbols for the paths of the innermost states.
std::vector<Word> name_states(const AgentTable& table, const ProgramData& earlier) {
    const ProgramData& program = table.program();
    std::vector<Word> symbols(program.states.size());
    if (&earlier != &program) {
        const Matching matching(earlier.memory, program);
        for (StateIndex state = root_state + 1; state < earlier.states_end(); ++state) {
            if (matching[state].now != no_state)
                symbols[matching[state].now] = Symbol(earlier.path(state)).id;
        }
    }
    std::vector<Word> sums(table.storage().rows());
    for (std::uint32_t region = 0; region < program.workspace.regions; ++region) {
        for (std::uint32_t row = 0; row < sums.size(); ++row) {
            const StateIndex state = table.innermost(region, row);
            if (symbols[state] == 0 && state > root_state) symbols[state] = Symbol(program.path(state)).id;
            sums[row] += symbols[state];
        }
    }
    return sums;
}

// It does not depend on the capacity.
Trait digest_collection(const AgentTable& table, std::uint32_t variable, const TickContext& context,
                        std::size_t detailed) {
    const Variable& declared = table.program().variables[variable];
    const CollectionShape& shape = declared.collection->shape;
    Trait trait{.kind = Trait::Kind::Collection, .name = declared.name, .type = shape.item, .key = shape.key};
    std::size_t detailed_bytes = 0;
    for (std::uint32_t row = 0; row < table.storage().rows(); ++row) {
        const Collection contents = context.current(table.variables().collection(variable, row));
        const Word size = is_living(table.storage().roster().generations[row]) ? contents.size() : 0;
        const auto add = [&](const std::byte* array, Type type) {
            trait.values.append(reinterpret_cast<const char*>(array), std::size_t{size} * bytes_in(type));
        };
        trait.values += bytes_of({&size, 1});
        if (shape.key) add(contents.keys(), *shape.key);
        add(contents.items(), shape.item);
        if (row < detailed) detailed_bytes = trait.values.size();
    }
    trait.digest = XXH3_64bits(trait.values.data(), trait.values.size());
    trait.values.resize(detailed_bytes);
    return trait;
}

WorldDigest::Population digest_population(const AgentTable& table, const ProgramData& earlier,
                                          const TickContext& context, std::uint32_t detailed_rows) {
    const Storage& storage = table.storage();
    const std::size_t detailed = std::min(detailed_rows, storage.rows());
    WorldDigest::Population digested;
    std::string living;
    const auto add = [&](Trait::Kind kind, const std::string& name, Type type, std::string_view column) {
        const std::size_t width = bytes_in(type);
        living = column;
        for (std::uint32_t row = 0; storage.living() < storage.rows() && row < storage.rows(); ++row) {
            if (!is_living(storage.roster().generations[row]))
                living.replace(row * width, width, width, '\0');
        }
        digested.traits.push_back({kind, name, type, XXH3_64bits(living.data(), living.size()),
                                   living.substr(0, detailed * width)});
    };
    add(Trait::Kind::Generation, {}, Type::Int, bytes_of({storage.roster().generations, storage.rows()}));
    for (Slot slot = 0; const Variable& variable : table.program().variables) {
        if (variable.is_column() && variable.collection) {
            digested.traits.push_back(digest_collection(table, slot, context, detailed));
        } else if (variable.is_column()) {
            add(Trait::Kind::Variable, variable.name, variable.type(),
                {storage.values<char>(slot), std::size_t{storage.rows()} * storage.width(slot)});
        }
        ++slot;
    }
    add(Trait::Kind::States, {}, Type::Symbol, bytes_of(name_states(table, earlier)));
    std::vector<Word> memories(detailed);
    digest_memories(table, memories);
    digested.traits.push_back({Trait::Kind::Memory, {}, Type::Int, 0, std::string(bytes_of(memories))});
    return digested;
}

}  // namespace

std::vector<Items> WorldDigest::Trait::contents() const {
    std::vector<Items> rows;
    for (std::string_view rest = values; rest.size() >= sizeof(Word);) {
        Word size = 0;
        std::memcpy(&size, rest.data(), sizeof size);
        rest.remove_prefix(sizeof size);
        if (std::uint64_t{size} * (bytes_in(type) + (key ? bytes_in(*key) : 0)) > rest.size()) break;
        const auto take = [&](std::vector<Value>& into, Type part) {
            for (; into.size() < size; rest.remove_prefix(bytes_in(part)))
                into.push_back(value_at(rest.data(), part));
        };
        Items& items = rows.emplace_back();
        if (key) take(items.keys, *key);
        take(items.values, type);
    }
    return rows;
}

WorldDigest WorldDigest::of(Simulation& simulation, std::uint32_t detailed_rows,
                            std::span<const Program> earlier) {
    WorldDigest digest{hash_of(simulation), detailed_rows};
    for (const AgentTable* const table : simulation.agents().tables())
        digest.populations.push_back(digest_population(
            *table, earlier.empty() ? table->program() : ProgramData::of(earlier[table->index()]),
            simulation.context(), detailed_rows));
    return digest;
}

void WorldDigest::against(const WorldDigest& earlier) {
    for (std::size_t p = 0; p < std::min(populations.size(), earlier.populations.size()); ++p) {
        std::vector<Trait>& traits = populations[p].traits;
        const std::vector<Trait>& before = earlier.populations[p].traits;
        for (std::size_t t = 0; t < std::min(traits.size(), before.size()); ++t) {
            char* const values = traits[t].values.data();
            const std::size_t size = std::min(traits[t].values.size(), before[t].values.size());
            std::transform(values, values + size, before[t].values.data(), values, std::bit_xor<char>());
        }
    }
}

}  // namespace formic::runtime
