// Recordings of what the game does with lists, maps, moments, user values and `initial`.
#include <gmock/gmock.h>

#include <fstream>
#include <functional>
#include <sstream>

#include "record/acts.hpp"
#include "runtime/journal.hpp"
#include "support/forgery.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view trader = R"yaml(
behavior: trader
params: {route: "list<float, 4>", purse: 50}
globals: {prices: "map<symbol, int, 4>"}
inputs: {steps: "list<int, 20>", met: moment}
vars:
  gold: {type: float, initial: purse}
  plan: {type: "list<float, 4>", initial: route}
  debts: "map<agent, float, 4>"
  offers: "list<vec2, 3>"
  total: 0
host: {nearby: {query: [], returns: "list<vec2, 3>"}}
update: |
  offers = nearby()
  for a in debts { debts[a] += 1 }
  total += sum(s in steps, s) + sum(r in route, r) + prices['wood'] + min(since(met), 9)
)yaml";

std::string edited(std::string_view from, std::string_view to) {
    std::string text(trader);
    return text.replace(text.find(from), from.size(), to);
}

class RecordedCollections : public ::testing::Test {
protected:
    RecordedCollections() {
        *traders.bind("nearby", [this](Agent self) {
            in_query(self);
            return std::vector(self.row + extra_offers, Vec2{1, static_cast<float>(world.ticks())});
        });
        first = *traders.spawn();
        second = *traders.spawn();
        *world.record(path, {.keyframe_interval = 3});
    }

