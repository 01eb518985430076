"""A file past each limit of docs/limits.md, and files that would cost far more than their size if nothing stopped them."""

from case import Case, as_files, each, nested

MIB = 1 << 20
DEEP = 100_000
REFUSALS = []


def refused(name, message, make, file="b.yaml", command="run {} --ticks 1", slow=False, place=r"\w+\.\w+:\d+(:\d+)?"):
    REFUSALS.append(Case(name, as_files(make, file), f"^{place}: error: .*({message})", 2, command, slow))


def refused_whole(name, message, make, file, command="run {}", slow=False):
    refused(name, message, make, file, command, slow, place=file)


# Files and YAML.

for ending, command in {"yaml": "run {}", "csv": "run {}", "scxml": "run {}", "lua": "run {}", "fll": "graph {}",
                        "weights": "eval {0} {0}", "dot": "automaton minimize {}"}.items():
    refused_whole(f"a .{ending} file of 4 GiB", "larger than 32 MiB", lambda: 4096 * MIB, f"b.{ending}", command)
refused_whole("an .onnx file of 4 GiB", "64 MiB", lambda: 4096 * MIB, "b.onnx", "eval {0} {0}")
refused_whole("a recording of 4 GiB", "not a Formic recording", lambda: 4096 * MIB, "b.rec", "replay {}")
refused("a save of 4 GiB", "not a Formic save",
        lambda: {"s.yaml": "agents: [behavior: b.yaml]\nsteps: [load: b.snap]", "b.yaml": "vars: {x: 0}", "b.snap": 4096 * MIB})
refused_whole("a checkpoint of 4 GiB", "not a Formic checkpoint", lambda: {
    "s.yaml": "agents: [{name: a, behavior: b.yaml}]\ntune: {fitness: a.p}", "s.checkpoint": 4096 * MIB,
    "b.yaml": "params: {p: {default: 0, min: 0, max: 1}}"}, "s.checkpoint", "tune {} --resume")
refused("nested lists", "nest more than 256", lambda: "vars: " + nested("[", "", "]", DEEP))
refused("nested maps", "nest more than 256", lambda: nested('{"a": ', "1", "}", DEEP), "b.json")
refused("nested blocks", "nest more than 256", lambda: "- " * DEEP + "a")
refused("aliases that nest", "nest more than 256", lambda: "a0: &a0 [1]\n" + each("a^: &a^ [*a@]\n", 300))
refused("aliases that multiply", "more than 1000000 values", lambda: "a0: &a0 [1]\n" + each("a^: &a^ [*a@, *a@, *a@, *a@]\n", 50))
refused("merges that multiply", "more than 1000000 values",
        lambda: "a0: &a0 {x: 1}\n" + each("a^: &a^ {<<: *a@, y^: *a@, z^: *a@}\n", 50), slow=True)
refused("aliases of a long text", "more than 1000000 values", lambda: f"a: &a {'x' * MIB}\nb: [{'*a, ' * 10_000}]")
refused("values", "more than 1000000 values", lambda: "a: [" + "1," * 15_000_000 + "]", slow=True)
refused("values deep inside lists", "values|nest", lambda: "a: " + nested("[", "1," * 5_000_000, "]", 250), slow=True)
refused("errors on one long line", "unknown key", lambda: "{" + f"x: {'y' * 30 * MIB}, " + each("k@: 1, ", 200) + "}", slow=True)
refused("errors on one line of 10 MiB", "unknown key", lambda: "{" + each("k@: 1, ", 200) + f"x: {'y' * 10 * MIB}" + "}")
refused("lines", "unknown key", lambda: "\n" * 31 * MIB + "x: 1", slow=True)
refused("misspelt states", "no state", lambda: "states:\n" + each("  state_@: {on: {done: stale_@}}\n", 50_000), slow=True)
refused("misspelt long names", "no state", lambda: "states:\n" + each(f"  {'ab' * 120}@: {{on: {{done: {'ab' * 120}x@}}}}\n", 2_000))
refused("misspelt variables", "unknown name",
        lambda: "vars:\n" + each("  variable_@: 0\n", 9_000) + "update:\n" + each("  - variable_0 = varyable_@\n", 9_000))

