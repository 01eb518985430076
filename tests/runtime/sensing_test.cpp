// Senses in crowds of many shapes, against going through every agent.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <random>

#include "runtime/journal.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic::testing {
namespace {

constexpr float endless = std::numeric_limits<float>::infinity();

// `first` is found by a loop with a body, and the others without.
constexpr std::string_view senses = R"yaml(
  closest = nearest(thing, reach)
  crowd = count_near(thing, reach)
  if lists {
    heaviest = best(t in near(thing, reach), t.weight, t.weight != weight)
    lightest = min(t in near(thing, reach), t.weight)
    load = sum(t in near(thing, reach), t.weight, t != closest)
    first = none
    for t in near(thing, reach) { if first == none { first = t } }
  }
)yaml";

struct Spot {
    Vec3 position;
    float reach = 10;
};

class Dice {
public:
    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(engine_() >> 8U) / (1U << 24U);
    }
    template <class T>
    T among(std::initializer_list<T> values) {
        return values.begin()[engine_() % values.size()];
    }
    Vec3 within(float side) { return {between(0, side), between(0, side), between(0, side)}; }

private:
    std::mt19937 engine_{7};  // NOLINT(cert-msc32-c, cert-msc51-cpp): it is to repeat.
};

struct Shape {
    std::string name;
    std::function<Spot(Dice&)> place;
    friend void PrintTo(const Shape& shape, std::ostream* out) { *out << shape.name; }
};

const std::vector<Shape> shapes{
    {"Even", [](Dice& dice) { return Spot{dice.within(150)}; }},
    {"Lattice",
     [](Dice& dice) {
         const Vec3 near = dice.within(24);
         return Spot{{std::floor(near.x), std::floor(near.y), std::floor(near.z)},
                     dice.among({0.0F, 1.0F, 5.0F})};
     }},
    {"Clumps",
     [](Dice& dice) {
         return Spot{dice.within(12) + Vec3{dice.among({0.0F, 900.0F, -4e4F}), 0, 0}, 4};
     }},
    {"OneSpot",
     [](Dice& dice) {
         return Spot{{3, 4, 5}, dice.among({0.0F, 9.0F})};
     }},
    {"Corridor",
     [](Dice& dice) {
         return Spot{{1, dice.between(0, 9000), 1}};
     }},
    {"Floor",
     [](Dice& dice) {
         return Spot{{dice.between(0, 400), dice.between(0, 1), dice.between(0, 400)}};
     }},
    {"Radii",
     [](Dice& dice) {
         return Spot{dice.within(300),
                     dice.among({-1.0F, 0.0F, 2.0F, 30.0F, 200.0F, 1e30F, endless, std::nanf("")})};
     }},
    {"Extremes",
     [](Dice& dice) {
         const float scale = dice.among({1.0F, 1.0F, 1.0F, 1e-25F, 1e9F, -3e36F, endless, std::nanf("")});
         return Spot{dice.within(100) * scale, dice.among({0.0F, 10.0F, 1e10F, endless})};
     }},
};

/// Two populations of one kind, some of whose agents have died.
class Crowd {
public:
    struct Setup {
        std::size_t agents;
        bool is_flat;
        std::string_view section;  ///< In which they sense.
        std::int64_t target;
        std::uint32_t threads = 1;
        std::size_t populations = 2;
    };

    Crowd(const Shape& shape, const Setup& setup) : world_({.threads = setup.threads}) {
        runtime::use_vector_target(world_, setup.target);
        const std::string thing = std::string("behavior: thing\nvars: {position: ") +
                                  (setup.is_flat ? "vec2" : "vec3") +
                                  ", reach: 0, weight: 0, lists: false, closest: agent, crowd: int, "
                                  "heaviest: agent, lightest: 0, load: 0, first: agent}\n" +
                                  std::string(setup.section) + ": |" + std::string(senses);
        const std::vector<SourceText> others{{"thing.yaml", thing}};
        std::vector<Population*> populations{&*world_.add(*load_text(others[0]))};
        if (setup.populations > 1)
            populations.push_back(&*world_.add(*load_text({"other.yaml", "use: thing"}, others)));
        Dice dice;
        for (Population* const population : populations) {
            const std::vector<Agent> agents = *population->create(setup.agents / populations.size());
            for (const Agent agent : agents) {
                Thing made{population, agent, shape.place(dice), dice.among({1.0F, 2.0F, -3.0F, 4.5F})};
                Vec3& position = made.spot.position;
                if (setup.is_flat) position.z = 0;
                *population->set(agent, "position",
                                 setup.is_flat ? Value(Vec2{position.x, position.y}) : Value(position));
                *population->set(agent, "reach", made.spot.reach);
                *population->set(agent, "weight", made.weight);
                if (agent.row % 11 == 3) {
                    *population->despawn(agent);
                } else {
                    things_.push_back(made);
                }
            }
        }
        for (std::size_t i = 0; i < things_.size(); i += stride())
            *things_[i].population->set(things_[i].agent, "lists", true);
        *world_.tick(1);
    }

