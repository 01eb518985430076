#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "property/engine.hpp"
#include "property/game.hpp"
#include "property/reference/chart.hpp"

namespace formic::property {

using Behaviors = std::vector<LoadedBehavior>;

/// How a tick ended.
struct TickEnd {
    std::uint64_t tick = 0;
    std::uint64_t hash = 0;
    std::vector<Value> calls;  ///< Of host functions since the tick before, by population and row.
    std::vector<std::uint64_t> user_values;  ///< The hash leaves them out.
};

/// A random game on one engine, which a test interrupts between any two of the game's calls. What goes wrong
/// is thrown as a Difference.
class Match final : public Playfield {
public:
    /// The game's side of a snapshot or a save.
    struct Books {
        std::vector<CallLog> logs;
        bool some_wait_to_start = false;
    };
    struct SaveGame {
        std::vector<std::byte> bytes;
        Books books;
    };

    Match(std::uint64_t seed, const Behaviors& behaviors, const Setup& setup);

    std::vector<Agent> create(std::size_t population, std::size_t count) override;
    void play(std::span<const std::size_t> sizes, std::size_t frames);
    /// Plays frames that leave the game's own course as it was.
    void stray(std::uint64_t seed, std::size_t frames);
    /// Despawns everyone, which must leave no task open and nobody counted in any state.
    void close();
    void despawn_everyone();

    /// Gives a call that goes back to this point.
    std::function<void()> snapshot();
    SaveGame save();
    void load(const SaveGame& saved);
    Migration reload(const Behaviors& behaviors);
    /// Moves to a new world with no agents.
    void replace_engine(const Behaviors& behaviors, const Setup& setup);
    /// Every agent must be in a configuration of its behaviour.
    void check_states() const;

    [[nodiscard]] Engine& engine() { return *engine_; }
    [[nodiscard]] World& world() { return engine_->world; }
    [[nodiscard]] const Behaviors& behaviors() const { return versions_.back(); }
    /// `none` if the row that it picks is free.
    [[nodiscard]] Agent someone(Dice& dice, std::size_t population) const;

    /// By population and row.
    [[nodiscard]] std::vector<Agent> everyone() const;

    /// Looked up for each version, since a host function cannot.
    [[nodiscard]] const std::vector<EventId>& events(std::size_t population) const {
        return events_[population];
    }

    std::function<void()> after_call;  ///< Not called for what it does itself.
    std::function<void()> after_tick;
    std::vector<TickEnd> tick_ends;  ///< Of every tick that was run.
    bool edited = false;             ///< Then the game's names and types may be out of date.

private:
    void spawn(std::size_t population, std::span<const NamedValue> values,
               const SpawnOptions& options) override;
    void despawn(std::size_t population, Agent agent) override;
    void start() override;
    void tick(double dt) override;
    void set(std::size_t population, Agent agent, const NamedValue& value) override;
    void write_input(std::size_t population, std::string_view name, std::span<const Value> values) override;
    void set_param(std::size_t population, const NamedValue& value) override;
    void set_global(const NamedValue& value) override;
    void set_items(std::size_t population, Agent agent, const std::string& name, const Items& items) override;
    void add_in_place(std::size_t population, Agent agent, Agent key, std::int32_t item) override;
    void set_param_items(std::size_t population, const std::string& name, const Items& items) override;
    void set_global_items(const std::string& name, const Items& items) override;
    void set_user_value(std::size_t population, Agent agent, std::uint64_t value) override;
    void set_paused(std::size_t population, Agent agent, bool paused) override;
    void set_tick_interval(std::size_t population, Agent agent, std::uint32_t interval) override;
    void send(std::size_t population, std::optional<Agent> receiver, const Letter& letter) override;
    void cancel(std::size_t population, Agent receiver, const std::string& event) override;
    void join(Agent member, Agent leader) override;
    void leave(Agent member) override;

    [[nodiscard]] bool follows(Agent /*agent*/) const override { return true; }
    [[nodiscard]] std::size_t rows(std::size_t population) const override;
    [[nodiscard]] const model::Behavior& behavior(std::size_t population) const override;
    [[nodiscard]] Agent agent_at(std::size_t population, std::size_t row) const override;

    /// Checks the outcome of one of the calls of the game, and lets the test have its turn.
    template <class Outcome>
    void done(const Outcome& outcome);
    void interrupt();
    void make_room();
    void adopt(const Behaviors& behaviors);
    [[nodiscard]] Population& agents(std::size_t population) const {
        return *engine_->populations[population];
    }

    Dice dice_;
    Game game_;
    std::deque<Behaviors> versions_;  ///< The letters of the game point into earlier ones.
    std::deque<reference::Chart> charts_;
    std::unique_ptr<Engine> engine_;
    std::array<std::vector<EventId>, behavior_names.size()> events_;
    bool some_wait_to_start_ = false;
    bool game_knows_agents_ = false;  ///< Before that it cannot stray.
    bool interrupted_ = false;
};

}  // namespace formic::property
