#include "property/lockstep.hpp"

#include <algorithm>
#include <cmath>

#include "property/comparison.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {
namespace {

reference::Host logging_host(std::vector<CallLog>& logs) {
    return [&logs](const reference::Individual& caller, const model::HostFunction& function,
                   std::span<const Value> arguments) {
        CallLog& log = logs[caller.population];
        const Symbol name(function.name.value);
        const auto result = function.result ? std::optional(function.result->type) : std::nullopt;
        if (result == Type::List) return log.call_for_list(caller.handle, name, arguments[0]);
        return std::vector{log.call(caller.handle, name, arguments, result)};
    };
}

reference::TaskHost logging_task_host(std::vector<CallLog>& logs) {
    return [&logs](const reference::Individual& caller, reference::TaskCall call) {
        CallLog& log = logs[caller.population];
        if (call.function == Symbol(bare_task)) call.data = nullptr;
        return log.call(call);
    };
}

reference::Fields to_fields(std::span<const NamedValue> values) {
    reference::Fields fields;
    for (const auto& [name, value] : values) fields.emplace_back(name, value);
    return fields;
}

}  // namespace

Lockstep::Lockstep(std::uint64_t seed, std::span<const LoadedBehavior> behaviors,
                   std::span<const Setup> setups, std::size_t stride, Evidence& evidence)
    : logs_(behaviors.size()),
      reference_(
          seed, logging_host(logs_), logging_task_host(logs_), [this](Agent agent) { return follows(agent); },
          evidence),
      stride_(stride),
      evidence_(evidence) {
    for (const Setup& setup : setups) engines_.emplace_back(setup, seed, behaviors);
    for (const LoadedBehavior& behavior : behaviors) {
        reference_.add(behavior.model);
        has_tasks_ = has_tasks_ || has_tasks(behavior.model);
    }
    for (const model::Behavior& base : behaviors.front().bases) reference_.add_base(base);
    for (const char* text : symbols) reference_.add_symbol(text);
}

template <class Call>
void Lockstep::on_all_engines(Call call) {
    for (Engine& engine : engines_) {
        for (std::size_t i = 0; i < logs_.size(); ++i) {
            logs_[i].make_room(rows(i));
            engine.logs[i].make_room(rows(i));
        }
        try {
            call(engine);
        } catch (const Difference& difference) {
            throw Difference(engine.setup.describe() + ": " + difference.what());
        }
    }
}

std::vector<Agent> Lockstep::create(std::size_t population, std::size_t count) {
    const std::size_t rows_before = rows(population);
    std::vector<Agent> handles(count);
    for (Agent& handle : handles) handle = reference_.create(population);
    evidence_.rows_reused += count - (rows(population) - rows_before);
    on_all_engines([&](Engine& engine) {
        if (*engine.populations[population]->create(count) != handles) throw Difference("the handles differ");
    });
    return handles;
}

void Lockstep::spawn(std::size_t population, std::span<const NamedValue> values,
                     const SpawnOptions& options) {
    const Agent handle = reference_.spawn(population, to_fields(values), options);
    on_all_engines([&](Engine& engine) {
        if (*engine.populations[population]->spawn(values, options) != handle)
            throw Difference("the handle differs");
    });
}

void Lockstep::despawn(std::size_t population, Agent agent) {
    reference_.despawn(population, agent);
    on_all_engines([&](Engine& engine) { *engine.populations[population]->despawn(agent); });
}

void Lockstep::start() {
    reference_.start();
    on_all_engines([&](Engine& engine) { *engine.world.start(); });
}

void Lockstep::tick(double dt) {
    // The books close a run with its token, so no agent that enters may despawn another after that.
    if (has_tasks_) start();
    for_each_task_log(logs_, &TaskLog::use_tokens);
    reference_.tick(dt);
    const reference::Reports reports = reference_.take_reports();
    on_all_engines([&](Engine& engine) {
        for_each_task_log(engine.logs, &TaskLog::use_tokens);
        const bool succeeded = static_cast<bool>(engine.world.tick(dt));
        if (succeeded != engine.world.faults().empty())
            throw Difference("the tick must fail if it has faults");
        check(engine, reports);
    });

    gather_evidence();
    for (Engine& engine : engines_) {
        for (CallLog& log : engine.logs) log.clear();
    }
    for (CallLog& log : logs_) log.clear();
}

// The reference tells more about a difference than a hash does, but takes longer.
void Lockstep::check(Engine& engine, const reference::Reports& reports) {
    Engine& first = engines_.front();
    if (&engine == &first || engine.world.hash() != first.world.hash()) {
        compare(engine, reports, [this](Agent agent) { return follows(agent); });
        compare(engine, reference_.universe(), logs_);
        if (stride_ == 1) compare_totals(engine, reference_.universe(), reference_.universe().moves);
    }
    if (&engine != &first) compare(engine, first);
}

void Lockstep::gather_evidence() {
    for (std::size_t i = 0; i < logs_.size(); ++i) {
        const reference::Species& species = reference_.universe().species[i];
        const std::size_t leaves = check_counts(*engines_.front().populations[i], species.chart, rows(i));
        evidence_.most_occupied_leaves = std::max(evidence_.most_occupied_leaves, leaves);
        evidence_.agent_ticks += species.agents.size();
        for (const auto& [row, agent] : species.agents) {
            if (agent.has_stopped()) ++evidence_.stopped_agent_ticks;
            for (std::size_t index = 0; index < agent.values.size(); ++index) {
                const auto number = agent.values[index].as<float>();
                if (!number || species.chart.model.variables[index].role != Role::Var) continue;
                ++(std::isfinite(*number) ? evidence_.finite_floats : evidence_.other_floats);
            }
        }
    }
}

