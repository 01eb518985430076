// Lists, maps, moments, enums and user values in the hash, in snapshots and in saves.
#include <gmock/gmock.h>

#include <functional>
#include <set>

#include "runtime/journal.hpp"
#include "save/bytes.hpp"
#include "save/saved_world.hpp"
#include "support/forgery.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::string_view hoarder_yaml = R"(behavior: hoarder
enums: {mood: [calm, angry]}
params: {route: {type: "list<vec2, 4>", default: [[1, 2]]}}
globals: {prices: {type: "map<symbol, int, 4>", default: {wood: 3}}, bounties: "map<agent, int, 4>"}
inputs: {flags: "list<bool, 3>"}
vars:
  trail: {type: "list<int, 3>", when_full: drop_oldest}
  threat: "map<agent, float, 4>"
  beats: int
  seen_at: moment
  temper: mood
update: |
  beats += 1
  append(trail, beats + size(route) + prices['wood'] + size(bounties))
  for a in threat { threat[a] += since(seen_at) }
  if beats % 3 == 0 { seen_at = now; temper = 'angry' }
enter: seen_at = now
)";

struct Hoarders : Troop {
    Hoarders() : Troop(hoarder_yaml, 3) { *world.start(); }

    void give(std::size_t member, std::string_view name, const Items& items) {
        *population.set_items(agents[member], name, items);
    }
    void fill() {
        *population.set_param_items("route", {.values = {Vec2{3, 4}, Vec2{5, 6}}});
        give(1, "route", {.values = {Vec2{7, 8}}});
        *world.set_global_items("prices", {{Symbol("wood"), Symbol("ore")}, {5, 9}});
        *world.set_global_items("bounties", {{agents[2], agents[1]}, {10, 20}});
        give(0, "flags", {.values = {true, false}});
        give(0, "threat", {{agents[2], agents[1]}, {1.0F, 2.0F}});
        *population.set_user_value(agents[1], 0xFEDC'BA98'7654'3210);
        tick(4);
    }
    [[nodiscard]] std::vector<Value> keys(std::size_t member, std::string_view name) const {
        return population.get_items(agents[member], name)->keys;
    }
    [[nodiscard]] std::vector<Value> items(std::size_t member, std::string_view name) const {
        return population.get_items(agents[member], name)->values;
    }
};

std::string text_of(const std::vector<std::byte>& bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Loads a save that has been changed behind its checksums. Gives the refusal.
std::string load_forged(World& world, const std::function<void(runtime::SavedPopulation&)>& change) {
    Forgery forgery(text_of(*world.save_bytes()));
    runtime::SavedWorld saved;
    EXPECT_TRUE(runtime::decode(forgery.bodies[0], saved));
    change(saved.populations[0]);
    forgery.bodies[0] = runtime::encode(saved);
    const std::string file = forgery.file();
    return refusal(world.load_bytes(std::as_bytes(std::span(file))));
}

std::size_t index_of(const runtime::SavedPopulation& saved, std::string_view name) {
    const auto& variables = saved.description.variables;
    return static_cast<std::size_t>(std::ranges::find(variables, name, &runtime::VariableMemory::name) -
                                    variables.begin());
}

TEST(SavedCollections, EachChangeInEachRoleChangesTheHash) {
    Hoarders game;
    std::set<std::uint64_t> hashes{game.world.hash()};
    const auto is_new = [&](const Status& change) {
        return change && hashes.insert(game.world.hash()).second;
    };
    Population& population = game.population;
    const Agent first = game.agents[0];
    EXPECT_TRUE(is_new(population.set_items(first, "trail", {.values = {0}})));
    EXPECT_TRUE(is_new(population.set_items(first, "trail", {.values = {0, 1}})));
    EXPECT_TRUE(is_new(population.set_items(first, "trail", {.values = {1, 0}})));
    EXPECT_TRUE(is_new(population.set_items(first, "threat", {{game.agents[1]}, {1.0F}})));
    EXPECT_TRUE(is_new(population.set_items(first, "threat", {{game.agents[2]}, {1.0F}})));
    EXPECT_TRUE(is_new(population.set_param_items("route", {})));
    EXPECT_TRUE(is_new(population.set_items(first, "route", {})));
    EXPECT_TRUE(is_new(game.world.set_global_items("prices", {{Symbol("wood")}, {4}})));
    EXPECT_TRUE(is_new(population.set(first, "seen_at", Moment::at(1))));
    EXPECT_FALSE(is_new(population.set_user_value(first, 7)));
}

TEST(SavedCollections, WhatLiesPastTheSizeAndDeadKeysDoNotCount) {
    Hoarders littered;
    Hoarders clean;
    littered.give(0, "trail", {.values = {7, 8, 9}});
    littered.give(0, "threat", {{littered.agents[2], littered.agents[1]}, {5.0F, 1.0F}});
    littered.give(2, "trail", {.values = {4}});
    clean.give(0, "threat", {{clean.agents[1]}, {1.0F}});
    for (Hoarders* const game : {&littered, &clean}) {
        game->give(0, "trail", {.values = {1}});
        *game->population.despawn(game->agents[2]);
    }
    EXPECT_EQ(littered.world.hash(), clean.world.hash());
    EXPECT_EQ(*littered.world.save_bytes(), *clean.world.save_bytes());
}

TEST(SavedCollections, ASaveHasNoBytesForUnusedRoom) {
    const auto size_with = [](const std::string& capacity) {
        Troop troop("vars: {xs: \"list<vec3, " + capacity + ">\"}\nenter: append(xs, vec3(1, 2, 3))", 50);
        troop.tick();
        return Forgery(text_of(*troop.world.save_bytes())).bodies[0].size();
    };
    EXPECT_LT(size_with("4096"), size_with("1") + 8);
}

TEST(SavedCollections, ALoadedWorldGoesOnAsAnUnbrokenOne) {
    Hoarders game;
    game.fill();
    *game.population.despawn(game.agents[2]);
    Hoarders later;
    const Migration migration = *later.world.load_bytes(*game.world.save_bytes());
    for (const Change& change : migration.changes) EXPECT_EQ(change.fate, Change::Fate::Kept) << change.name;
    EXPECT_THAT(later.keys(0, "threat"), ElementsAre(Value(game.agents[1])));
    EXPECT_THAT(later.items(0, "route"), ElementsAre(Value(Vec2{3, 4}), Value(Vec2{5, 6})));
    EXPECT_THAT(later.items(1, "route"), ElementsAre(Value(Vec2{7, 8})));
    EXPECT_THAT(later.world.global_items("bounties")->values, ElementsAre(Value(20)));
    EXPECT_EQ(later.world.user_value(game.agents[0]), 0U);
    EXPECT_EQ(later.world.user_value(game.agents[1]), 0xFEDC'BA98'7654'3210);
    for (int i = 0; i < 4; ++i) {
        EXPECT_EQ(later.world.hash(), game.world.hash());
        later.tick();
        game.tick();
    }
    EXPECT_EQ(*later.world.save_bytes(), *game.world.save_bytes());
}

TEST(SavedCollections, ARestoreBringsBackKeysAndUserValues) {
    Hoarders game;
    Snapshot bare;
    *game.world.snapshot(bare);
    const std::uint64_t bare_hash = game.world.hash();
    game.fill();
    Snapshot filled;
    *game.world.snapshot(filled);
    game.tick(3);
    const std::uint64_t hash = game.world.hash();
    *game.population.despawn(game.agents[1]);
    game.tick();
    EXPECT_THAT(game.keys(0, "threat"), ElementsAre(Value(game.agents[2])));

    *game.world.restore(filled);
    EXPECT_THAT(game.keys(0, "threat"), ElementsAre(Value(game.agents[2]), Value(game.agents[1])));
    EXPECT_EQ(game.world.user_value(game.agents[1]), 0xFEDC'BA98'7654'3210);
    game.tick(3);
    EXPECT_EQ(game.world.hash(), hash);

    *game.world.restore(bare);
    EXPECT_EQ(game.world.hash(), bare_hash);
    EXPECT_EQ(game.world.user_value(game.agents[1]), 0U);
    EXPECT_THAT(game.items(1, "route"), ElementsAre(Value(Vec2{1, 2})));
    EXPECT_THAT(game.world.global_items("prices")->values, ElementsAre(Value(3)));
}

TEST(SavedCollections, AKeyThatDiedJustBeforeASnapshotStaysForgotten) {
    Hoarders game;
    game.fill();
    *game.population.despawn(game.agents[2]);
    Snapshot snapshot;
    *game.world.snapshot(snapshot);
    game.tick();
    const std::uint64_t hash = game.world.hash();
    *game.world.restore(snapshot);
    game.tick();
    EXPECT_EQ(game.world.hash(), hash);
}

TEST(SavedCollections, AReloadKeepsUserValuesAndALoadReplacesThem) {
    Hoarders game;
    const std::vector<std::byte> without = *game.world.save_bytes();
    game.fill();
    *game.world.reload(program("behavior: hoarder"));
    EXPECT_EQ(game.world.user_value(game.agents[1]), 0xFEDC'BA98'7654'3210);
    *game.world.load_bytes(without);
    EXPECT_EQ(game.world.user_value(game.agents[1]), 0U);
}

TEST(SavedCollections, AMapForgetsTheAgentsOfADroppedPopulation) {
    Hoarders game;
    const Agent rat = *game.world.add(program("behavior: rat"))->spawn();
    game.give(0, "threat", {{rat}, {1.0F}});
    *game.world.set_global_items("bounties", {{rat}, {1}});
    Hoarders later;
    *later.world.load_bytes(*game.world.save_bytes(), {.drop_unknown_populations = true});
    later.tick();
    EXPECT_THAT(later.items(0, "trail"), ElementsAre(Value(5)));
    EXPECT_THAT(later.keys(0, "threat"), IsEmpty());
}

TEST(SavedCollections, AForgedListOrMapIsRefused) {
    using runtime::SavedPopulation;
    Hoarders game;
    game.fill();
    const auto column = [](SavedPopulation& saved, std::string_view name) -> std::string& {
        return saved.variables[index_of(saved, name)].column.own;
    };
    const auto described = [](SavedPopulation& saved, std::string_view name) -> runtime::VariableMemory& {
        return saved.description.variables[index_of(saved, name)];
    };
    const auto with_shape = [&](std::string_view name, const CollectionShape& shape) {
        return [=](SavedPopulation& saved) { described(saved, name).shape = shape; };
    };
    const std::vector<std::function<void(SavedPopulation&)>> forgeries{
        [&](auto& saved) { column(saved, "trail").pop_back(); },
        [&](auto& saved) { column(saved, "trail").append(2, '\0'); },
        [&](auto& saved) { column(saved, "trail")[1] = '\xFF'; },
        [&](auto& saved) { column(saved, "flags")[2] = 2; },
        [&](auto& saved) { column(saved, "threat")[2] = 1; },  // The first key is now the second too.
        [&](auto& saved) { ++column(saved, "threat")[6]; },    // The generation of a free row.
        [&](auto& saved) { saved.variables[index_of(saved, "prices")].shared_contents.clear(); },
        [&](auto& saved) { saved.variables[index_of(saved, "route")].overridden[0] = 1; },
        [&](auto& saved) { saved.variables[index_of(saved, "beats")].shared = Value(Type::List, {}); },
        [&](auto& saved) { described(saved, "beats").initial = Value(Type::Map, {}); },
        [&](auto& saved) { described(saved, "beats").given = 0; },
        [&](auto& saved) { described(saved, "beats").given = 1000; },
        [&](auto& saved) { saved.user_values.resize(4); },
        with_shape("trail", {std::nullopt, Type::Int, 2}),
        with_shape("trail", {std::nullopt, Type::Int, max_capacity + 1}),
        with_shape("trail", {std::nullopt, Type::List, 3}),
        with_shape("trail", {std::nullopt, Type::Int, 3, static_cast<WhenFull>(4)}),
        with_shape("threat", {Type::Vec2, Type::Float, 4}),
    };
    const std::uint64_t hash = game.world.hash();
    for (std::size_t index = 0; index < forgeries.size(); ++index)
        EXPECT_THAT(load_forged(game.world, forgeries[index]), HasSubstr("damaged")) << index;
    EXPECT_EQ(load_forged(game.world, [](SavedPopulation&) {}), "");
    EXPECT_EQ(game.world.hash(), hash);
}

TEST(SavedCollections, ASaveWithAWrongByteIsRefusedOrRuns) {
    Hoarders game;
    game.fill();
    const Forgery honest(text_of(*game.world.save_bytes()));
    std::size_t refused = 0;
    for (std::size_t index = 0; index < honest.bodies[0].size(); ++index) {
        Forgery forgery = honest;
        forgery.bodies[0][index] = static_cast<char>(forgery.bodies[0][index] + 1);
        const std::string file = forgery.file();
        if (!game.world.load_bytes(std::as_bytes(std::span(file)))) {
            ++refused;
            continue;
        }
        static_cast<void>(game.world.tick(0.25));
        EXPECT_EQ(refusal(game.world.load_bytes(*game.world.save_bytes())), "") << index;
    }
    EXPECT_GT(refused, honest.bodies[0].size() / 4);
}

TEST(SavedCollections, ASmallSaveCannotAskForHugeLists) {
    Troop crowd("behavior: ant", 90'000);
    Troop heavy("behavior: ant\nvars: {xs: \"list<vec3, 4096>\"}", 1);
    EXPECT_THAT(refusal(heavy.world.load_bytes(*crowd.world.save_bytes())), HasSubstr("4 GiB"));
    EXPECT_EQ(heavy.population.size(), 1U);

    Troop sharing("behavior: ant\nparams: {xs: \"list<vec3, 4096>\"}", 1);
    EXPECT_EQ(refusal(sharing.world.load_bytes(*crowd.world.save_bytes())), "");
}

}  // namespace
}  // namespace formic::testing
