#include "property/match.hpp"

#include <algorithm>
#include <utility>

#include "property/comparison.hpp"

namespace formic::property {
namespace {

template <class Outcome>
const Outcome& require(const Outcome& outcome) {
    if (!outcome) throw Difference(outcome.error().message());
    return outcome;
}

}  // namespace

Match::Match(std::uint64_t seed, const Behaviors& behaviors, const Setup& setup)
    : dice_(seed), game_(dice_, *this, false), engine_(std::make_unique<Engine>(setup, seed, behaviors)) {
    adopt(behaviors);
}

void Match::adopt(const Behaviors& behaviors) {
    charts_.clear();
    versions_.push_back(behaviors);
    for (const LoadedBehavior& each : versions_.back()) charts_.emplace_back(each.model);
    for (std::size_t population = 0; population < events_.size(); ++population) {
        events_[population].clear();
        for (const model::Event& event : behavior(population).events) {
            if (event.name.value != "*")
                events_[population].push_back(*agents(population).event(event.name.value));
        }
    }
}

void Match::play(std::span<const std::size_t> sizes, std::size_t frames) {
    game_.populate(sizes);
    while (frames-- > 0) game_.play_frame();
}

void Match::stray(std::uint64_t seed, std::size_t frames) {
    const Dice own = std::exchange(dice_, Dice(seed));
    for (Game other = game_; frames > 0; --frames) other.play_frame();
    dice_ = own;
}

void Match::close() {
    despawn_everyone();
    check_tasks_are_closed(*engine_);
}

void Match::despawn_everyone() {
    // An `exit` may spawn, but not for ever.
    for (int round = 0; round < 50 && agents(0).size() + agents(1).size() > 0; ++round) {
        for (std::size_t population = 0; population < behavior_names.size(); ++population) {
            for (std::size_t row = rows(population); row-- > 0;) {
                if (const Agent agent = agent_at(population, row); agent != Agent{})
                    agents(population).despawn(agent);
            }
        }
    }
    check_states();
}

std::function<void()> Match::snapshot() {
    const auto copy = std::make_shared<Snapshot>();
    require(world().snapshot(*copy));
    return [this, copy, books = Books{engine_->logs, some_wait_to_start_}] {
        require(world().restore(*copy));
        std::ranges::copy(books.logs, engine_->logs.begin());
        some_wait_to_start_ = books.some_wait_to_start;
    };
}

Match::SaveGame Match::save() {
    return {*require(world().save_bytes()), {engine_->logs, some_wait_to_start_}};
}

void Match::load(const SaveGame& saved) {
    std::vector<CallLog>& logs = engine_->logs;
    for (std::size_t i = 0; i < logs.size(); ++i) logs[i].begin_load(saved.books.logs[i]);
    require(world().load_bytes(saved.bytes));
    for (std::size_t i = 0; i < logs.size(); ++i) logs[i].end_load(saved.books.logs[i]);
    some_wait_to_start_ = saved.books.some_wait_to_start;
}

Migration Match::reload(const Behaviors& behaviors) {
    std::vector<Program> programs;
    for (const LoadedBehavior& each : behaviors) programs.push_back(each.program);
    Migration migration = *require(world().reload(programs));
    adopt(behaviors);
    return migration;
}

void Match::replace_engine(const Behaviors& behaviors, const Setup& setup) {
    engine_ = std::make_unique<Engine>(setup, 0, behaviors);
    adopt(behaviors);
}

void Match::check_states() const {
    for (std::size_t population = 0; population < behavior_names.size(); ++population) {
        check_counts(agents(population), charts_[population], rows(population));
        for (std::size_t row = 0; row < rows(population); ++row) {
            const Agent agent = agent_at(population, row);
            if (agent == Agent{} || (some_wait_to_start_ && agents(population).active_states(agent).empty()))
                continue;
            check_configuration(agents(population), agent, charts_[population]);
        }
    }
}

Agent Match::someone(Dice& dice, std::size_t population) const {
    return agent_at(population, dice.below(rows(population)));
}

std::vector<Agent> Match::everyone() const {
    std::vector<Agent> all;
    for (std::size_t population = 0; population < behavior_names.size(); ++population) {
        for (std::size_t row = 0, end = rows(population); row < end; ++row)
            all.push_back(agent_at(population, row));
    }
    std::erase(all, Agent{});
    return all;
}

void Match::make_room() {
    for (std::size_t i = 0; i < behavior_names.size(); ++i) engine_->logs[i].make_room(rows(i));
}

void Match::interrupt() {
    make_room();
    if (!after_call || !game_knows_agents_ || std::exchange(interrupted_, true)) return;
    after_call();
    interrupted_ = false;
    make_room();
}

template <class Outcome>
void Match::done(const Outcome& outcome) {
    if (!edited) require(outcome);
    interrupt();
}

std::vector<Agent> Match::create(std::size_t population, std::size_t count) {
    some_wait_to_start_ = true;
    std::vector<Agent> created = *require(agents(population).create(count));
    interrupt();
    return created;
}

void Match::spawn(std::size_t population, std::span<const NamedValue> values, const SpawnOptions& options) {
    done(agents(population).spawn(values, options));
}

void Match::despawn(std::size_t population, Agent agent) {
    done(require(agents(population).despawn(agent)));
}

void Match::start() {
    some_wait_to_start_ = false;
    done(require(world().start()));
}

// The books close a run with its token, so no agent that enters may despawn another after that.
void Match::tick(double dt) {
    require(world().start());
    some_wait_to_start_ = false;
    for_each_task_log(engine_->logs, &TaskLog::use_tokens);
    if (const Status ticked = world().tick(dt); world().faults().empty()) require(ticked);

    TickEnd& end = tick_ends.emplace_back(TickEnd{world().ticks(), world().hash()});
    for (const Agent agent : everyone()) end.user_values.push_back(world().user_value(agent));
    for (CallLog& log : engine_->logs) {
        for (std::size_t row = 0; row < log.rows(); ++row)
            end.calls.insert(end.calls.end(), log.of_row(row).begin(), log.of_row(row).end());
        log.clear();
    }
    if (after_tick) after_tick();
    interrupt();
}

void Match::set(std::size_t population, Agent agent, const NamedValue& value) {
    done(agents(population).set(agent, value.name, value.value));
}

void Match::write_input(std::size_t population, std::string_view name, std::span<const Value> values) {
    game_knows_agents_ = true;
    const auto fits = [&](const model::Variable& variable) {
        return variable.name.value == name && variable.role == Role::Input &&
               variable.type.type == values.front().type();
    };
    if (!values.empty() && std::ranges::any_of(behavior(population).variables, fits))
        write_column(agents(population), name, values.first(std::min(values.size(), rows(population))));
    interrupt();
}

void Match::set_param(std::size_t population, const NamedValue& value) {
    done(agents(population).set_param(value.name, value.value));
}

void Match::set_global(const NamedValue& value) {
    done(world().set_global(value.name, value.value));
}

void Match::set_items(std::size_t population, Agent agent, const std::string& name, const Items& items) {
    done(agents(population).set_items(agent, name, items));
}

void Match::add_in_place(std::size_t population, Agent agent, Agent key, std::int32_t item) {
    engine_->add_in_place(population, agent, key, item);
    interrupt();
}

void Match::set_param_items(std::size_t population, const std::string& name, const Items& items) {
    done(agents(population).set_param_items(name, items));
}

void Match::set_global_items(const std::string& name, const Items& items) {
    done(world().set_global_items(name, items));
}

void Match::set_user_value(std::size_t population, Agent agent, std::uint64_t value) {
    done(agents(population).set_user_value(agent, value));
}

void Match::set_paused(std::size_t population, Agent agent, bool paused) {
    done(agents(population).set_paused(agent, paused));
}

void Match::set_tick_interval(std::size_t population, Agent agent, std::uint32_t interval) {
    done(agents(population).set_tick_interval(agent, interval));
}

void Match::send(std::size_t population, std::optional<Agent> receiver, const Letter& letter) {
    done(engine_->send(population, receiver, letter));
}

void Match::cancel(std::size_t population, Agent receiver, const std::string& event) {
    done(engine_->cancel(population, receiver, event));
}

// The game tries members of the wrong behaviour too.
void Match::join(Agent member, Agent leader) {
    world().join(member, leader);
    interrupt();
}

void Match::leave(Agent member) {
    done(world().leave(member));
}

std::size_t Match::rows(std::size_t population) const {
    return agents(population).column<bool>("lucky")->span().size();
}

const model::Behavior& Match::behavior(std::size_t population) const {
    return behaviors()[population].model;
}

Agent Match::agent_at(std::size_t population, std::size_t row) const {
    return agents(population).agent_at(row);
}

}  // namespace formic::property
