// Calls into each optional library, so that all that they link must be found.
#include <formic/automata.hpp>
#include <formic/formic.hpp>
#include <formic/inspector.hpp>
#include <formic/lua.hpp>
#include <formic/tune.hpp>

int main() {
    formic::World world({.seed = 1});
    const formic::automata::Automaton twins{.kind = formic::automata::Kind::Dfa,
                                            .states = {{.name = "a", .initial = true}, {.name = "b"}},
                                            .inputs = {"x"},
                                            .arcs = {{0, 0, 1}, {1, 0, 0}}};
    const bool minimizes = formic::automata::minimize(twins)->automaton.states.size() == 1;
    const bool runs_lua = formic::bind_lua_text(world, {"host.lua", "return {}"}) &&
                          formic::load_text({"ant.lua", "return {vars = {x = 0}}"});
    const bool serves = static_cast<bool>(formic::Inspector::attach(world, {.history_megabytes = 0}));
    const bool has_nothing_to_tune = !formic::tune({}, [](auto, auto) { return 0.0; });
    return minimizes && runs_lua && serves && has_nothing_to_tune ? 0 : 1;
}
