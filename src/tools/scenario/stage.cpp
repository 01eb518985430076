#include "tools/scenario/stage.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include <formic/lua.hpp>
#include <formic/reflection.hpp>

#include "base/diagnostics.hpp"
#include "runtime/world/tool_access.hpp"
#include "tools/scenario/numbers.hpp"

namespace formic::scenario {
namespace {

Status located(const Location& where, const Status& status) {
    return status ? status : error_at(where, status.error().diagnostics().front().text);
}

// The runtime reports an unbound function at its declaration.
bool is_about_host_function(const Diagnostic& diagnostic, const Program& program) {
    const auto& functions = program.reflection().host_functions;
    return std::ranges::any_of(functions, [&](const ReflectedFunction& function) {
        return function.place.line == diagnostic.line && function.place.file == diagnostic.file;
    });
}

bool is_scatter(const Given& given) {
    return std::holds_alternative<Scatter>(given);
}

bool scatters(const Setting& setting) {
    if (const auto* whole = std::get_if<GivenItems>(&setting.value))
        return std::ranges::any_of(whole->values, is_scatter);
    const auto* item = std::get_if<GivenItem>(&setting.value);
    return is_scatter(item != nullptr ? item->value : std::get<Given>(setting.value));
}

}  // namespace

std::vector<Agent> living_agents(const Population& population) {
    std::vector<Agent> agents;
    for (std::size_t row = 0; agents.size() < population.size(); ++row) {
        if (const Agent agent = population.agent_at(row); agent != Agent{}) agents.push_back(agent);
    }
    return agents;
}

// Scatter has a seed of its own, so that it never repeats the numbers that `random()` gives an agent.
Stage::Stage(const Scenario& scenario, const RunOptions& options)
    : scenario_(scenario),
      world_({.seed = scenario.seed, .threads = options.threads, .executor = options.executor}),
      stand_ins_(scenario, world_, names_.moves(),
                 [this](const Value& value, const Wanted& wanted) { return satisfies(value, wanted); }),
      scatter_seed_(~scenario.seed) {
    if (options.vector_target) runtime::use_vector_target(world_, *options.vector_target);
}

Status Stage::open() {
    if (Status status = create_agents(); !status) return status;
    if (Status status = give_values(); !status) return status;
    for (const auto& file : scenario_.host_files) {
        if (Status status = bind_lua_text(world_, {file->name(), file->text()}); !status) return status;
    }
    for (const StandIn& stand_in : scenario_.host) {
        if (Status status = bind(stand_in); !status) return status;
    }
    for (const Join& squad : scenario_.squads) {
        if (Status status = join(squad); !status) return status;
    }
    return {};
}

Status Stage::enter() {
    return with_host_hint(world_.start());
}

Status Stage::create_agents() {
    for (const Program& program : scenario_.behaviors) {
        const auto population = world_.add(program);
        if (!population) return population.error();
        populations_.push_back(&*population);
    }
    for (const AgentEntry& entry : scenario_.agents) {
        if (entry.is_population) break;  // These come last.
        Population& population = *populations_[entry.behavior];
        const auto first_row = static_cast<std::uint32_t>(population.size());
        if (const auto agents = population.create(entry.count); !agents)
            return located(entry.where, agents.error());
        names_.add({entry.name, std::string(population.program().name()), first_row,
                    static_cast<std::uint32_t>(entry.count), entry.is_group});
    }
    return {};
}

Status Stage::give_values() {
    for (const std::string& text : scenario_.symbols) {
        if (const auto symbol = world_.symbol(text); !symbol) return symbol.error();
    }
    for (const Setting& setting : scenario_.globals) {
        if (Status status = set_global(setting); !status) return status;
    }
    for (std::size_t entry = 0; entry < scenario_.agents.size(); ++entry) {
        for (const Setting& setting : scenario_.agents[entry].settings) {
            if (Status status = set({.entry = entry}, setting); !status) return status;
        }
    }
    return {};
}

std::optional<QueryResult> Stage::result_of(const StandIn& stand_in) const {
    if (!stand_in.result) return std::nullopt;
    QueryResult result{stand_in.result->item, stand_in.result->is_list};
    for (const Given& given : stand_in.result->values) result.values.push_back(value_of(given));
    return result;
}

Status Stage::bind(const StandIn& stand_in) {
    const std::optional<QueryResult> result = result_of(stand_in);
    const Text& name = stand_in.name;
    if (!stand_in.who || !result)
        return located(name.where, stand_ins_.set(*populations_[stand_in.behavior], stand_in, result));
    const std::vector<Agent> agents = living(*stand_in.who);
    for (const std::size_t behavior : scenario_.agents[stand_in.who->entry].behaviors()) {
        if (const Status status = stand_ins_.set_for(agents, behavior, name.value, *result); !status)
            return located(name.where, status);
    }
    return {};
}

Result<Migration> Stage::reload(const Reload& step) {
    // A new state may spawn at once. What fits only the new versions has to wait for them.
    add_missing(step);
    for (Population* population : populations_) {
        for (const Program& version : step.versions) {
            const std::string_view name = population->program().name();
            const auto& earlier_names = version.reflection().states[0].renamed_from;
            if (version.name() == name || std::ranges::count(earlier_names, name) > 0)
                *population->prepare_for(version);
        }
    }
    for (const StandIn& stand_in : step.host) {
        if (stand_in.behavior < populations_.size())
            stand_ins_.bind(*populations_[stand_in.behavior], stand_in, result_of(stand_in));
    }
    Result<Migration> migration = world_.reload(step.versions);
    if (migration) return migration;
    return refused_reload(step.where, with_host_hint(migration.error(), step.versions).error());
}

Status Stage::add_missing(const Reload& step) {
    for (const Program& program : step.added) {
        if (world_.find(program.name()) != nullptr) continue;
        const auto population = world_.add(program);
        if (!population) return population.error();
        for (const StandIn& stand_in : step.host) {
            if (stand_in.behavior == populations_.size())
                stand_ins_.bind(*population, stand_in, result_of(stand_in));
        }
        populations_.push_back(&*population);
    }
    return {};
}

Status Stage::with_host_hint(const Status& status, std::vector<Program> programs) const {
    if (status) return status;
    for (const Population* population : populations_) programs.push_back(population->program());
    std::vector<Diagnostic> diagnostics;
    for (Diagnostic diagnostic : status.error().diagnostics()) {
        const auto declares = [&](const Program& program) {
            return is_about_host_function(diagnostic, program);
        };
        if (std::ranges::any_of(programs, declares)) {
            diagnostic.text += "; a scenario can stand in for it under 'host'";
        }
        diagnostics.push_back(std::move(diagnostic));
    }
    return Error(std::move(diagnostics));
}

Status Stage::tick() {
    const std::uint64_t before = world_.ticks();
    const Status status = world_.tick(scenario_.dt);
    return world_.ticks() > before ? Status() : with_host_hint(status);
}

std::uint64_t Stage::next_scatter_seed() {
    const RandomStream next = random_stream(scatter_seed_, {});
    return scatter_seed_ = std::uint64_t{next.key} << 32U | next.counter;
}

Status Stage::set(const AgentRef& who, const Setting& setting) {
    if (scatters(setting)) next_scatter_seed();
    for (const Agent agent : living(who)) {
        if (const Status status = set(agent, setting); !status) return located(setting.name.where, status);
    }
    return {};
}

Status Stage::set_global(const Setting& setting) {
    if (scatters(setting)) next_scatter_seed();
    return located(setting.name.where, set(Agent{}, setting));
}

Status Stage::set(Agent agent, const Setting& setting) {
    const std::string& name = setting.name.value;
    const bool is_global = agent == Agent{};
    if (const auto* given = std::get_if<Given>(&setting.value)) {
        const Value value = value_of(*given, agent);
        return is_global ? world_.set_global(name, value) : population_of(agent).set(agent, name, value);
    }
    const auto* whole = std::get_if<GivenItems>(&setting.value);
    const Result<Items> items = whole != nullptr ? items_of(*whole, agent)
                                                 : with_item(agent, name, std::get<GivenItem>(setting.value));
    if (!items) return items.error();
    return is_global ? world_.set_global_items(name, *items)
                     : population_of(agent).set_items(agent, name, *items);
}

Items Stage::items_of(const GivenItems& given, Agent agent) const {
    Items items;
    for (const Given& key : given.keys) items.keys.push_back(value_of(key));
    RandomStream stream = random_stream(scatter_seed_, agent);
    for (const Given& item : given.values) {
        items.values.push_back(is_scatter(item) ? draw(std::get<Scatter>(item), stream) : value_of(item));
        stream.counter += words_in(items.values.back().type());
    }
    return items;
}

Result<Items> Stage::items(Agent agent, const std::string& name) {
    return agent == Agent{} ? world_.global_items(name) : population_of(agent).get_items(agent, name);
}

Result<Items> Stage::with_item(Agent agent, const std::string& name, const GivenItem& item) {
    Result<Items> whole = items(agent, name);
    if (!whole) return whole;
    auto& [keys, values] = *whole;
    const Value key = value_of(item.key);
    const auto index =
        static_cast<std::size_t>(item.of_map ? std::ranges::find(keys, key) - keys.begin() : key.bits()[0]);
    if (item.of_map && index == keys.size()) {
        keys.push_back(key);
        values.emplace_back();
    }
    if (index >= values.size())
        return Error(fmt::format("'{}' has no item {}: its size is {}", name, index, values.size()));
    values[index] = value_of(item.value, agent);
    return whole;
}

Status Stage::send(const SendStep& message) {
    std::map<const Population*, EventId> events;
    for (Population* receivers : populations(message.to)) {
        const auto event = receivers->event(message.event.value);
        if (!event) return located(message.event.where, event.error());
        events[receivers] = *event;
    }
    const SendOptions options{*value_of(message.sender).as<Agent>(), message.delay};
    std::vector<NamedValue> data;
    std::vector<std::pair<std::size_t, std::uint64_t>> scattered;  // Fields, each with a seed of its own.
    for (const GivenValue& field : message.data) {
        if (std::holds_alternative<Scatter>(field.value))
            scattered.emplace_back(data.size(), next_scatter_seed());
        data.push_back({field.name.value, value_of(field.value)});
    }
    // One that is named is sent to even if it is dead, so that the trace shows the loss.
    for (const Agent agent : message.to.member ? agents(message.to) : living(message.to)) {
        for (const auto& [field, seed] : scattered) {
            data[field].value =
                draw(std::get<Scatter>(message.data[field].value), random_stream(seed, agent));
        }
        Population& receivers = population_of(agent);
        const Status status = receivers.send(agent, events[&receivers], data, options);
        if (!status) return located(message.event.where, status);
    }
    return {};
}

Status Stage::join(const Join& step) {
    for (const Agent leader : living(step.leader)) {
        for (const Agent member : living(step.who)) {
            if (const Status status = world_.join(member, leader); !status)
                return located(step.leader.name.where, status);
        }
    }
    return {};
}

Population& Stage::population(const AgentRef& who) const {
    return *populations_[scenario_.agents[who.entry].behavior];
}

std::vector<Population*> Stage::populations(const AgentRef& who) const {
    std::vector<Population*> found;
    for (const std::size_t behavior : scenario_.agents[who.entry].behaviors())
        found.push_back(populations_[behavior]);
    return found;
}

std::vector<Agent> Stage::agents(const AgentRef& who) const {
    const AgentEntry& entry = scenario_.agents[who.entry];
    if (entry.is_population) return living(who);
    std::vector<Agent> found(who.member ? 1 : entry.count);
    for (std::size_t i = 0; i < found.size(); ++i)
        found[i] = names_.handle(population(who), {who.entry, who.member.value_or(i)});
    return found;
}

std::vector<Agent> Stage::living(const AgentRef& who) const {
    std::vector<Agent> found;
    if (scenario_.agents[who.entry].is_population) {
        for (const Population* each : populations(who))
            std::ranges::copy(living_agents(*each), std::back_inserter(found));
    } else {
        std::ranges::copy_if(agents(who), std::back_inserter(found),
                             [&](Agent agent) { return population(who).alive(agent); });
    }
    return found;
}

bool Stage::includes(const AgentRef& who, Agent agent) {
    if (scenario_.agents[who.entry].is_population)
        return std::ranges::count(populations(who), world_.find(agent)) > 0;
    const auto place = names_.place_of(world_, agent);
    return place && place->entry == who.entry && who.member.value_or(place->member) == place->member;
}

StandIns::Tally Stage::tally(const Expectation& asked) {
    StandIns::Tally sum;
    for (const std::size_t behavior : scenario_.agents[asked.who.entry].behaviors()) {
        sum += stand_ins_.tally(behavior, asked, [&](Agent agent) {
            return includes(asked.who, renumbered(agent, *populations_[behavior]));
        });
    }
    return sum;
}

Value Stage::value_of(const Given& given, Agent agent) const {
    if (const auto* value = std::get_if<Value>(&given)) return *value;
    if (const auto* who = std::get_if<AgentRef>(&given))
        return names_.handle(population(*who), {who->entry, *who->member});
    return draw(std::get<Scatter>(given), random_stream(scatter_seed_, agent));
}

bool Stage::satisfies(const Value& value, const Wanted& wanted) const {
    if (const auto* range = std::get_if<PartLimits>(&wanted)) return contains(*range, parts_of(value));
    return value == value_of(std::get<Given>(wanted));
}

}  // namespace formic::scenario
