#include "record/comparison.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "record/host_playback.hpp"
#include "runtime/world/internals.hpp"
#include "runtime/world/value_text.hpp"

namespace formic::replay {
namespace {

using runtime::ProgramData;
using runtime::WorldDigest;
using Trait = WorldDigest::Trait;

struct Pair {
    const Trait* now;
    const Trait* then;  ///< It may be an int where the other is a float.

    [[nodiscard]] Value value_then(std::size_t row) const;
};

Value value_in(const Trait& trait, std::size_t row) {
    const std::size_t width = bytes_in(trait.type);
    return (row + 1) * width <= trait.values.size() ? value_at(&trait.values[row * width], trait.type)
                                                    : Value(trait.type, {});
}

Value Pair::value_then(std::size_t row) const {
    return convert(value_in(*then, row), now->type).value_or(Value());
}

std::optional<std::size_t> first_differing_row(const Pair& pair) {
    const std::string& now = pair.now->values;
    const std::string& then = pair.then->values;
    if (now == then && pair.now->type == pair.then->type) return std::nullopt;
    const std::size_t rows = std::max(now.size(), then.size()) / bytes_in(pair.now->type);
    for (std::size_t row = 0; row < rows; ++row) {
        if (value_in(*pair.now, row) != pair.value_then(row)) return row;
    }
    return std::nullopt;
}

std::string states_called(const Value& sum, std::initializer_list<const ProgramData*> programs) {
    for (const ProgramData* program : programs) {
        for (runtime::StateIndex state = runtime::root_state + 1; state < program->states_end(); ++state) {
            if (Value(Symbol(program->path(state))) == sum) return fmt::format("'{}'", program->path(state));
        }
    }
    return "other states";
}

class PopulationComparison {
public:
    PopulationComparison(runtime::Simulation& simulation, const runtime::AgentTable& table,
                         const ProgramData& recorded)
        : simulation_(simulation), table_(table), recorded_(recorded) {}

    void pair_up(const WorldDigest::Population& now, const WorldDigest::Population& then, bool by_name) {
        for (const Trait& trait : now.traits) {
            if (by_name && trait.kind == Trait::Kind::Memory) continue;
            const auto index = table_.variables().find(trait.name);
            const auto twin = std::find_if(then.traits.begin(), then.traits.end(), [&](const Trait& other) {
                return other.kind == trait.kind && convert(Value(other.type, {}), trait.type) &&
                       (!index || table_.program().variables[*index].is_or_was_called(other.name));
            });
            if (twin != then.traits.end()) pairs_.push_back({&trait, &*twin});
        }
    }

    [[nodiscard]] std::optional<Difference> in_a_row() const {
        std::optional<std::size_t> first;
        for (const Pair& pair : pairs_) {
            if (const auto row = first_differing_row(pair)) first = std::min(*row, first.value_or(*row));
        }
        if (!first) return std::nullopt;
        Difference found{0, table_.program().name, table_.storage().agent_at(*first)};
        found.text = fmt::format("{}#{} ", found.behavior, *first);
        const char* joint = "";
        for (const Pair& pair : pairs_) {
            const Value now = value_in(*pair.now, *first);
            const Value then = pair.value_then(*first);
            const Trait::Kind kind = pair.now->kind;
            const bool says_more = *joint == '\0' || kind == Trait::Kind::States;
            if (now == then || !says_more) continue;
            if (kind == Trait::Kind::Variable) found.variable = pair.now->name;
            found.text += std::exchange(joint, "; it ") + describe(*pair.now, now, then, found.agent);
            if (kind != Trait::Kind::Generation) continue;
            if (found.agent == Agent{}) found.agent = {static_cast<std::uint32_t>(*first), then.bits()[0]};
            break;
        }
        return found;
    }

