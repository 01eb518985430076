#include "record/comparison.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "record/host_playback.hpp"
#include "record/world_digester.hpp"
#include "runtime/world/internals.hpp"
#include "runtime/world/value_text.hpp"

namespace formic::replay {
namespace {

using runtime::ProgramData;
using runtime::WorldDigest;
using Trait = WorldDigest::Trait;

// Of a list or a map that is shown.
constexpr std::size_t most_shown_items = 8;

Value value_in(const Trait& trait, std::size_t row) {
    const std::size_t width = bytes_in(trait.type);
    return (row + 1) * width <= trait.values.size() ? value_at(&trait.values[row * width], trait.type)
                                                    : Value(trait.type, {});
}

/// One trait in the replay and in the recording, where it may be of ints while it is now of floats.
class Pair {
public:
    Pair(const Trait& trait, const Trait& twin)
        : now(&trait), then(&twin), is_same_(trait.values == twin.values && trait.type == twin.type) {
        if (is_same_ || !is_collection()) return;
        items_now_ = trait.contents();
        items_then_ = twin.contents();
        items_now_.resize(std::max(items_now_.size(), items_then_.size()));
        items_then_.resize(items_now_.size());
        for (Items& items : items_then_) {
            for (Value& value : items.values) value = convert(value, trait.type).value_or(Value());
        }
    }

    [[nodiscard]] bool is_collection() const { return now->kind == Trait::Kind::Collection; }
    [[nodiscard]] bool is_variable() const { return now->kind == Trait::Kind::Variable || is_collection(); }
    [[nodiscard]] Value value_now(std::size_t row) const { return value_in(*now, row); }
    [[nodiscard]] Value value_then(std::size_t row) const {
        return convert(value_in(*then, row), now->type).value_or(Value());
    }
    // These two are for a row that differs.
    [[nodiscard]] const Items& items_now(std::size_t row) const { return items_now_[row]; }
    [[nodiscard]] const Items& items_then(std::size_t row) const { return items_then_[row]; }

    [[nodiscard]] bool differs_in(std::size_t row) const {
        if (!is_collection()) return value_now(row) != value_then(row);
        return row < items_now_.size() && items_now_[row] != items_then_[row];
    }
    [[nodiscard]] std::optional<std::size_t> first_differing_row() const {
        if (is_same_) return std::nullopt;
        const std::size_t rows =
            is_collection() ? items_now_.size()
                            : std::max(now->values.size(), then->values.size()) / bytes_in(now->type);
        for (std::size_t row = 0; row < rows; ++row) {
            if (differs_in(row)) return row;
        }
        return std::nullopt;
    }