# Behaviours and their code.


def code(text):
    return f"vars: {{x: 0, b: false}}\nupdate: |\n  {text}\n"


refused("states", "at most 60000 states", lambda: "states:\n" + each("  s@:\n", 60_001))
refused("keys of a map", "100000 keys", lambda: "states:\n" + each("  s@:\n", 490_000), slow=True)
refused("a great many states", "at most 60000 states", lambda: "states:\n" + each(f"  s@: {{states: {{{each('t@: , ', 1000)}}}}}\n", 490), slow=True)
refused("nested states", "more than 64 levels", lambda: nested("{states: {a: ", "{}", "}}", 65))
refused("variables", "10000", lambda: "vars:\n" + each("  v@: 0\n", 10_001))
refused("a great many variables", "10000", lambda: "vars:\n" + each("  v@: 0\n", 100_000), slow=True)
refused("events", "at most 60000 events", lambda: "events:\n" + each("  e@:\n", 60_001))
refused("a great many events", "at most 60000 events", lambda: "events:\n" + each("  e@:\n", 100_000), slow=True)
refused("fields", "more than 16 fields", lambda: "events:\n  e:\n" + each("    f@: 0\n", 17))
refused("a great many fields", "more than 16 fields", lambda: "events:\n  e:\n" + each("    f@: 0\n", 100_000), slow=True)
refused("arguments of a host function", "16", lambda: f"host: {{f: {{action: [{'float, ' * 17}]}}}}")
refused("the stack", "1000000", lambda: "stack_limit: 1000001")
refused("parentheses", "64", lambda: code("x = " + nested("(", "1", ")", DEEP)))
refused("prefix operators", "64", lambda: code("b = " + "not " * DEEP + "b"))
refused("calls", "64", lambda: code("x = " + nested("abs(", "1", ")", DEEP)))
refused("braces", "64", lambda: code(nested("if b { ", "x = 1", " }", DEEP)))
refused("a chain of operations", "256", lambda: code("x = x" + " + x" * DEEP))
refused("a chain of fields", "256", lambda: code("x = self" + ".x" * DEEP))
refused("a chain of else if", "256", lambda: code("if b { x = 1 } else " * 10_000 + "{ x = 2 }"))
refused("values of a log", "64", lambda: code("log " + "x, " * 64 + "x"))
refused("a piece of code", "longer than 1 MiB", lambda: code("x+=1;" * (MIB // 5 + 1)))
refused("30 MiB of one expression", "8 MiB", lambda: code("x = x" + "+x" * 15 * MIB), slow=True)
refused("30 MiB of arguments", "8 MiB", lambda: code("x = min(x" + ",x" * 15 * MIB + ")"), slow=True)
refused("30 MiB of statements", "8 MiB", lambda: code("x+=1;" * 6 * MIB), slow=True)
refused("code that aliases repeat", "8 MiB", lambda: f"vars: {{x: 0}}\nupdate: [&a {'x+=1;' * 1000}, {'*a, ' * 15_000}]", slow=True)
refused("wildcards times events", "4000000 events", lambda: "events:\n" + each("  e@:\n", 50_000) + "states:\n" + each("  s@: {on: {'*': s0}}\n", 50_000), slow=True)

# Files that use each other, and trees.


def chain(count, link, last):
    return {**{f"f{i}.yaml": link.replace("NEXT", f"f{i + 1}") for i in range(count)}, f"f{count}.yaml": last}


refused("a chain of uses", "32", lambda: chain(40, "states: {a: {use: NEXT}}", "states: {a: }"))
refused("uses that multiply", "250000", lambda: chain(30, "states: {a: {use: NEXT}, b: {use: NEXT}}", "states: {a: }"))
refused("uses of long code", "64 MiB", lambda: chain(10, "states: {a: {use: NEXT}, b: {use: NEXT}}", code("x = 1 #" + "y" * MIB)))
refused("arguments that multiply", "2000000 bytes", lambda: chain(
    25, "params: {p: 1}\nstates: {a: {use: NEXT, with: {p: p + p + p}}}", "params: {p: 1}\nvars: {x: 0}\nupdate: x = p"), slow=True)
refused("functions that multiply", "counting each call",
        lambda: "vars: {x: 0}\nupdate: x = f40()\nfunctions:\n  f0: {value: x}\n" + each("  f^: {value: f@() + f@()}\n", 40), slow=True)
refused("functions inside each other", "nests more than 128",
        lambda: "vars: {x: 0}\nupdate: x = f9000()\nfunctions:\n  f0: {value: x}\n" + each("  f^: {value: x > 0 and f@() > 0}\n", 9000))
refused("loops that multiply", "more than 10000000 rounds",
        lambda: "vars: {x: 0}\nupdate: " + nested("for i in range(10) { ", "x += 1", " }", 60))
refused("a capacity", "4096|4,096", lambda: "vars:\n  xs: list<int, 4000000000>")
refused("lists", "take more than 1048576 bytes", lambda: "vars:\n" + each("  xs@: map<agent, vec3, 4096>\n", 9000))
refused("local lists", "take more than 1048576 bytes",
        lambda: "vars:\n  xs: list<vec3, 4096>\nupdate: |\n" + each("  let ys@ = xs\n", 20_000))
refused("nested nodes", "100", lambda: "tree: " + nested("{invert: ", "fail", "}", 101))
refused("a chain of subtrees", "100", lambda: "tree: {subtree: t0}\ntrees:\n" + each("  t@: {invert: {subtree: t^}}\n", 5_000) + "  t5000: fail")
refused("subtrees that multiply", "100000",
        lambda: "tree: {subtree: t0}\ntrees:\n" + each("  t@: {sequence: [subtree: t^, subtree: t^]}\n", 30) + "  t30: fail")
refused("subtrees of long code", "64 MiB", lambda: "tree: {subtree: t0}\ntrees:\n" + each(
    "  t@: {sequence: [subtree: t^, subtree: t^]}\n", 10) + f"  t10: {{check: {'y' * MIB}}}")
refused("children of parallel", "32", lambda: f"tree: {{parallel: [{'fail, ' * 33}]}}")

# Tables, SCXML and Lua.


def chart(body):
    return f'<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">{body}</scxml>'


def guarded(condition):
    return chart(f'<datamodel><data id="x" expr="1"/></datamodel><state id="a"><transition cond="{condition}" target="a"/></state>')


refused("rows of a table", "250000", lambda: "state,event,next\n" + "a,e,a\n" * 5_000_000, "b.csv", slow=True)
refused("different rows of a table", "250000|60000", lambda: "state,event,next\n" + each("s@,e@,s^\n", 249_000), "b.csv", slow=True)
refused("columns of a table", "16384", lambda: "state,event,next\na,e,a" + "," * MIB, "b.csv")
refused("rows above a header", "column|header", lambda: "title\n" * 101 + "state,event,next\na,e,a\n", "b.csv")
refused("nested elements", "128", lambda: chart(nested("<state>", "", "</state>", DEEP)), "b.scxml")
refused("30 MiB of elements", "1000000 elements", lambda: chart("<state/>" * 3_900_000), "b.scxml", slow=True)
refused("entities that multiply", "DOCTYPE", lambda: '<!DOCTYPE scxml [<!ENTITY e0 "x">' + each(
    '<!ENTITY e^ "&e@;&e@;&e@;&e@;">', 40) + "]>" + guarded("&e40;"), "b.scxml")
refused("operations in ECMAScript", "500|too long", lambda: guarded("x" + " + x" * DEEP), "b.scxml")
refused("parentheses in ECMAScript", "500|too long|deep", lambda: guarded(nested("(", "x", ")", DEEP)), "b.scxml")
refused("finals of a parallel", "200", lambda: chart(
    '<parallel id="p"><transition event="done.state.p" target="p"/>' + each('<state id="s@"><final id="f@"/></state>', 201) + "</parallel>"), "b.scxml")
refused("strings of a send", "more than 128 ways", lambda: chart(
    '<datamodel><data id="e"/><data id="d"/></datamodel><state id="a"><onentry>' +
    each("""<assign location="e" expr="'e@'"/><assign location="d" expr="'^s'"/>""", 12) +
    '<send eventexpr="e" targetexpr="d"/></onentry></state>'), "b.scxml")
refused("an endless loop in Lua", "10000000|instructions", lambda: "while true do end", "b.lua")
refused("memory in Lua", "memory", lambda: "local s = 'x' while true do s = s .. s end", "b.lua", place=r"b\.lua[:\d]*")
refused("endless recursion in Lua", "stack overflow|memory", lambda: "local function f() return 1 + f() end f()", "b.lua")
refused("nested Lua", "nests more deeply than Lua allows", lambda: "return " + nested("{", "", "}", DEEP), "b.lua", place=r"b\.lua[:\d]*")
refused("a Lua table inside itself", "256|itself", lambda: "local t = {} t.states = {a = t} return t", "b.lua")
refused("Lua tables that multiply", "values", lambda: "local t = {} for i = 1, 60 do t = {t, t} end return {vars = t}", "b.lua", slow=True)
refused("Lua texts that multiply", "32 MiB", lambda: "local s, t = ('x'):rep(1e6), {} for i = 1, 1e4 do t[i] = s end return {update = t}", "b.lua")
refused("states with Lua functions", "states", lambda: "local s = {} for i = 1, 30000 do s[i] = {name = 's' .. i} end\n"
        "return {update = function() end, states = s}", "b.lua", slow=True)

# Fuzzy systems and networks.


def system(rule="if a is t then o is t", term="Triangle 0 1 2", points=100, more=""):
    return (f"InputVariable: a\nrange: 0 2\nterm: t {term}\nOutputVariable: o\nrange: 0 2\naggregation: Maximum\n"
            f"defuzzifier: Centroid {points}\nterm: t Triangle 0 1 2\n{more}"
            f"RuleBlock:\nconjunction: Minimum\nimplication: Minimum\nrule: {rule}\n")


def network(layers, inputs=1):
    return f"networks: {{n: {{inputs: {inputs}, layers: [{layers}]}}}}"


def refused_system(name, message, make, slow=False):
    refused(name, message, make, "b.fll", "eval {0} {0}", slow)


refused_system("points of a defuzzifier", "100000", lambda: system(points=100_001))
refused_system("terms times points", "10000000|too", lambda: system(points=100_000, more=each("term: u@ Triangle 0 1 2\n", 101)))
refused_system("brackets in a rule", "100", lambda: system("if " + nested("(", "a is t", ")", DEEP) + " then o is t"))
refused_system("brackets in a formula", "100", lambda: system(term="Function " + nested("(", "x", ")", DEEP)))
refused_system("steps of a fuzzy system", "too large|500000", lambda: system(term="Discrete " + each("@ 1 ", 501_000)), slow=True)
refused_system("the file of a fuzzy system", "8 MiB", lambda: system() + "rule: if a is t then o is t\n" * 300_000)
refused("values in a layer", "16384", lambda: network("dense: 16385"))
refused("layers", "4096 steps", lambda: network("tanh, " * 4096))
refused("values in all layers", "262144", lambda: network("tanh, " * 16, inputs=16_384))
refused("weights", "1500000 numbers", lambda: network("dense: 16384", inputs=16_384))
refused("weights in a file", "1500000 numbers",
        lambda: "formic-weights 1\nstep 0 input 16384\nstep 1 dense 16384 from 0\n", "b.weights", "eval {0} {0}")
refused("outputs of a network", "at most 255", lambda: f"networks: {{n: {{inputs: 1, layers: [dense: 256], outputs: {{{each('o@: float, ', 256)}}}}}}}")
refused("many large networks", "64 networks", lambda: "networks:\n" + each("  n@: {inputs: 1000, layers: [dense: 1400, sum]}\n", 5_000), slow=True)
refused("large networks in many files", "64 networks", lambda: {"b.yaml": "states:\n" + each("  s@: {use: f@}\n", 20), **{
    f"f{i}.yaml": "networks:\n" + each(f"  n{i}_@: {{inputs: 1000, layers: [dense: 1400, sum]}}\n", 16) for i in range(20)}}, slow=True)
refused("many large fuzzy systems", "256 fuzzy systems", lambda: {"b.yaml": "fuzzy:\n" + each("  f@: f.fll\n", 5_000), "f.fll": system(
    points=100_000, more=each("term: u@ Triangle 0 1 2\n", 90)) + each("rule: if a is t then o is u@\n", 90)}, slow=True)

# Scenarios, tuning and automata.


def scenario(text):
    return {"s.yaml": text, "b.yaml": "params: {p: {default: 0, min: 0, max: 1}}"}


def refused_tuning(name, message, settings):
    refused(name, message, lambda: scenario(f"agents: [{{name: a, behavior: b.yaml, count: 2}}]\ntune: {{{settings}}}"), command="tune {}")


def refused_automaton(name, message, make, file, slow=False):
    refused(name, message, make, file, "automaton minimize {}", slow)


refused("agents", "20000000", lambda: scenario("agents: [{behavior: b.yaml, count: 20000001}]"))
refused("agents of several entries", "20000000", lambda: scenario(f"agents: [{'{behavior: b.yaml, count: 15000000}, ' * 2}]"))
refused("agents that memory cannot hold", "memory", lambda: {
    "s.yaml": "agents: [{behavior: b.yaml, count: 20000000}]", "b.yaml": "vars:\n" + each("  v@: 0\n", 100)})
refused("behaviours of a scenario", "1023 populations", lambda: {
    "s.yaml": "agents:\n" + each("  - behavior: b@.yaml\n", 1024), **{f"b{i}.yaml": "vars: {x: 0}" for i in range(1024)}})
refused("ticks", "1000000000", lambda: scenario("agents: [behavior: b.yaml]\nsteps: [tick: 1000000001]"))
refused("waiting", "1000000000", lambda: scenario("agents: [behavior: b.yaml]\nsteps: [wait: 1e30s]"))
for flag, most in {"agents": 20_000_000, "ticks": 1_000_000_000, "threads": 256}.items():
    REFUSALS.append(Case(f"--{flag}", lambda: {"b.yaml": "vars: {x: 0}"}, f"--{flag}.*{most}", 2, f"run {{}} --{flag} {most + 1}", False))
for setting, most in {"generations": 100_000, "population": 10_000, "seeds": 1_000, "unseen_seeds": 100_000}.items():
    refused_tuning(f"{setting} of a search", str(most), f"fitness: 'avg(a, p)', {setting}: {most + 1}")
refused_tuning("questions of a fitness", "64", f"fitness: '{'avg(a, p) + ' * 65}0'")
refused_automaton("input bits", "1024", lambda: ".i 1025\n.o 1\n", "b.kiss2")
refused_automaton("arcs of KISS2", "4000000", lambda: ".i 1\n.o 1\n" + each("0 s@ s@ 0\n", 3_000) + "1 * s0 0\n" * 3_000, "b.kiss2")
refused_automaton("arcs of DOT", "250000", lambda: f"digraph {{ {{{each('a@ ', 3_000)}}} -> {{{each('b@ ', 3_000)}}} [label=a] }}", "b.dot", slow=True)
REFUSALS.append(Case("DOT that could not be read back", lambda: {"b.csv": "state,input,next,output\n" + each("s@,a,s^,o\n", 130_000)},
                     "at most 250000 nodes", 2, "automaton transfer {} -o b.dot", False))
refused_automaton("nested DOT", "too deeply nested", lambda: "digraph " + nested("{", "a", "}", DEEP), "b.dot")
refused_automaton("a label of DOT", "256 KiB", lambda: f'digraph {{ a -> a [label="{"x" * MIB}"] }}', "b.dot")
refused_automaton("30 MiB of DOT", "250000", lambda: "digraph {\n" + each("a@->a^\n", 1_700_000) + "}", "b.dot", slow=True)
refused("30 MiB of one row of numbers", "more than 16384 cells", lambda: {"r.csv": "1," * 15 * MIB, "b.fll": system()}, command="eval b.fll {}", slow=True)
