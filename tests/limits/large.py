"""Behaviours of 10,000 states, in several shapes, which must load and run."""

from case import Case, as_files, each

N = 10_000
LARGE = []
DATA = "inputs: {dist: 5}\nvars: {x: 0, n: int}\nevents: {hit: {damage: float}, noise: }\n"


def runs(name, make, file="b.yaml", slow=True):
    LARGE.append(Case(f"10,000 states: {name}", as_files(make, file), "hash", 0, "run {} --ticks 1 --json", slow))


def flat(body, before=DATA):
    return before + "states:\n" + each(f"  s@: {body}\n", N - 1) + f"  s{N - 1}:\n"


def hierarchy(width, depth, leaf, path="s", more=""):
    if depth == 0:
        return leaf
    children = ", ".join(f"{path}{i}: {hierarchy(width, depth - 1, leaf, f'{path}{i}', more)}" for i in range(width))
    return f"{{{more}states: {{{children}}}}}"


def towers():
    tower = each("{transitions: [{when: dist < @, to: t0}], states: {a: ", 50) + "{}" + "}}" * 50
    return DATA + "states:\n" + "".join(f"  t{i}: {tower}\n" for i in range(N // 50))


runs("flat", lambda: flat("{transitions: [{when: dist < @, to: s^}]}"))
runs("with code and timers", lambda: flat("{enter: n = @, update: x += @ * dt, exit: x = 0, transitions: [{after: @s, to: s^}]}"))
runs("with transitions everywhere", lambda: flat(
    "{on: {noise: s0}, transitions: [{when: dist < @, to: s^}, {on: hit, when: event.damage > @, do: n += 1, to: s7}, "
    "{after: 2s, random: {s^: 1, s0: 2}}]}"), slow=False)
runs("with an event each", lambda: flat("{enter: send e@, on: {e@: s^}}", "events:\n" + each("  e@: {power: float}\n", N)))
runs("reading a field of 10,000 events", lambda: flat(
    "{enter: x = event.power, on: {e@: s^}}", "vars: {x: 0}\nevents:\n" + each("  e@: {power: float}\n", N)))
runs("with wildcards", lambda: flat("{on: {'*': s^}}", "events:\n" + each("  e@:\n", 100)))
runs("with a variable each", lambda: flat("{update: v@ += dt}", "vars:\n" + each("  v@: 0\n", N)))
runs("reached from the root", lambda: flat("{}", DATA + "transitions:\n" + each("  - {when: n == @, to: s@}\n", N)))
runs("reached by the root's events", lambda: flat("{}", "events:\n" + each("  e@:\n", N) + "on:\n" + each("  e@: s@\n", N)))
runs("with one random choice among all", lambda: flat("{}", DATA + "transitions:\n  - every: 1s\n    random:\n" + each("      s@: 1\n", N)))
runs("with stacks and cooldowns", lambda: flat("{transitions: [{on: hit, push: s^, cooldown: 1s}, {on: noise, pop: true}, {after: 1s, back: true}]}"))
runs("with trees", lambda: flat("{tree: {sequence: [check: dist < @, wait: 1s, do: n += 1]}, on: {done: s^}}"))
runs("parallel", lambda: DATA + "parallel: true\nstates:\n" + each("  r@: {states: {a: {on: {noise: b}}, b: {transitions: [{after: 1s, to: a}]}}}\n", N // 3))
runs("nested", lambda: DATA + "states:\n  top: " + hierarchy(10, 4, "{on: {noise: s1234}, transitions: [{when: dist < 1, to: s98}]}"))
runs("nested with history", lambda: DATA + "states:\n  top: " + hierarchy(10, 4, "{on: {noise: s12}}", more="history: deep, "))
runs("50 deep", towers)
runs("from a used file", lambda: {
    "b.yaml": "states:\n" + each("  u@: {use: part, with: {p: @}}\n", N // 10),
    "part.yaml": DATA + "params: {p: 1}\nstates:\n" + each("  s@: {transitions: [{when: dist < p, to: s^}]}\n", 8) + "  s8:"})
runs("in a table", lambda: "state,event,next\n" + each("s@,e@,s^\ns@,reset,s0\n", N), "b.csv")
runs("in SCXML", lambda: '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">' + each(
    '<state id="s@"><transition event="e@" target="s^"/></state>', N) + f'<final id="s{N}"/></scxml>', "b.scxml")
runs("in Lua", lambda: f"local s = {{}} for i = 1, {N} do s[i] = {{name = 's' .. i, update = function(self) self.x = i end, "
     f"on = {{noise = 's' .. i % {N} + 1}}}} end\nreturn {{vars = {{x = 0}}, events = {{noise = {{}}}}, states = s}}", "b.lua")
