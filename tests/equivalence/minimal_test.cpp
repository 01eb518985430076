// Minimal machines written back as behaviours.
#include <filesystem>

#include "equivalence/workshop.hpp"

namespace formic::testing {
namespace {

class Minimal : public Workshop {
protected:
    equivalence::Rewritten rewrite(const std::string& text) const {
        overwrite(old_path, text);
        equivalence::Rewritten rewritten = *equivalence::rewrite_minimal(old_path, new_path);
        overwrite(new_path, rewritten.yaml);
        return rewritten;
    }

    std::string refusal(const std::string& text) const {
        overwrite(old_path, text);
        return equivalence::rewrite_minimal(old_path, new_path).error().message();
    }
};

TEST_F(Minimal, LikeStatesMergeAndHooksComeBack) {
    const equivalence::Rewritten rewritten = rewrite(declarations + R"(
states:
  idle:
    on: {a: left, b: right}
  left:
    enter: m = 4
    update: n += m * dt
    transitions: [{when: x > 5 and armed, to: idle}]
  right:
    enter: m = 4.0
    update: n = n + dt * m
    transitions: [{when: armed and 5 < x, to: idle}]
  lost:
)");
    EXPECT_EQ(rewritten.states, 2U);
    EXPECT_THAT(rewritten.yaml, ::testing::EndsWith(R"(states:
  idle:
    on:
      a: left
      b: left
  left:
    enter: m = 4
    update: n += m * dt
    transitions:
    - when: x > 5 and armed
      to: idle
)"));
    expect_to_run_alike(10);
}

TEST_F(Minimal, AFinalStateStaysApartFromADeadEnd) {
    EXPECT_EQ(rewrite(declarations +
                      "states: {s: {on: {a: t, b: u, c: v}}, t: , u: {final: true}, v: {final: failure}}")
                  .states,
              3U);
    expect_to_run_alike(10);
}

TEST_F(Minimal, AStartThatDependsOnInputsGetsAState) {
    EXPECT_THAT(rewrite(declarations + R"(
enter: "if x > 4 { raise a }"
states: {s: {on: {a: t}}, t: {update: n += 1}}
)")
                    .yaml,
                HasSubstr("  start:\n"));
    expect_to_run_alike(10);
}

TEST_F(Minimal, WiderPatternsDoNotTakeNarrowerEvents) {
    rewrite(R"(
inputs: {armed: false}
events: {hit: , hit.fire: , hit.ice: , '*': }
transitions:
  - {on: hit.fire, when: armed}
  - {on: hit, do: log event.name}
  - {on: '*', do: log 0}
)");
    expect_to_run_alike(10, {"hit", "hit.fire", "hit.ice", "hit.acid", "unheard.of"});
}

TEST_F(Minimal, EveryKindOfStatementSurvives) {
    overwrite(folder / "cub.yaml", "vars: {size: 1}\nevents: {purr: }");
    const equivalence::Rewritten rewritten = rewrite(R"(
vars: {n: 0, whole: int, place: vec2, pet: agent<cub>}
events: {a: , b: , c: {size: 0}, 'go home': }
on:
  a:
    do: |
      whole = 7 / 2; place.x -= 1 - n; n = -(n - 2.0) % 3
      if n > 0 { emit 'go home' } else if n < -1 { log "it's", 500ms } else { log((n + 1) * 2) }
      send c(size = n) after 0.2s as later; send purr to all cub; send purr to pet
  b:
    do: [cancel later, spawn cub(size = pet.size), despawn pet, leave]
  c: {do: n += event.size}
)");
    EXPECT_THAT(rewritten.yaml, HasSubstr("send c(size = n) after 0.2 as later"));
    EXPECT_EQ(formic("test",
                     "agents: [{name: p, behavior: new.yaml}]\nsteps:\n"
                     "- send: {to: p, event: a}\n- send: {to: p, event: b}\n- tick: 1\n"
                     "- expect: {p: {whole: 3, place: [-1, 0], n: 2, emitted: go home}, cub: {alive: 1}}"),
              0)
        << printed();
}

TEST_F(Minimal, FilesAreFoundFromTheNewPlace) {
    overwrite(folder / "pace.fll", contents_of(FORMIC_SOURCE_DIR "/bench/pace_sugeno.fll"));
    std::filesystem::create_directory(folder / "out");
    new_path = folder / "out/new.yaml";
    rewrite(declarations + "fuzzy: {pace: pace.fll}\non: {a: {do: \"n = pace(x, y)\"}}");
    expect_to_run_alike(3);
}

TEST_F(Minimal, ItSaysThatDespawningIsLeftOut) {
    EXPECT_THAT(rewrite(declarations + "states: {s: {exit: log 1, on: {a: s}}}").notes,
                ElementsAre(HasSubstr("despawned")));
}

TEST_F(Minimal, ItSaysWhyStatesWithNoActionsBecomeOne) {
    EXPECT_THAT(rewrite(declarations + "states: {s: {on: {a: t}}, t: }").notes,
                ElementsAre(HasSubstr("never runs an action")));
}

TEST_F(Minimal, WhatCannotBeWrittenIsRefusedAtItsPlace) {
    EXPECT_THAT(refusal(declarations + "states: {s: {on: {a: {pop: true}}}}"),
                ::testing::AllOf(HasSubstr("old.yaml:5:"), HasSubstr("can fault")));
    EXPECT_THAT(refusal(declarations + "on: {a: {do: raise b}, b: {do: log event.name}}"),
                HasSubstr("old.yaml:5:32: error: this behaviour is not written back"));
}

}  // namespace
}  // namespace formic::testing