    void check() const {
        for (std::size_t i = 0; i < things_.size() && !::testing::Test::HasFailure(); i += stride())
            check(things_[i]);
    }

private:
    struct Thing {
        Population* population;
        Agent agent;
        Spot spot;
        float weight;
    };

    [[nodiscard]] std::size_t stride() const { return things_.size() / 300 + 1; }
    static bool is_finite(Vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

    void check(const Thing& own) const {
        const auto squared = [&](const Thing* other) {
            const Vec3 gap = other->spot.position - own.spot.position;
            return gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
        };
        std::vector<const Thing*> near;
        for (const Thing& other : things_) {
            if (&other != &own && own.spot.reach >= 0 && is_finite(own.spot.position) &&
                is_finite(other.spot.position) && squared(&other) <= own.spot.reach * own.spot.reach)
                near.push_back(&other);
        }
        const Thing* const closest = near.empty() ? nullptr : *std::ranges::min_element(near, {}, squared);
        const Thing* heaviest = nullptr;
        float lightest = near.empty() ? 0 : endless;
        float load = 0;
        for (const Thing* const other : near) {
            if (other->weight != own.weight && (heaviest == nullptr || other->weight > heaviest->weight))
                heaviest = other;
            lightest = std::min(lightest, other->weight);
            load += other != closest ? other->weight : 0;
        }
        const auto agent_of = [](const Thing* thing) {
            return Value(thing != nullptr ? thing->agent : Agent{});
        };
        const auto got = [&](std::string_view name) { return *own.population->get(own.agent, name); };
        SCOPED_TRACE(own.agent.row);
        EXPECT_EQ(got("closest"), agent_of(closest));
        EXPECT_EQ(got("crowd"), Value(static_cast<std::int32_t>(near.size())));
        EXPECT_EQ(got("heaviest"), agent_of(heaviest));
        EXPECT_EQ(got("lightest"), Value(lightest));
        EXPECT_EQ(got("load"), Value(load));
        EXPECT_EQ(got("first"), agent_of(near.empty() ? nullptr : near.front()));
    }

    World world_;
    std::vector<Thing> things_;
};

class Sensing : public ::testing::TestWithParam<Shape> {};
INSTANTIATE_TEST_SUITE_P(Each, Sensing, ::testing::ValuesIn(shapes), ::testing::PrintToStringParamName());

TEST_P(Sensing, FindsWhoIsNearOnEveryVectorTarget) {
    for (const std::int64_t target : runtime::vector_targets()) {
        for (const bool is_flat : {true, false}) {
            for (const std::size_t agents : {2, 40, 700}) {
                SCOPED_TRACE(::testing::Message() << runtime::vector_target_name(target) << ", " << agents
                                                  << (is_flat ? " in 2D" : " in 3D"));
                Crowd(GetParam(), {agents, is_flat, "update", target}).check();
            }
        }
    }
}

TEST_P(Sensing, FindsThemOutsideATick) {
    for (const std::size_t agents : {12, 500})
        Crowd(GetParam(), {agents, agents > 12, "enter", runtime::vector_targets().front()}).check();
}

TEST_P(Sensing, FindsThemAcrossBlocksOnTwoThreads) {
    for (const bool is_flat : {true, false})
        Crowd(GetParam(), {is_flat ? 34'000U : 12'000U, is_flat, "update", runtime::vector_targets().front(),
                           2, is_flat ? 1U : 2U})
            .check();
}

TEST(SensingOutsideATick, SeesWhatTheHostHasWrittenThroughAColumn) {
    Troop troop("behavior: test\nvars: {position: vec2, closest: agent}\nenter: closest = nearest(test, 5)",
                3);
    *troop.world.start();
    const Column<Vec2> position = *troop.population.column<Vec2>("position");
    for (const Agent agent : troop.agents) {
        position[agent] = {90, 90};
        const Agent newcomer = *troop.population.spawn({{"position", Vec2{91, 90}}});
        EXPECT_EQ(*troop.population.get(newcomer, "closest"), Value(agent));
        *troop.population.despawn(newcomer);
        position[agent] = {};
    }
}

}  // namespace
}  // namespace formic::testing