void Lockstep::set(std::size_t population, Agent agent, const NamedValue& value) {
    for (Engine& engine : engines_) *engine.populations[population]->set(agent, value.name, value.value);
    reference_.set(agent, std::string(value.name), value.value);
}

void Lockstep::write_input(std::size_t population, std::string_view name, std::span<const Value> values) {
    for (Engine& engine : engines_) write_column(*engine.populations[population], name, values);
    for (const auto& [row, agent] : reference_.universe().species[population].agents) {
        reference_.write(agent.handle, std::string(name), values[row]);
    }
}

void Lockstep::set_param(std::size_t population, const NamedValue& value) {
    for (Engine& engine : engines_) *engine.populations[population]->set_param(value.name, value.value);
    reference_.set_param(population, std::string(value.name), value.value);
}

void Lockstep::set_global(const NamedValue& value) {
    for (Engine& engine : engines_) *engine.world.set_global(value.name, value.value);
    reference_.set_global(std::string(value.name), value.value);
}

void Lockstep::set_items(std::size_t population, Agent agent, const std::string& name, const Items& items) {
    for (Engine& engine : engines_) *engine.populations[population]->set_items(agent, name, items);
    reference_.set_items(agent, name, items);
}

void Lockstep::add_in_place(std::size_t population, Agent agent, Agent key, std::int32_t item) {
    for (Engine& engine : engines_) engine.add_in_place(population, agent, key, item);
    reference_.write_item(agent, "iLi", {}, item);
    reference_.write_item(agent, "iMaf", key, static_cast<float>(item));
}

void Lockstep::set_param_items(std::size_t population, const std::string& name, const Items& items) {
    for (Engine& engine : engines_) *engine.populations[population]->set_param_items(name, items);
    reference_.set_param_items(population, name, items);
}

void Lockstep::set_global_items(const std::string& name, const Items& items) {
    for (Engine& engine : engines_) *engine.world.set_global_items(name, items);
    reference_.set_global_items(name, items);
}

void Lockstep::set_user_value(std::size_t population, Agent agent, std::uint64_t value) {
    for (Engine& engine : engines_) *engine.populations[population]->set_user_value(agent, value);
    reference_.set_user_value(agent, value);
}

void Lockstep::set_paused(std::size_t population, Agent agent, bool paused) {
    for (Engine& engine : engines_) *engine.populations[population]->set_paused(agent, paused);
    reference_.set_paused(agent, paused);
}

void Lockstep::set_tick_interval(std::size_t population, Agent agent, std::uint32_t interval) {
    for (Engine& engine : engines_) *engine.populations[population]->set_tick_interval(agent, interval);
    reference_.set_tick_interval(agent, interval);
}

void Lockstep::send(std::size_t population, std::optional<Agent> receiver, const Letter& letter) {
    const auto& [name, fields, options] = letter;
    for (Engine& engine : engines_) *engine.send(population, receiver, letter);
    reference_.send(population, receiver, name, to_fields(fields), options.sender, options.delay);
}

void Lockstep::cancel(std::size_t population, Agent receiver, const std::string& event) {
    for (Engine& engine : engines_) *engine.cancel(population, receiver, event);
    reference_.cancel(receiver, event);
}

void Lockstep::join(Agent member, Agent leader) {
    const bool fits = reference_.join(member, leader);
    on_all_engines([&](Engine& engine) {
        if (static_cast<bool>(engine.world.join(member, leader)) != fits)
            throw Difference(fits ? "a join is refused" : "a join should be refused");
    });
}

void Lockstep::leave(Agent member) {
    reference_.leave(member);
    on_all_engines([&](Engine& engine) { *engine.world.leave(member); });
}

void Lockstep::close_tasks() {
    for_each_task_log(engines_.front().logs,
                      [&](const TaskLog& log) { evidence_.tasks_open_at_the_end += log.open_runs(); });
    for (std::size_t population = 0; population < logs_.size(); ++population) {
        for (std::size_t row = rows(population); row-- > 0;) {
            if (const Agent agent = agent_at(population, row); agent != Agent{}) despawn(population, agent);
        }
    }
    on_all_engines([&](Engine& engine) {
        compare(engine, reference_.universe(), logs_);
        check_tasks_are_closed(engine);
    });
}

std::size_t Lockstep::rows(std::size_t population) const {
    return reference_.universe().species[population].latest_handles.size();
}

const model::Behavior& Lockstep::behavior(std::size_t population) const {
    return reference_.universe().species[population].chart.model;
}

bool Lockstep::follows(Agent agent) const {
    constexpr std::uint32_t block_rows = 2'048;
    constexpr std::uint32_t margin = 40;
    return agent.row % stride_ == 0 || (agent.row + margin) % block_rows < 2 * margin;
}

Agent Lockstep::agent_at(std::size_t population, std::size_t row) const {
    return engines_.front().populations[population]->agent_at(row);
}

}  // namespace formic::property
