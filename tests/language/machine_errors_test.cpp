// Mistakes in events, targets and kinds of states.
#include "language/marked_errors.hpp"

namespace formic::testing {
namespace {

void expect_with_events(const std::vector<Case>& cases) {
    for (const auto& [text, message] : cases) {
        expect_errors(
            "behavior: test\nvars: {x: 0, prey: agent<wolf>}\n"
            "events: {hit: {damage: float}, heal: {damage: int}, noise: }\n" +
                text + "\n",
            message);
    }
}

TEST(Errors, EventsAndFieldsMustBeDeclared) {
    expect_with_events({
        {"transitions: [{on: @hitt, do: x = 1}]", "unknown event 'hitt'; did you mean 'hit'?"},
        {"states: {a: {on: {@quake: a}}}", "unknown event 'quake'; declare it under 'events'"},
        {"enter: raise @nois", "did you mean 'noise'?"},
        {"enter: emit hit(@damge = 1)", "'hit' has no field 'damge'; did you mean 'damage'?"},
        {"enter: send hit(damage = 1, @damage = 2)", "'damage' is given twice"},
        {"enter: send hit(damage = @true)", "'damage' needs a float"},
        {"enter: send @hit to prey", "'wolf' has no event 'hit'"},
        {"enter: send howl(pitch = @0.5) to all wolf", "'pitch' needs an int"},
        {"enter: send hit to all @sheep", "the behaviour 'sheep' was not found"},
        {"enter: send hit to @x", "'to' needs an agent"},
        {"enter: send hit as @strike", "only a message that is sent with 'after'"},
        {"enter: send hit after 1s as strike; cancel @strke", "the label 'strke'"},
        {"enter: spawn wolf(@hungry = 1)", "'wolf' has no param, input or var 'hungry'"},
    });
}

TEST(Errors, AnEventIsReadOnlyWhereThereCanBeOne) {
    expect_with_events({
        {"update: x = @event.damage", "there is no event here"},
        {"transitions: [{when: @event.damage > 1, do: x = 1}]", "there is no event here"},
        {"transitions: [{on: noise, do: x = event.@damage}]",
         "no event that can come here has a field 'damage'"},
        {"transitions: [{on: [hit, heal], do: x = event.@damage}]",
         "a float in one event that can come here, and an int"},
        {"transitions: [{on: hit, do: @event.damage = 1}]", "an event can only be read"},
        {"transitions: [{on: hit, do: x = @event}]", "'event' is no value"},
    });
}

TEST(Errors, ATransitionHasOneTriggerAndOneKindOfTarget) {
    expect_with_events({
        {"states: {a: {transitions: [@{on: hit, after: 1s, to: a}]}}",
         "only one of 'on', 'after', 'every' and 'immediate'"},
        {"states: {a: {transitions: [@{on: hit, to: a, pop: true}]}}", "only one of 'to', 'push', 'pop'"},
        {"states: {a: {transitions: [@{on: hit, to: a, inertia: 1}]}}", "'inertia' goes with 'best'"},
        {"states: {a: {transitions: [@{on: hit, to: a, recursive: true}]}}", "'recursive' goes with 'push'"},
        {"states: {a: {transitions: [@{on: hit, to: a, once: true, cooldown: 1}]}}",
         "no use for a 'cooldown'"},
        {"states: {a: {transitions: [{on: hit, random: {a: @true}}]}}", "a weight needs a float"},
        {"states: {a: {transitions: [{on: hit, best: {@c: 1}}]}}", "there is no state 'c'"},
        {"states: {a: {transitions: [{on: hit, to: [a, @b]}]}, b: }", "cannot be active together"},
    });
}

TEST(Errors, WhatCouldBeTakenForAMembersOwnIsRefused) {
    const std::string squad = "members: test\nvars: {x: 0, position: vec2}\nstates: {a: }\nupdate: x = ";
    expect_in_file({
        {squad + "sum(members, @slot)", "'slot' would be the leader's here"},
        {squad + "count(members, @leader == self)", "'leader' would be the leader's here"},
        {squad + "count(members, @in(a))", "'in' would be the leader's here"},
        {squad + "sum(members, @count_near(test, 1))", "'count_near' would be the leader's here"},
    });
}

TEST(Errors, KindsOfStatesFitTheirPlaces) {
    expect_with_events({
        {"states: {@a: {final: true, states: {b: }}}", "only a leaf can be final"},
        {"parallel: true\nstates: {@a: {final: true}, b: }", "a region cannot be final"},
        {"states: {@a: {interruptible: false}}", "needs a way out of its own"},
        {"states: {@a: {interruptible: false, states: {b: }}}", "needs a way out of its own"},
        {"states: {@a: {history: deep}}", "'history' needs states inside"},
        {"states: {a: , @h: {restores: deep, enter: x = 1}}", "takes only 'initial'"},
        {"states: {a: , @h: {restores: deep, defer: hit}}", "takes only 'initial'"},
        {"states: {a: , h: {restores: deep, initial: @h}}", "cannot fall back on a history"},
        {"parallel: true\nstates: {a: {transitions: [{on: hit, push: @b}]}, b: }",
         "a parallel region cannot be pushed"},
        {"parallel: true\nstates: {a: {transitions: [@{on: hit, back: true}]}, b: }",
         "'back' needs a state whose siblings"},
        {"states: {a: {transitions: [{on: hit, push: @c}]}, b: {states: {c: }}}", "only while 'b' is active"},
    });
}

}  // namespace
}  // namespace formic::testing
