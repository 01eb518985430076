// Writing a behaviour as YAML.
#include <array>
#include <random>
#include <string>

#include <gmock/gmock.h>

#include "formats/keeper.hpp"
#include "formats/yaml/yaml_writer.hpp"
#include "loader/library.hpp"

namespace formic::testing {
namespace {

model::Behavior read(const std::string& text, std::string_view file = "test.yaml") {
    const formats::Draft draft = loader::read_draft(SourceText{file, text});
    EXPECT_FALSE(draft.diagnostics.failed()) << text << draft.diagnostics.to_error().message();
    return draft.model.value_or(model::Behavior{});
}

TEST(Writer, TheSampleRunsTheSameAfterwards) {
    const std::string text = formats::write_yaml(read(read_sample("format_1.yaml")));
    const std::string errand = read_sample("errand.yaml");
    EXPECT_EQ(
        story_of_keepers(*load_text({"copy.yaml", text}, std::array{SourceText{"errand.yaml", errand}})),
        story_of_keepers(*load(sample("format_1.yaml"))));
}

TEST(Writer, KeepsWhatATaskReturns) {
    const std::string text = formats::write_yaml(
        read("vars: {found: int}\nhost: {search: {task: [], returns: int}}\ntree: {task: found = search()}"));
    EXPECT_THAT(text, ::testing::HasSubstr("search: {task: [], returns: int}"));
    EXPECT_THAT(text, ::testing::HasSubstr("task: found = search()"));
}

TEST(Writer, LeavesItsOwnLayoutAsItIs) {
    const std::string text = R"(behavior: 守卫
members: wolf
leader: chief
position: post
params:
  sight: {default: 20, min: 0.1, max: .inf}
vars:
  tiny: 7.038530691851209e-26
  count: {type: int, default: -3}
  zero: int
  armed: false
  post: [0.1, -2]
  foe: agent<wolf>
  mood: "calm"
  kind: {type: symbol, default: "vec2"}
  slip: {type: symbol, default: "flaot"}
  rank: {type: symbol, default: "2s"}
host:
  can_see: {query: [agent], returns: bool}
  nod: {action: []}
  walk: {task: [vec2]}
events:
  '*':
  hit: {renamed_from: ["blow"], damage: float, hard: true}
stack_limit: 4
exact_mail: true
trees:
  idle: fail
  dash:
    params:
      pace: 4
    tree:
      subtree: run
      from: moves
      with:
        speed: pace
enter: |
  let a = 1
  log a
on:
  hit:
  - when: "'calm' == mood"
    do:
    - "log 'a: b'"
    - nod()
    push: b
    once: true
    cooldown: 1s
    force: true
    recursive: true
  - pop: true
  '*': a
transitions:
- on: hit
  back: true
- on: [hit, done]
  to: [x, y]
  internal: true
- every: 1s
  random:
  - a: 1
  - a: min(1, 2)
- after: 1s
  best:
    a: 1
  inertia: 2
- immediate: true
- after: 1s
  do: []
initial:
  to: b
  do: nod()
states:
  a:
  b:
    use: other
    with:
      n: 1
    parallel: true
    history: deep
    restores: shallow
    final: failure
    interruptible: false
    recursive: true
    update: nod()
    exit: nod()
    suspend: nod()
    resume: nod()
    tree:
      best:
      - succeed:
        score: 1
      - random:
        - task: walk(post)
          weight: 2
        - fail:
            machine: x
        score: 2
      - parallel:
        - cooldown:
            do:
            - nod()
            - nod()
          for: 1s
        - repeat: succeed
        needs: any
        score: 3
      inertia: 1
    initial: [x, y]
)";
    EXPECT_EQ(formats::write_yaml(read(text)), text);
}

TEST(Writer, AMovedFileFindsTheSameSubtrees) {
    model::Behavior behavior =
        read("tree: {invert: {subtree: a, from: x}}\ntrees: {b: {subtree: a, from: y}}");
    formats::rebase_uses(behavior, sample("old.yaml"), sample("../new.yaml"));
    EXPECT_THAT(formats::write_yaml(behavior), ::testing::AllOf(::testing::HasSubstr("from: samples/x"),
                                                                ::testing::HasSubstr("from: samples/y")));
}

TEST(Writer, AnyTextStaysThatText) {
    constexpr std::array pieces{"a",    "1",    " ",   "\n", "\r",     "\t",     ":",      "#",
                                ",",    "(",    ")",   "'",  "\"",     "\\",     "-",      "!",
                                "&",    "*",    "|",   ">",  "{",      "]",      "~",      "<<",
                                "null", "?",    "%",   "@",  "---",    "é",      "狼",     "😀",
                                "\x01", "true", "int", "2s", "\u0085", "\u2028", "\uFEFF", "\u00A0"};
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat.
    for (int trial = 0; trial < 4000 && !HasFailure(); ++trial) {
        Text text;
        for (auto count = 1 + random() % 5; count > 0; --count)
            text.value += pieces[random() % pieces.size()];
        SCOPED_TRACE(::testing::PrintToString(text.value));
        const model::Variable variable{
            .name = text, .type = {Type::Symbol}, .initial = Symbol(text.value), .symbol = text.value};
        model::Behavior behavior{.name = text, .variables = {variable}, .events = {{text, {variable}}}};
        behavior.root.children = {
            {.name = text, .enter = {text}, .exit = {text, text}, .initial = {text, text}}};
        behavior.root.transitions = {{.on = {text}, .to = {text}}, {.when = text, .random = {{text, text}}}};

        const model::Behavior copy = read(formats::write_yaml(behavior));
        if (HasFailure()) break;
        const model::State& state = copy.root.children.at(0);
        const model::Transition& row = copy.root.transitions.at(0);
        const model::Transition& choice = copy.root.transitions.at(1);
        const model::Variable& field = copy.events.at(0).fields.at(0);
        EXPECT_THAT(
            (std::array{copy.name.value, copy.variables.at(0).name.value, copy.variables.at(0).symbol,
                        copy.events.at(0).name.value, field.name.value, field.symbol, state.name.value,
                        state.enter.at(0).value, state.exit.at(1).value, state.initial.at(0).value,
                        row.on.at(0).value, row.to.at(0).value, choice.when.value_or(Text{}).value,
                        choice.random.at(0).target.value, choice.random.at(0).value.value}),
            ::testing::Each(text.value));
    }
}

}  // namespace
}  // namespace formic::testing
