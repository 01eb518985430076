#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "property/dice.hpp"
#include "property/playfield.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {

/// Does at random what a game does between ticks.
class Game {
public:
    /// With `plain`, it neither pauses agents nor gives them tick intervals.
    Game(Dice& dice, Playfield& worlds, bool plain);

    void populate(std::span<const std::size_t> sizes);
    void play_frame();

private:
    [[nodiscard]] std::size_t churn(std::size_t population) const;
    void spawn_some(std::size_t population);
    void despawn_some(std::size_t population);
    void set_on_someone(std::size_t population, Role role);
    void write_inputs(std::size_t population, double share_of_others);
    void choose_the_lucky(std::size_t population);
    void change_detail(std::size_t population);
    void change_capacities(std::size_t population);
    void change_squads(std::size_t population, std::size_t changes);
    void send_mail(std::size_t population);
    Letter letter(std::size_t population);

    [[nodiscard]] bool has_archetypes() const { return !worlds_.behavior(0).kinds.empty(); }
    [[nodiscard]] bool has_resources() const;
    void create_with_values(std::size_t population);
    void write_stores(std::size_t population, std::size_t count);
    [[nodiscard]] const model::Variable& any_store(std::size_t population);
    Items items_for(const model::Variable& store, std::size_t population);

    Value input(const Slot& slot, std::size_t population);
    NamedValue setting(Role role);
    Value value_for(char sort, std::size_t population);
    Agent someone(std::size_t population);
    void remember_handles();

    Dice& dice_;
    Playfield& worlds_;
    bool overrides_params_;
    bool pauses_;
    bool sets_intervals_;
    /// Of agents that the reference follows, living or dead.
    std::array<std::vector<Agent>, behavior_names.size()> handles_;
    std::array<std::vector<Agent>, behavior_names.size()> remembered_by_row_;
};

}  // namespace formic::property
