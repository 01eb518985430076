// The host's calls, and the tick.
#include "property/reference/world.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>
#include <utility>

#include "property/reference/machine.hpp"

namespace formic::reference {
namespace {

constexpr std::size_t most_links = 50'000;
constexpr std::size_t most_links_at_one_time = 1'000;

void clear_denormals(Value& value) {
    if (!holds_floats(value.type())) return;
    Value::Bits bits = value.bits();
    for (std::uint32_t& word : bits) {
        const auto number = std::bit_cast<float>(word);
        if (std::fpclassify(number) == FP_SUBNORMAL)
            word = std::bit_cast<std::uint32_t>(std::copysign(0.0F, number));
    }
    value = Value(value.type(), bits);
}

void clear_denormals(Individual& agent) {
    const auto is_var = [&](std::size_t index) {
        return agent.chart->model.variables[index].role == Role::Var;
    };
    for (std::size_t index = 0; index < agent.values.size(); ++index) {
        if (is_var(index)) clear_denormals(agent.values[index]);
    }
    for (auto& [index, container] : agent.containers) {
        if (!is_var(index)) continue;
        for (Value& item : container.items) clear_denormals(item);
    }
}

}  // namespace

World::World(std::uint64_t seed, Host host, TaskHost task_host, Follows follows, Coverage& coverage)
    : seed_(seed),
      follows_(std::move(follows)),
      universe_{.host = std::move(host), .task_host = std::move(task_host), .coverage = &coverage} {
    for (const char* text : {"", "done", "failed"}) add_symbol(text);
}

void World::add(const model::Behavior& behavior) {
    Species& species = universe_.species.emplace_back(Species{Chart(behavior)});
    for (const model::Variable& variable : behavior.variables) {
        const bool is_global = variable.role == Role::Global;
        if (is_global) universe_.globals.emplace(variable.name.value, variable.initial);
        if (is_collection(variable.type.type) && is_global) {
            universe_.global_containers.emplace(variable.name.value, Container::of(variable));
        } else if (is_collection(variable.type.type)) {
            species.initial_containers.emplace(species.initial_values.size(), Container::of(variable));
        }
        species.initial_values.push_back(variable.initial);
    }
    for (const model::Event& event : behavior.events) add_symbol(event.name.value);
    for (const std::string& event : species.chart.squad_events) add_symbol(event);
}

Agent World::create(std::size_t population) {
    Species& species = universe_.species.at(population);
    Agent handle = first_handle({population, species.latest_handles.size()});
    if (species.free_rows.empty()) {
        species.latest_handles.push_back(handle);
    } else {
        Agent& latest = species.latest_handles[species.free_rows.back()];
        species.free_rows.pop_back();
        latest.generation += generation_step;
        handle = latest;
    }
    if (follows_(handle)) {
        species.agents[handle.row] = {.handle = handle,
                                      .population = population,
                                      .chart = &species.chart,
                                      .values = species.initial_values,
                                      .published = species.initial_values,
                                      .containers = species.initial_containers,
                                      .published_containers = species.initial_containers,
                                      .random = random_stream(seed_, handle)};
    }
    return handle;
}

Agent World::spawn(std::size_t population, const Fields& values, const SpawnOptions& options) {
    const Agent handle = create(population);
    for (const auto& [name, value] : values) set(handle, name, value);
    for (const auto& [name, items] : options.items) set_items(handle, std::string(name), items);
    set_user_value(handle, options.user_value);
    if (Individual* agent = universe_.find(handle)) enter_together({agent});
    commit();
    return handle;
}

void World::despawn(std::size_t population, Agent handle) {
    take_completions();
    Individual* agent = universe_.find(handle);
    if (agent == nullptr) return universe_.species[population].free_rows.push_back(handle.row);
    exit_together({agent});
    commit();
}

void World::start() {
    Group created = everyone();
    std::erase_if(created, [](const Individual* agent) { return !agent->active.empty(); });
    enter_together(created);
    commit();
}

void World::tick(double dt) {
    start();
    take_completions();
    for (Species& species : universe_.species) species.positions_at_tick = species.positions();
    universe_.ledger.settle(universe_, paused_at_);
    const Flicks length = to_flicks(dt);
    ++ticks_;
    universe_.now += length;
    universe_.ticking = true;

    const auto must_wait = [&](const Message& message) {
        const Individual* receiver = universe_.find(message.receiver);
        if (receiver != nullptr && receiver->faulted && message.is_own()) return true;
        const bool waits = receiver != nullptr && !receiver->has_stopped() && !has_turn(*receiver);
        if (waits) universe_.coverage->saw("a message that waits");
        return waits;
    };
    for (Message& message : post_office_.collect(universe_.now, must_wait)) {
        if (!drop_if_undeliverable(message))
            universe_.find(message.receiver)->inbox.push_back(std::move(message));
    }

    constexpr Flicks quarter = flicks_per_second / 4;
    for (Individual* agent : everyone()) {
        if (universe_.now / quarter != (universe_.now - length) / quarter) clear_denormals(*agent);
        if (!agent->paused) {
            agent->clock += length;
            agent->dt += length;
        }
        take_turn(*agent);
    }
    universe_.dt = length;
    commit();
    universe_.ledger.settle(universe_, paused_at_);
    universe_.dt = 0;
    universe_.ticking = false;
    publish(everyone());
}

void World::take_completions() {
    for (const auto& [run, answer] : std::exchange(universe_.completions, {})) {
        const bool counts = run->answer.outcome == Outcome::Running;
        universe_.coverage->saw(counts ? Sight("a task that ends by its token") : Sight("a late token"));
        if (counts) run->answer = answer;
    }
}

bool World::has_turn(const Individual& agent) const {
    return !agent.paused && (ticks_ + agent.handle.row) % agent.interval == 0;
}

void World::take_turn(Individual& agent) {
    Machine machine(universe_, agent);
    universe_.dt = agent.dt;
    Chain chain{universe_.now - agent.dt};
    while (!agent.inbox.empty()) {
        const Message message = std::move(agent.inbox.front());
        agent.inbox.pop_front();
        if (message.due > chain.time) chain = {message.due, chain.links};
        if (drop_if_undeliverable(message)) continue;
        const std::size_t effects = universe_.effects.size();
        const std::string declared = agent.chart->handled_as(message.event).value();
        universe_.coverage->saw(message.label ? Sight("a delayed message") : Sight("a message"));
        if (declared != message.event) universe_.coverage->saw("a message under another name");
        machine.receive({message.event, declared, message.fields, message.sender});
        if (agent.chart->model.exact_mail) keep_exact_time(agent, chain, effects);
    }
    if (!has_turn(agent))
        return universe_.coverage->saw(agent.paused ? Sight("a paused tick") : Sight("a skipped turn"));
    machine.test_conditions();
    machine.update();
    agent.dt = 0;
}

void World::keep_exact_time(Individual& agent, Chain& chain, std::size_t first) {
    std::vector<Effect>& effects = universe_.effects;
    for (auto effect = effects.begin() + static_cast<std::ptrdiff_t>(first); effect != effects.end();) {
        if (const auto* cancellation = std::get_if<Cancellation>(&effect->what)) {
            agent.inbox.remove_if([&](const Message& waiting) {
                return waiting.is_own() && waiting.label == cancellation->label;
            });
        }
        auto* const message = std::get_if<Message>(&effect->what);
        const bool is_own = message != nullptr && message->is_own();
        if (is_own) message->due -= universe_.now - chain.time;
        if (!is_own || message->due > universe_.now || chain.links == most_links ||
            (message->due == chain.time && chain.links_at_this_time == most_links_at_one_time)) {
            ++effect;
            continue;
        }
        ++chain.links;
        if (message->due == chain.time) ++chain.links_at_this_time;
        const auto comes_later = [&](const Message& waiting) {
            return std::tie(waiting.due, waiting.origin) > std::tie(message->due, message->origin);
        };
        const auto place = std::find_if(agent.inbox.begin(), agent.inbox.end(), comes_later);
        agent.inbox.insert(place, std::move(*message));
        effect = effects.erase(effect);
    }
}

void World::dispatch(Message message) {
    if (!drop_if_undeliverable(message)) post_office_.send(std::move(message));
}

bool World::drop_if_undeliverable(const Message& message) {
    const Individual* receiver = universe_.find(message.receiver);
    if (receiver == nullptr) {
        universe_.coverage->saw("a message to the dead");
    } else if (receiver->has_stopped()) {
        universe_.coverage->saw("a message to the stopped");
    } else if (!receiver->chart->handled_as(message.event)) {
        universe_.coverage->saw("an undeclared message");
    } else {
        return false;
    }
    reports_.dropped.push_back({message.receiver, message.sender, message.event, to_seconds(universe_.now)});
    return true;
}

Reports World::take_reports() {
    std::stable_sort(reports_.faults.begin(), reports_.faults.end(), [](const Stopped& a, const Stopped& b) {
        return place_of(a.agent) < place_of(b.agent);
    });
    return std::exchange(reports_, {});
}

World::Group World::everyone() {
    Group agents;
    for (Species& species : universe_.species) {
        for (auto& [row, agent] : species.agents) agents.push_back(&agent);
    }
    return agents;
}

void World::set_paused(Agent handle, bool paused) {
    Individual* agent = universe_.find(handle);
    if (agent == nullptr) return;
    agent->paused = paused;
    if (!paused) return end_pause(*agent);
    paused_at_.emplace(place_of(handle), universe_.now);
}

void World::end_pause(const Individual& agent) {
    if (const auto pause = paused_at_.extract(place_of(agent.handle)))
        post_office_.put_off(pause.key(), agent.handle, pause.mapped(), universe_.now);
}

void World::set_tick_interval(Agent handle, std::uint32_t interval) {
    if (Individual* agent = universe_.find(handle)) agent->interval = interval;
}

void World::send(std::size_t population, std::optional<Agent> receiver, const std::string& event,
                 const Fields& fields, Agent sender, double delay) {
    const model::Event& declaration = *find_event(universe_.species[population].chart.model, event);
    add_symbol(event);
    Message message{event, complete(declaration, fields), sender, receiver.value_or(Agent{}),
                    universe_.now + to_flicks(delay)};
    if (delay > 0) message.label = event;
    if (!receiver) return broadcast(std::move(message), population);
    if (follows_(*receiver)) dispatch(std::move(message));
}

void World::cancel(Agent receiver, const std::string& event) {
    const auto is_for_it = [&](const Message& message) { return message.receiver == receiver; };
    universe_.coverage->saw("a cancelled message", post_office_.cancel(std::nullopt, event, is_for_it));
}

void World::broadcast(Message message, std::size_t population) {
    universe_.coverage->saw("a broadcast");
    message.is_broadcast = true;
    for (const auto& [row, agent] : universe_.species[population].agents) {
        message.receiver = agent.handle;
        dispatch(message);
    }
}

}  // namespace formic::reference
