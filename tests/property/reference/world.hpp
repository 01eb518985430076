// The reference interpreter: slow, plain, one agent at a time. It is written from the pages in docs/ and the
// W3C SCXML algorithm, and must never borrow from the compiler or the runtime that it checks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <formic/collections.hpp>
#include <formic/population.hpp>

#include "property/reference/post_office.hpp"
#include "property/reference/universe.hpp"

namespace formic::reference {

/// Populations are numbered in the order in which they were added. An agent that is not followed has a row,
/// but does not run; calls for it do nothing.
class World {
public:
    using Follows = std::function<bool(Agent)>;

    World(std::uint64_t seed, Host host, TaskHost task_host, Follows follows, Coverage& coverage);

    /// The behaviour must outlive the world.
    void add(const model::Behavior& behavior);
    /// A kind with no population.
    void add_base(const model::Behavior& behavior) { universe_.bases.emplace_back(behavior); }
    void add_symbol(const std::string& text) { universe_.symbols[Symbol(text).id] = text; }
    Agent create(std::size_t population);
    Agent spawn(std::size_t population, const Fields& values, const SpawnOptions& options);
    void despawn(std::size_t population, Agent handle);
    /// Enters all created agents together.
    void start();
    void tick(double dt);

    void set(Agent handle, const std::string& name, const Value& value);
    /// As through a column, which tells the world nothing.
    void write(Agent handle, const std::string& name, const Value& value);
    void set_param(std::size_t population, const std::string& name, const Value& value);
    void set_global(const std::string& name, const Value& value) { universe_.globals.at(name) = value; }
    void set_items(Agent handle, const std::string& name, const Items& items);
    /// As through a column. A list ignores the key, and nothing faults.
    void write_item(Agent handle, const std::string& name, const Value& key, const Value& item);
    void set_param_items(std::size_t population, const std::string& name, const Items& items);
    void set_global_items(const std::string& name, const Items& items);
    void set_user_value(Agent handle, std::uint64_t value);
    void set_paused(Agent handle, bool paused);
    void set_tick_interval(Agent handle, std::uint32_t interval);

    /// With no receiver, it goes to the whole population.
    void send(std::size_t population, std::optional<Agent> receiver, const std::string& event,
              const Fields& fields, Agent sender, double delay);
    void cancel(Agent receiver, const std::string& event);

    /// False if the member cannot be in that squad.
    bool join(Agent member, Agent leader);
    void leave(Agent member);

    [[nodiscard]] const Universe& universe() const { return universe_; }
    /// What has been reported since the last call.
    Reports take_reports();

private:
    using Group = std::vector<Individual*>;

    /// What one round of a commit has left to do once its effects are applied.
    struct Round {
        std::size_t number = 0;
        Place place;  ///< Where the effect that is being applied came from.
        Group born;
        std::map<Place, Individual*> dying;
    };

    /// How far an agent with `exact_mail` has come in a tick.
    struct Chain {
        Flicks time = 0;  ///< What its delays count from.
        std::size_t links = 0;
        std::size_t links_at_this_time = 0;
    };

    Group everyone();
    void take_completions();
    [[nodiscard]] bool has_turn(const Individual& agent) const;
    void take_turn(Individual& agent);
    /// Goes through the effects from `first` on, which the agent's latest message has led to.
    void keep_exact_time(Individual& agent, Chain& chain, std::size_t first);
    void end_pause(const Individual& agent);
    void broadcast(Message message, std::size_t population);
    void dispatch(Message message);
    bool drop_if_undeliverable(const Message& message);

    void vacate_slot(Individual& member, const std::string& event);
    void part_from_squads(Individual& dying);
    void tell(const Individual& receiver, const std::string& event, Agent concerned);

    void fill(Container& container, const Items& items);
    std::size_t forget_the_dead(Container& container);
    void forget_the_dead();
    void initialize(Individual& agent);

    void enter_together(const Group& agents);
    void exit_together(const Group& agents);
    static void publish(const Group& agents);
    void commit();
    void refuse(const Stopped& fault, Sight reason);
    void apply(Message message, Round& round);
    void apply(Broadcast sent, Round& round);
    void apply(const Cancellation& cancellation, Round& round);
    void apply(const Birth& birth, Round& round);
    void apply(Death death, Round& round);
    void apply(Order order, Round& round);
    void apply(const Joining& joining, Round& round);
    void apply(Leaving leaving, Round& round);
    void apply(Move move, Round& round);
    void apply(Emitted emitted, Round& round);
    void apply(Logged logged, Round& round);
    void apply(Stopped fault, Round& round);

    std::uint64_t seed_;
    Follows follows_;
    Universe universe_;
    std::map<Place, std::vector<Agent>> last_members_;  ///< Of those that have just exited.
    std::map<Place, Flicks> paused_at_;
    PostOffice post_office_;
    Reports reports_;
    std::uint64_t ticks_ = 0;
};

}  // namespace formic::reference