    const Trait* now;
    const Trait* then;

private:
    bool is_same_;
    std::vector<Items> items_now_;
    std::vector<Items> items_then_;
};

std::size_t first_differing_item(const Items& a, const Items& b) {
    const auto in = [](const std::vector<Value>& one, const std::vector<Value>& other) {
        return static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
    };
    return a.keys.empty() ? in(a.values, b.values) : std::min(in(a.keys, b.keys), in(a.values, b.values));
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
                return other.kind == trait.kind && other.key == trait.key &&
                       convert(Value(other.type, {}), trait.type) &&
                       (!index || table_.program().variables[*index].is_or_was_called(other.name));
            });
            if (twin != then.traits.end()) pairs_.emplace_back(trait, *twin);
        }
    }

    [[nodiscard]] std::optional<Difference> in_a_row() const {
        std::optional<std::size_t> first;
        for (const Pair& pair : pairs_) {
            if (const auto row = pair.first_differing_row()) first = std::min(*row, first.value_or(*row));
        }
        if (!first) return std::nullopt;
        Difference found{0, table_.program().name, table_.storage().agent_at(*first)};
        found.text = fmt::format("{}#{} ", found.behavior, *first);
        const char* joint = "";
        for (const Pair& pair : pairs_) {
            const Trait::Kind kind = pair.now->kind;
            const bool says_more = *joint == '\0' || kind == Trait::Kind::States;
            if (!pair.differs_in(*first) || !says_more) continue;
            if (pair.is_variable()) found.variable = pair.now->name;
            found.text += std::exchange(joint, "; it ") + describe(pair, *first, found.agent);
            if (kind != Trait::Kind::Generation) continue;
            if (found.agent == Agent{})
                found.agent = {static_cast<std::uint32_t>(*first), pair.value_then(*first).bits()[0]};
            break;
        }
        return found;
    }

    [[nodiscard]] std::optional<Difference> in_a_digest() const {
        for (const Pair& pair : pairs_) {
            const Trait* const now = pair.now;
            if (now->digest == pair.then->digest || now->type != pair.then->type) continue;
            std::string what =
                now->kind == Trait::Kind::States ? "the states differ" : "who is alive differs";
            if (pair.is_variable()) what = fmt::format("'{}' differs", now->name);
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

    /// Of a long list or map, the part around an index.
    [[nodiscard]] std::string shown(const Items& items, bool is_map, std::size_t index) const {
        const std::size_t first = index < most_shown_items ? 0 : index - 1;
        const std::size_t end = std::min(items.values.size(), first + most_shown_items);
        std::string text = first > 0 ? fmt::format("... {} more", first) : "";
        for (std::size_t i = first; i < end; ++i) {
            text += fmt::format("{}{}{}", i > 0 ? ", " : "", is_map ? shown(items.keys[i]) + ": " : "",
                                shown(items.values[i]));
        }
        if (end < items.values.size()) text += fmt::format(", ... {} more", items.values.size() - end);
        return is_map ? '{' + text + '}' : '[' + text + ']';
    }

    [[nodiscard]] std::string describe(const Pair& pair, std::size_t row, Agent agent) const {
        const auto has = [&](const std::string& now, const std::string& then) {
            return fmt::format("has {} = {}, but had {} in the recording", pair.now->name, now, then);
        };
        switch (pair.now->kind) {
        case Trait::Kind::Variable: return has(shown(pair.value_now(row)), shown(pair.value_then(row)));
        case Trait::Kind::Collection: {
            const bool is_map = pair.now->key.has_value();
            const std::size_t index = first_differing_item(pair.items_now(row), pair.items_then(row));
            return has(shown(pair.items_now(row), is_map, index), shown(pair.items_then(row), is_map, index));
        }
        case Trait::Kind::States:
            return fmt::format("is in {}, but was in {}",
                               states_called(pair.value_now(row), {&table_.program(), &recorded_}),
                               states_called(pair.value_then(row), {&recorded_}));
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

void adopt(const runtime::AgentTable& table, std::uint32_t variable, const Trait& trait,
           const Trait& generations, const runtime::TickContext& context) {
    const runtime::Storage& storage = table.storage();
    const runtime::Variable& declared = table.program().variables[variable];
    const auto has_same_agent = [&](std::uint32_t row) {
        return row < storage.rows() &&
               value_in(generations, row).bits()[0] == storage.roster().generations[row];
    };
    if (trait.kind == Trait::Kind::Collection && declared.collection) {
        for (std::uint32_t row = 0; const Items& items : trait.contents()) {
            if (has_same_agent(row) && runtime::is_sound(items))
                runtime::put_items(table.variables().collection(variable, row), items, context);
            ++row;
        }
    }
    if (trait.kind != Trait::Kind::Variable || declared.type() != trait.type) return;
    for (std::uint32_t row = 0; row < trait.values.size() / bytes_in(trait.type); ++row) {
        const Value value = value_in(trait, row);
        if (has_same_agent(row) && runtime::is_handle(value.as<Agent>().value_or(Agent{})))
            storage.write(variable, row, value);
    }
}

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
    const runtime::Simulation& simulation = runtime::simulation_of(world);
    const std::span tables = simulation.agents().tables();
    for (std::size_t i = 0; i < std::min(tables.size(), digest.populations.size()); ++i) {
        const std::vector<Trait>& traits = digest.populations[i].traits;
        const auto generations = std::ranges::find(traits, Trait::Kind::Generation, &Trait::kind);
        for (const Trait& trait : traits) {
            const auto index = tables[i]->variables().find(trait.name);
            if (!index || generations == traits.end()) continue;
            const runtime::Variable& variable = tables[i]->program().variables[*index];
            if (variable.is_column()) adopt(*tables[i], *index, trait, *generations, simulation.context());
        }
    }
}

std::optional<Difference> compare(World& world, const WorldDigest& digest, std::span<const Program> recorded,
                                  Comparing comparing) {
    runtime::Simulation& simulation = runtime::simulation_of(world);
    const bool by_name = comparing.by_name;
    runtime::WorldDigester digester(simulation, {digest.detailed_rows, recorded, comparing.whole_columns});
    const WorldDigest& now = digester.take();
    for (std::size_t i = 0; i < std::min(now.populations.size(), digest.populations.size()); ++i) {
        PopulationComparison comparison(simulation, *simulation.agents().tables()[i],
                                        ProgramData::of(recorded[i]));
        comparison.pair_up(now.populations[i], digest.populations[i], by_name);
        if (auto found = comparison.in_a_row()) return found;
        if (auto found = comparison.in_a_digest()) return found;
    }
    return by_name ? std::nullopt : compare_hash(world, digest.hash);
}

std::optional<Difference> compare_hash(const World& world, std::uint64_t hash) {
    if (hash == 0 || hash == world.hash()) return std::nullopt;
    return Difference{
        .text = "the world differs in its mail, params, globals or random numbers, or in an agent's timers"};
}

}  // namespace formic::replay
