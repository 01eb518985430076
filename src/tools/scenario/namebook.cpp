#include "tools/scenario/namebook.hpp"

#include <iomanip>
#include <sstream>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "base/number_text.hpp"
#include "runtime/world/internals.hpp"
#include "tools/scenario/numbers.hpp"

namespace formic::scenario {
namespace {

constexpr std::string_view note_heading = "formic agents 1";

Agent first_in_row(const Population& population, std::size_t row) {
    return renumbered({static_cast<std::uint32_t>(row), 1}, population);
}

Result<Agent> find_row(const Population& population, std::string_view text) {
    const std::string_view behavior = population.program().name();
    const std::size_t rows = runtime::table_of(population).storage().rows();
    if (rows == 0) return Error(fmt::format("'{}' has had no agents by then", behavior));
    const std::optional<std::size_t> row = number_from<std::size_t>(text);
    if (!row || *row >= rows) {
        return Error(fmt::format("'{0}' has no row '{1}'; the last is '{0}#{2}'", behavior, text, rows - 1));
    }
    const Agent living = population.agent_at(*row);
    return living != Agent{} ? living : first_in_row(population, *row);
}

}  // namespace

Agent renumbered(Agent agent, const Population& population) {
    constexpr std::uint32_t generations = 1U << runtime::population_shift;
    return {agent.row,
            (runtime::table_of(population).index() + 1) * generations + agent.generation % generations};
}

void Namebook::Moves::add(Agent before, Agent after) {
    const Agent origin = first(before);
    firsts_[{after.row, after.generation}] = origin;
    latests_[{origin.row, origin.generation}] = after;
}

Agent Namebook::Moves::look_up(const ByHandle& map, Agent key) {
    const auto found = map.find({key.row, key.generation});
    return found != map.end() ? found->second : key;
}

std::string Namebook::to_note() const {
    std::ostringstream note;
    note << note_heading << '\n';
    for (const Entry& entry : entries_) {
        if (entry.name.empty() || entry.count == 0) continue;
        note << std::quoted(entry.name) << ' ' << std::quoted(entry.behavior) << ' ' << entry.first_row << ' '
             << entry.count << ' ' << entry.is_group << '\n';
    }
    return note.str();
}

Namebook Namebook::from_note(const std::string& note) {
    Namebook book;
    std::istringstream stream(note);
    if (std::string heading; !std::getline(stream, heading) || heading != note_heading) return book;
    for (Entry entry; stream >> std::quoted(entry.name) >> std::quoted(entry.behavior) >> entry.first_row >>
                      entry.count >> entry.is_group;) {
        book.add(entry);
    }
    return book;
}

void Namebook::add(Entry entry) {
    if (entry.count > 0)
        entries_by_last_row_[entry.behavior][entry.first_row + entry.count - 1] = entries_.size();
    entries_.push_back(std::move(entry));
}

Agent Namebook::handle(const Population& population, Place place) const {
    return moves_.latest(first_in_row(population, entries_[place.entry].first_row + place.member));
}

std::optional<Namebook::Place> Namebook::place_of(World& world, Agent agent) const {
    const Population* population = world.find(agent);
    return population != nullptr ? place_of(population->program().name(), agent) : std::nullopt;
}

std::optional<Namebook::Place> Namebook::place_of(std::string_view behavior, Agent agent) const {
    agent = moves_.first(agent);
    // Another may have been spawned into a row that had been freed.
    if (agent.generation % (1U << runtime::population_shift) != 1) return std::nullopt;
    const auto entries = entries_by_last_row_.find(behavior);
    if (entries == entries_by_last_row_.end()) return std::nullopt;
    const auto found = entries->second.lower_bound(agent.row);
    if (found == entries->second.end() || agent.row < entries_[found->second].first_row) return std::nullopt;
    return Place{found->second, agent.row - entries_[found->second].first_row};
}

std::string Namebook::name_of(World& world, Agent agent) const {
    const Population* population = world.find(agent);
    return name_of(population != nullptr ? population->program().name() : "", agent);
}

std::string Namebook::name_of(std::string_view behavior, Agent agent) const {
    if (const std::optional<Place> place = place_of(behavior, agent)) {
        const Entry& entry = entries_[place->entry];
        if (!entry.name.empty())
            return entry.is_group ? fmt::format("{}.{}", entry.name, place->member) : entry.name;
    }
    return fmt::format("{}#{}", behavior, agent.row);
}

Shown Namebook::show(World& world, const Value& value) const {
    if (const auto flag = value.as<bool>()) return *flag;
    if (const auto symbol = value.as<Symbol>()) return std::string(world.text(*symbol));
    if (const auto agent = value.as<Agent>()) return *agent == Agent{} ? Shown() : name_of(world, *agent);
    if (value == Value(Moment{})) return std::string("never");
    return parts_of(value);
}

Shown Namebook::show(World& world, const Items& items, Type type) const {
    ShownItems whole{type == Type::Map, {}};
    for (const Value& item : items.values) whole.items.push_back({{}, show(world, item)});
    for (std::size_t i = 0; i < items.keys.size(); ++i) {
        const Shown key = show(world, items.keys[i]);
        const auto* word = std::get_if<std::string>(&key);
        whole.items[i].name = word != nullptr ? *word : to_text(key);
    }
    return whole;
}

Result<Agent> Namebook::find(World& world, std::string_view name) const {
    for (std::size_t entry = 0; entry < entries_.size(); ++entry) {
        if (entries_[entry].name == name.substr(0, name.find('.'))) return find_member(world, entry, name);
    }
    if (const std::size_t mark = name.rfind('#'); mark != std::string_view::npos) {
        if (const Population* population = world.find(name.substr(0, mark)))
            return find_row(*population, name.substr(mark + 1));
    }
    const std::vector<Population*> populations = world.populations();
    if (!number_from<std::size_t>(name) || populations.empty()) return unknown(world, name);
    if (populations.size() == 1) return find_row(*populations.front(), name);
    return Error(fmt::format("there are several behaviours; name one with the row, such as '{}#{}'",
                             populations.front()->program().name(), name));
}

Result<Agent> Namebook::find_member(World& world, std::size_t entry, std::string_view name) const {
    const Entry& listed = entries_[entry];
    const Population* population = world.find(listed.behavior);
    if (population == nullptr) return unknown(world, name);
    const std::size_t dot = name.find('.');
    if (!listed.is_group) {
        if (dot == std::string_view::npos) return handle(*population, {entry, 0});
        return Error(fmt::format("'{0}' is one agent; did you mean '{0}'?", listed.name));
    }
    const auto member =
        dot != std::string_view::npos ? number_from<std::size_t>(name.substr(dot + 1)) : std::nullopt;
    if (member && *member < listed.count) return handle(*population, {entry, *member});
    return Error(fmt::format("'{0}' is a group; name one member, from '{0}.0' to '{0}.{1}'", listed.name,
                             listed.count - 1));
}

Error Namebook::unknown(World& world, std::string_view name) const {
    // A number at the end is kept, so that `ant.3` leads to `ants.3`.
    const std::size_t mark = name.find_last_of(".#");
    const std::size_t number =
        mark != std::string_view::npos ? number_from<std::size_t>(name.substr(mark + 1)).value_or(0) : 0;
    std::vector<std::string> known;
    for (const Entry& entry : entries_) {
        const std::size_t member = std::min<std::size_t>(number, entry.count - 1);
        known.push_back(entry.is_group ? fmt::format("{}.{}", entry.name, member) : entry.name);
    }
    for (const Population* population : world.populations())
        known.push_back(fmt::format("{}#{}", population->program().name(), number));
    std::string hint = did_you_mean(name, known);
    if (hint.empty()) hint = did_you_mean(fmt::format("{}#0", name), known);
    if (hint.empty() && !known.empty()) hint = fmt::format("; name one such as '{}'", known.front());
    return Error(fmt::format("unknown agent '{}'{}", name, hint));
}

}  // namespace formic::scenario