    [[nodiscard]] std::optional<Difference> in_a_digest() const {
        for (const auto& [now, then] : pairs_) {
            if (now->digest == then->digest || now->type != then->type) continue;
            const std::string what = now->kind == Trait::Kind::Variable
                                         ? fmt::format("'{}' differs", now->name)
                                     : now->kind == Trait::Kind::States ? "the states differ"
                                                                        : "who is alive differs";
            return Difference{0,
                              table_.program().name,
                              {},
                              now->name,
                              fmt::format("{} among the agents of '{}'", what, table_.program().name)};
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] std::string shown(const Value& value) const {
        return runtime::value_text(value, simulation_.symbols(), simulation_.agents());
    }

    [[nodiscard]] std::string describe(const Trait& trait, const Value& now, const Value& then,
                                       Agent agent) const {
        switch (trait.kind) {
        case Trait::Kind::Variable:
            return fmt::format("has {} = {}, but had {} in the recording", trait.name, shown(now),
                               shown(then));
        case Trait::Kind::States:
            return fmt::format("is in {}, but was in {}", states_called(now, {&table_.program(), &recorded_}),
                               states_called(then, {&recorded_}));
        case Trait::Kind::Generation:
            return agent == Agent{} ? "is not alive, but was in the recording"
                                    : "is alive, but was not in the recording";
        case Trait::Kind::Memory: break;
        }
        return "differs from the recording in its timers, stacks, history, tree, pace or squad";
    }

    runtime::Simulation& simulation_;
    const runtime::AgentTable& table_;
    const ProgramData& recorded_;
    std::vector<Pair> pairs_;
};

/// By agent, in words.
using Lines = std::map<Agent, std::vector<std::string>>;

Lines lines_of(runtime::Simulation& simulation, const runtime::SavedReports& reports) {
    Lines lines;
    for (const auto& [agent, event] : reports.emitted) {
        std::string fields;
        for (const auto& [name, value] : event.defaults) {
            fields += fmt::format("{}{} = {}", fields.empty() ? "" : ", ", name,
                                  runtime::value_text(value, simulation.symbols(), simulation.agents()));
        }
        lines[agent].push_back(fmt::format("emits {}({})", event.name, fields));
    }
    for (const auto& line : reports.logged) lines[line.agent].push_back(fmt::format("logs '{}'", line.text));
    return lines;
}

}  // namespace

std::optional<Difference> compare(World& world, const runtime::Output& now, const runtime::Output& then) {
    if (now.digest == then.digest) return std::nullopt;
    Lines said = lines_of(runtime::simulation_of(world), now.detailed);
    Lines recorded = lines_of(runtime::simulation_of(world), then.detailed);
    for (const auto& [agent, lines] : recorded) said.try_emplace(agent);
    for (const auto& [agent, lines] : said) {
        const std::vector<std::string>& before = recorded[agent];
        if (lines == before) continue;
        const auto [is, was] = std::ranges::mismatch(lines, before);
        const Population* const population = world.find(agent);
        constexpr std::string_view nothing = "emits and logs no more";
        return Difference{.behavior = std::string(population != nullptr ? population->program().name() : ""),
                          .agent = agent,
                          .text = fmt::format("{} {}, but in the recording it {}", name_of(world, agent),
                                              is != lines.end() ? std::string_view(*is) : nothing,
                                              was != before.end() ? std::string_view(*was) : nothing)};
    }
    return Difference{.text = "what the agents emit or log differs"};
}

void adopt_variables(World& world, const WorldDigest& digest) {
    const std::span tables = runtime::simulation_of(world).agents().tables();
    for (std::size_t i = 0; i < std::min(tables.size(), digest.populations.size()); ++i) {
        const std::vector<Trait>& traits = digest.populations[i].traits;
        const runtime::Storage& storage = tables[i]->storage();
        const auto generations = std::ranges::find(traits, Trait::Kind::Generation, &Trait::kind);
        for (const Trait& trait : traits) {
            const auto index = tables[i]->variables().find(trait.name);
            if (!index || generations == traits.end()) continue;
            const runtime::Variable& variable = tables[i]->program().variables[*index];
            if (!variable.is_column() || variable.type() != trait.type) continue;
            const std::size_t rows =
                std::min<std::size_t>(storage.rows(), trait.values.size() / bytes_in(trait.type));
            for (std::uint32_t row = 0; row < rows; ++row) {
                const Value value = value_in(trait, row);
                if (value_in(*generations, row).bits()[0] == storage.roster().generations[row] &&
                    runtime::is_handle(value.as<Agent>().value_or(Agent{})))
                    storage.write(*index, row, value);
            }
        }
    }
}

std::optional<Difference> compare(World& world, const WorldDigest& digest, std::span<const Program> recorded,
                                  bool by_name) {
    runtime::Simulation& simulation = runtime::simulation_of(world);
    const WorldDigest now = WorldDigest::of(simulation, digest.detailed_rows, recorded);
    for (std::size_t i = 0; i < std::min(now.populations.size(), digest.populations.size()); ++i) {
        PopulationComparison comparison(simulation, *simulation.agents().tables()[i],
                                        ProgramData::of(recorded[i]));
        comparison.pair_up(now.populations[i], digest.populations[i], by_name);
        if (auto found = comparison.in_a_row()) return found;
        if (auto found = comparison.in_a_digest()) return found;
    }
    if (by_name || now.hash == digest.hash) return std::nullopt;
    return Difference{
        .text = "the world differs in its mail, params, globals or random numbers, or in an agent's timers"};
}

}  // namespace formic::replay
