#include "record/world_digest.hpp"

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

WorldDigest::Population digest_population(const AgentTable& table, const ProgramData& earlier,
                                          std::uint32_t detailed_rows) {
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
        if (variable.is_column())
            add(Trait::Kind::Variable, variable.name, variable.type(),
                {storage.values<char>(slot), std::size_t{storage.rows()} * storage.width(slot)});
        ++slot;
    }
    add(Trait::Kind::States, {}, Type::Symbol, bytes_of(name_states(table, earlier)));
    std::vector<Word> memories(detailed);
    digest_memories(table, memories);
    digested.traits.push_back({Trait::Kind::Memory, {}, Type::Int, 0, std::string(bytes_of(memories))});
    return digested;
}

}  // namespace

WorldDigest WorldDigest::of(Simulation& simulation, std::uint32_t detailed_rows,
                            std::span<const Program> earlier) {
    WorldDigest digest{hash_of(simulation), detailed_rows};
    for (const AgentTable* const table : simulation.agents().tables())
        digest.populations.push_back(digest_population(
            *table, earlier.empty() ? table->program() : ProgramData::of(earlier[table->index()]),
            detailed_rows));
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