    static std::string play_out(Replay& replay) {
        while (!replay.finished()) {
            if (const Status same = replay.step(); !same) return same.error().message();
        }
        return "";
    }
    Replay expect_to_replay() {
        *world.stop_recording();
        Replay replay = *Replay::open(path);
        EXPECT_EQ(play_out(replay), "");
        EXPECT_EQ(replay.world().hash(), world.hash());
        return replay;
    }
    [[nodiscard]] Difference difference_with(const std::string& yaml) const {
        Replay replay = *Replay::open(path, std::vector{program(yaml)});
        play_out(replay);
        return replay.difference().value_or(Difference{});
    }
    void trade() {
        steps[first].assign({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
        debts[first].set(second, 2);
        *traders.set_items(second, "debts", {{first}, {4}});
        *traders.set_items(second, "route", {.values = {3}});
        *traders.set_param_items("route", {.values = {1, 2}});
        *world.set_global_items("prices", {{Symbol("wood")}, {5}});
        *world.tick(0.5);
        steps[first][10] = 0;
        *traders.set(first, "met", world.now());
        *world.tick(0.5);
    }
    [[nodiscard]] Forgery forgery() const {
        std::stringstream bytes;
        bytes << std::ifstream(path, std::ios::binary).rdbuf();
        return Forgery(bytes.str());
    }
    [[nodiscard]] std::string play_forged(const Forgery& forged) const {
        std::ofstream(path, std::ios::binary) << forged.file();
        auto replay = Replay::open(path);
        return replay ? play_out(*replay) : replay.error().message();
    }

    TemporaryFolder folder;
    std::string path = folder / "trade.rec";
    std::function<void(Agent)> in_query = [](Agent) {};
    std::size_t extra_offers = 0;
    World world;
    Population& traders = *world.add(program(trader));
    ListColumn<int> steps = *traders.list_column<int>("steps");
    MapColumn<Agent, float> debts = *traders.map_column<Agent, float>("debts");
    Agent first;
    Agent second;
};

TEST_F(RecordedCollections, WritesAndResultsReplay) {
    trade();
    in_query = [&](Agent self) { steps[self].push_back(2); };
    static_cast<void>(*traders.spawn({}, {.items = {{"route", {.values = {8}}}, {"debts", {{first}, {1}}}}}));
    *world.tick(0.5);
    steps[first].clear();
    extra_offers = 2;
    EXPECT_THAT(refusal(world.tick(0.5)), HasSubstr("its capacity of 3"));
    Replay replay = expect_to_replay();
    *replay.seek(2);
    EXPECT_EQ(*replay.world().find("trader")->get_items(second, "offers"), (Items{.values = {Vec2{1, 2}}}));
}

TEST_F(RecordedCollections, ADeathIsNoDifferenceWhoeverLooks) {
    trade();
    const Agent third = *traders.spawn();
    debts[second].set(third, 1);
    debts[first].set(third, 1);
    *traders.despawn(third);
    EXPECT_EQ(debts[first].size(), 1U);
    *world.tick(0.5);
    in_query = [&](Agent) { traders.despawn(second); };
    *world.tick(0.5);
    EXPECT_TRUE(debts[first].empty());
    *world.tick(0.5);
    expect_to_replay();
    EXPECT_EQ(difference_with(edited("agent, float, 4", "agent, float, 9")).text, "");
}

TEST_F(RecordedCollections, AValueInPlaceOfInitialReplaysEvenIfItIsZero) {
    *traders.set_param_items("route", {.values = {1}});
    const std::vector<Agent> late = *traders.create(2);
    *traders.set(late[0], "gold", 0);
    *traders.set_items(late[0], "plan", {});
    *traders.set(late[1], "gold", 0);
    *traders.set(late[1], "gold", 1);
    (*traders.column<float>("gold"))[late[1]] = 0;
    *world.tick(0.5);
    Replay replay = expect_to_replay();
    const Population& replayed = *replay.world().find("trader");
    EXPECT_EQ(*replayed.get(late[0], "gold"), Value(0.0F));
    EXPECT_EQ(*replayed.get_items(late[0], "plan"), Items{});
    EXPECT_EQ(*replayed.get(late[1], "gold"), Value(50.0F));
}

TEST_F(RecordedCollections, UserValuesReplay) {
    *traders.set_user_value(first, 1ULL << 60U);
    const Agent third = *traders.spawn({}, {.user_value = 3});
    Agent fourth;
    in_query = [&](Agent self) {
        if (self != second) return;
        *traders.set_user_value(self, 2);
        fourth = *traders.spawn({{"purse", 7}}, {.user_value = 4});
    };
    *world.tick(0.5);
    Replay replay = expect_to_replay();
    for (const Agent agent : {first, second, third, fourth}) {
        EXPECT_NE(world.user_value(agent), 0U);
        EXPECT_EQ(replay.world().user_value(agent), world.user_value(agent));
    }
}

TEST_F(RecordedCollections, AnEditShowsTheListOrMapThatDiffers) {
    trade();
    *world.stop_recording();
    const Difference in_map = difference_with(edited("debts[a] += 1", "debts[a] += 2"));
    EXPECT_EQ(in_map.variable, "debts");
    EXPECT_EQ(in_map.agent, first);
    EXPECT_EQ(in_map.text,
              "in tick 1, trader#0 has debts = {trader#1: 4}, but had {trader#1: 3} in the recording");
    EXPECT_THAT(difference_with(edited("offers = nearby()", "offers = nearby(); clear(offers)")).text,
                HasSubstr("trader#1 has offers = [], but had [(1, 1)]"));
    EXPECT_THAT(difference_with(edited("list<int, 20>", "list<int, 10>")).text,
                HasSubstr("steps = [... 9 more, 10], but had [... 9 more, 10, 11, 12]"));
    EXPECT_EQ(difference_with(edited("list<int, 20>", "list<float, 30>")).text, "");
}

TEST_F(RecordedCollections, AListPastTheDetailedRowsIsNamedToo) {
    *world.stop_recording();
    *world.record(path, {.detailed_rows = 0});
    trade();
    *world.stop_recording();
    EXPECT_EQ(difference_with(edited("debts[a] += 1", "debts[a] += 2")).variable, "debts");
}

TEST_F(RecordedCollections, AWrongByteBehindRightChecksumsIsRefusedOrRuns) {
    trade();
    *world.stop_recording();
    Forgery forged = forgery();
    const auto tick =
        std::ranges::find(forged.heads, runtime::ParcelHead::Kind::Tick, &runtime::ParcelHead::kind);
    std::string& body = forged.bodies[tick - forged.heads.begin()];
    std::size_t refused = 0;
    for (char& byte : body) {
        const char honest = std::exchange(byte, static_cast<char>(byte ^ 0x41));
        refused += play_forged(forged).empty() ? 0 : 1;
        byte = honest;
    }
    EXPECT_GT(refused, body.size() / 2);
}

TEST_F(RecordedCollections, ItemsThatCannotBeAreRefused) {
    trade();
    *world.stop_recording();
    const Forgery honest = forgery();
    const auto tick =
        std::ranges::find(honest.heads, runtime::ParcelHead::Kind::Tick, &runtime::ParcelHead::kind);
    const Agent free_row{second.row, second.generation + 1};
    for (const Items& items : {Items{{free_row}, {1.0F}}, Items{{first}, {1.0F, 2.0F}}}) {
        Forgery forged = honest;
        std::string& body = forged.bodies[tick - honest.heads.begin()];
        runtime::Passage passage;
        ASSERT_TRUE(runtime::decode(body, passage));
        passage.acts.insert(passage.acts.begin(), runtime::act::WriteItems{0, "debts", {{0, {items}}}});
        body = runtime::encode(passage);
        EXPECT_THAT(play_forged(forged), HasSubstr("makes no sense"));
    }
}

TEST(AnExplanation, ShowsWhatAGuardReadsFromListsAndChangesNothing) {
    constexpr std::string_view yaml = R"yaml(
behavior: sifter
vars: {xs: {type: "list<int, 4>", default: [3, 4]}, seen: moment}
states:
  a: {transitions: [{when: "seen < now and size(xs) < count(n in range(500), n < xs[1]) - 2", to: b}]}
  b:
)yaml";
    Solo explained(yaml);
    Solo plain(yaml);
    *explained.world.explain(explained.agent);
    explained.tick();
    plain.tick();
    EXPECT_EQ(explained.world.hash(), plain.world.hash());
    std::map<std::string, Value> read;
    for (const Reading& reading : explained.world.explanation()[0].values) read[reading.code] = reading.value;
    EXPECT_LE(explained.world.explanation()[0].values.size(), 32U);
    EXPECT_EQ(read["size(xs)"], Value(2));
    EXPECT_EQ(read["seen"], Value(Moment{}));
}

}  // namespace
}  // namespace formic::testing
