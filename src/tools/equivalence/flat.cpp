#include "tools/equivalence/flat.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/diagnostics.hpp"
#include "tools/equivalence/names.hpp"
#include "tools/scenario/numbers.hpp"

namespace formic::equivalence {
namespace {

using runtime::ProgramData;

bool declared_alike(const runtime::Variable& a, const runtime::Variable* b) {
    return b != nullptr && a.role == b->role && default_key(a) == default_key(*b) && a.min == b->min &&
           a.max == b->max;
}

// What others can claim is no part of the machine.
void compare_resources(const Flat& flat, Diagnostics& diagnostics) {
    std::set<std::string> refused;
    for (const FlatMachine& machine : flat.machines) {
        for (const runtime::Variable& own : ProgramData::of(machine.source.original).variables) {
            const auto agrees = [&](const FlatMachine& other) {
                const runtime::Variable* const theirs = find_variable(other, own.name);
                return declared_alike(own, theirs) && theirs->holders;
            };
            if (own.holders && !std::ranges::all_of(flat.machines, agrees) && refused.insert(own.name).second)
                refuse(diagnostics, own.where,
                       fmt::format("the resource '{}' is not declared alike in both", own.name));
        }
    }
}

// A param that only one has, or with another default, is a constant that was given a name or a new value.
void fix_params(Flat& flat) {
    for (FlatMachine& machine : flat.machines) {
        ProgramData& program = machine.source.catalogue;
        for (runtime::Node& node : program.nodes) {
            if (node.op != runtime::Op::Variable) continue;
            const runtime::Variable& param = program.variables[node.index];
            const auto agrees = [&](const FlatMachine& other) {
                return declared_alike(param, find_variable(other, param.name));
            };
            if (param.role != Role::Param || std::ranges::all_of(flat.machines, agrees)) continue;
            flat.fixed_params.insert(param.name);
            node = {.op = runtime::Op::Constant, .index = param.initial.bits()[node.word]};
        }
    }
    for (const std::string& name : flat.fixed_params) {
        flat.notes.push_back(
            fmt::format("The param '{}' is not declared alike in both, so each has its default.", name));
    }
}

void compare_defaults(Flat& flat) {
    for (FlatMachine& machine : flat.machines) {
        for (const runtime::Variable& own : ProgramData::of(machine.source.original).variables) {
            const auto differs = [&](const FlatMachine& other) {
                const runtime::Variable* const theirs = find_variable(other, own.name);
                return theirs != nullptr && default_key(*theirs) != default_key(own);
            };
            if (own.role == Role::Param || std::ranges::none_of(flat.machines, differs)) continue;
            if (own.role == Role::Var) {
                const std::string value = scenario::is_numeric(own.type())
                                              ? scenario::to_text(scenario::parts_of(own.initial))
                                              : "its default";
                const std::string key = fmt::format("{} starts as {}", own.name, default_key(own));
                machine.first_values.push_back(
                    flat.actions.add({.meaning = {.key = key, .opaque = true},
                                      .name = fmt::format("({} starts as {})", own.name, value)}));
            } else if (&machine == &flat.machines.front()) {
                flat.notes.push_back(fmt::format(
                    "The default of '{}' differs. Both are taken to get the same values for it.", own.name));
            }
        }
    }
}

// All of them count, and so does their order, since each may draw random numbers.
void compare_initial(Flat& flat) {
    std::map<std::string, std::size_t> terms;
    std::vector<std::vector<Meaning>> all;
    for (const FlatMachine& machine : flat.machines)
        all.push_back(meanings_of_initial(machine.source, terms));
    const auto is_like_the_first = [&](const std::vector<Meaning>& meanings) {
        return std::ranges::equal(meanings, all.front(), {}, &Meaning::key, &Meaning::key);
    };
    if (std::ranges::all_of(all, is_like_the_first)) return;
    for (std::size_t side = 0; side < all.size(); ++side) {
        FlatMachine& machine = flat.machines[side];
        const ProgramData& program = machine.source.catalogue;
        for (std::size_t i = 0; i < program.initializers.size(); ++i) {
            const auto& [variable, code, text] = program.initializers[i];
            machine.first_values.push_back(flat.actions.add(
                {.meaning = {.key = "initial " + all[side][i].key, .opaque = true},
                 .name = fmt::format("({} starts as {})", program.variables[variable].name, text)}));
        }
    }
}

// One name for each way in which the behaviours can take a message. `*` makes room for undeclared ones.
std::vector<std::string> event_names(const std::vector<FlatMachine>& machines) {
    std::vector<std::string> declared;
    std::set<std::string> taken;
    for (const FlatMachine& machine : machines) {
        for (const runtime::Event& event : ProgramData::of(machine.source.original).events) {
            if (taken.insert(event.name).second && event.name != "*") declared.push_back(event.name);
        }
    }
    std::vector<std::string> candidates = declared;
    if (taken.contains("*")) {
        for (const std::string& name : declared) candidates.push_back(unique_name(name + ".other", taken));
        std::set<std::string> first_words;
        for (const std::string& name : taken) first_words.insert(name.substr(0, name.find('.')));
        candidates.push_back(unique_name("other", first_words));
    }
    std::vector<std::string> names;
    std::set<std::vector<std::optional<std::uint32_t>>> seen;
    for (const std::string& name : candidates) {
        std::vector<std::optional<std::uint32_t>> matches(machines.size());
        for (std::size_t i = 0; i < machines.size(); ++i)
            matches[i] = ProgramData::of(machines[i].source.original).match_event(name);
        if (seen.insert(matches).second) names.push_back(name);
    }
    return names;
}

Status find_combinations(Flat& flat, const FlatBudget& budget) {
    std::map<std::string, std::size_t> terms;
    std::map<std::string, Index> places;
    std::set<std::string> names;
    std::vector<analysis::Condition> conditions;
    for (FlatMachine& machine : flat.machines) {
        const Instrumented& source = machine.source;
        const std::vector<Meaning> all = meanings_of(source, terms);
        machine.actions.assign(all.end() - std::ssize(source.actions), all.end());
        for (std::size_t i = 0; i < source.conditions.size(); ++i) {
            const auto [known, is_new] = places.try_emplace(all[i].key, conditions.size());
            machine.conditions.push_back(known->second);
            const std::optional<runtime::Computed>& guard = source.catalogue.transitions[i].guard;
            if (!is_new || !guard) continue;
            conditions.push_back({&source.catalogue, &*guard});
            // With another default for a param, the same words are another condition.
            const std::string& code = source.conditions[i].value;
            flat.alphabet.conditions.push_back(names.insert(code).second ? code
                                                                         : code + " in " + source.path);
        }
    }
    if (conditions.empty()) {
        flat.alphabet.combinations.emplace_back();
        return {};
    }
    analysis::Combinations result = analysis::combinations(
        conditions, {.most = budget.combinations, .free_params = true, .budget = budget.solver});
    const Location& where = flat.machines.back().source.catalogue.where;
    if (result.end == analysis::Combinations::End::TooMany) {
        return error_at(where,
                        fmt::format("{} conditions can hold in more than the budget of {} combinations",
                                    conditions.size(), budget.combinations));
    }
    if (result.end == analysis::Combinations::End::OutOfBudget) {
        return error_at(where,
                        fmt::format("the solver could not tell which conditions can hold together within "
                                    "its budget, an effort of {}",
                                    budget.solver.effort));
    }
    // Searches then come first to the counterexamples that can be run.
    std::stable_partition(result.found.begin(), result.found.end(),
                          [](const auto& found) { return found.shown; });
    flat.alphabet.combinations = std::move(result.found);
    return {};
}

// Whether a tick with no message ever does anything.
bool ticks_matter(const Flat& flat) {
    for (const FlatMachine& machine : flat.machines) {
        for (std::size_t i = 0; i < machine.moves.size(); ++i) {
            const auto state = static_cast<Index>(i / flat.alphabet.size());
            if (flat.alphabet.at(i % flat.alphabet.size()).event == Letter::tick &&
                machine.moves[i] != FlatMove{state})
                return true;
        }
    }
    return flat.alphabet.events.empty();
}

}  // namespace

std::string Alphabet::with_conditions(std::string word, Index combination) const {
    std::vector<std::string_view> holding;
    for (std::size_t i = 0; i < conditions.size(); ++i) {
        if (combinations[combination].holds[i]) holding.push_back(conditions[i]);
    }
    return holding.empty() ? word : fmt::format("{} [{}]", word, fmt::join(holding, ", "));
}

std::string Alphabet::name_of(Letter letter) const {
    if (letter.event != Letter::tick) return with_conditions(events[letter.event], letter.combination);
    std::string tick = "tick";
    while (std::ranges::find(events, tick) != events.end()) tick = fmt::format("({})", tick);
    return with_conditions(tick, letter.combination);
}

bool FlatMachine::start_varies() const {
    return std::adjacent_find(starts.begin(), starts.end(), std::not_equal_to()) != starts.end();
}

Status BudgetMeter::spend(std::uint64_t steps, std::size_t states, std::string_view doing,
                          const Location& where) {
    spent_ += steps;
    if (states > budget_.states)
        return error_at(where,
                        fmt::format("{} takes more than the budget of {} states", doing, budget_.states));
    if (spent_ <= budget_.steps) return {};
    return error_at(where, fmt::format("{} takes more than the budget of {} steps, with {} states so far",
                                       doing, budget_.steps, states));
}

Result<Flat> flatten_drafts(std::vector<formats::Draft> drafts, const FlatBudget& budget) {
    Flat flat;
    Diagnostics diagnostics;
    for (formats::Draft& draft : drafts) {
        Result<Instrumented> source = instrument(std::move(draft));
        if (source) flat.machines.push_back({std::move(*source)});
        if (!source) diagnostics.add(source.error());
    }
    compare_resources(flat, diagnostics);
    if (diagnostics.failed()) return diagnostics.to_error();
    fix_params(flat);
    compare_defaults(flat);
    compare_initial(flat);
    flat.alphabet.events = event_names(flat.machines);
    if (const Status found = find_combinations(flat, budget); !found) return found.error();
    if (const Status explored = explore(flat, budget.search); !explored) return explored.error();
    return flat;
}

automata::Automaton to_automaton(const Flat& flat, const FlatMachine& machine) {
    const Alphabet& alphabet = flat.alphabet;
    automata::Automaton automaton;
    const std::size_t letters = alphabet.size() - (ticks_matter(flat) ? 0 : alphabet.combinations.size());
    for (std::size_t i = 0; i < letters; ++i) automaton.inputs.push_back(alphabet.name_of(alphabet.at(i)));
    std::vector<Index> outputs(flat.outputs.size(), automata::none);
    std::set<std::string> output_names;
    const auto add_state = [&](const std::string& name, const auto& move_for) {
        const auto from = static_cast<Index>(automaton.states.size());
        automaton.states.push_back({name});
        for (Index letter = 0; letter < letters; ++letter) {
            const auto [to, output] = move_for(alphabet.at(letter));
            if (outputs[output] == automata::none) {
                outputs[output] = static_cast<Index>(automaton.outputs.size());
                automaton.outputs.push_back(
                    unique_name(flat.actions.name_of(flat.outputs[output]), output_names));
            }
            automaton.arcs.push_back({from, letter, to, outputs[output]});
        }
    };
    for (Index state = 0; state < machine.names.size(); ++state)
        add_state(machine.names[state], [&](Letter letter) { return flat.move(machine, state, letter); });
    const bool varies = std::ranges::any_of(flat.machines, std::mem_fn(&FlatMachine::start_varies));
    if (varies) {
        std::set<std::string> taken(machine.names.begin(), machine.names.end());
        add_state(unique_name("(new)", taken),
                  [&](Letter letter) { return machine.starts[letter.combination]; });
    }
    automaton.states[varies ? machine.names.size() : machine.starts[0].to].initial = true;
    return automaton;
}

std::optional<std::array<std::string, 2>> leaves_apart(const Flat& flat, std::array<Index, 2> states) {
    std::array<std::string, 2> apart;
    for (std::size_t side = 0; side < 2; ++side) {
        const FlatMachine& other = flat.machines[1 - side];
        const std::vector<std::string>& theirs = other.leaves[states[1 - side]];
        for (const std::string& leaf : flat.machines[side].leaves[states[side]]) {
            const auto is_in_it = [&](const std::string& path) {
                return (path + '.').starts_with(leaf + '.');
            };
            if (other.paths.contains(leaf) && std::ranges::none_of(theirs, is_in_it)) apart[side] = leaf;
        }
        if (apart[side].empty()) return std::nullopt;
    }
    return apart;
}

std::string unique_name(const std::string& name, std::set<std::string>& taken) {
    if (taken.insert(name).second) return name;
    // Doubling, then halving, finds a free number quickly among thousands of like names.
    const auto numbered = [&](std::size_t number) { return fmt::format("{}_{}", name, number); };
    std::size_t used = 1;
    std::size_t free = 2;
    while (taken.contains(numbered(free))) used = std::exchange(free, 2 * free);
    while (used + 1 < free) {
        const std::size_t middle = (used + free) / 2;
        (taken.contains(numbered(middle)) ? used : free) = middle;
    }
    return *taken.insert(numbered(free)).first;
}

const runtime::Variable* find_variable(const FlatMachine& machine, std::string_view name) {
    for (const runtime::Variable& variable : ProgramData::of(machine.source.original).variables) {
        if (variable.name == name) return &variable;
    }
    return nullptr;
}

}  // namespace formic::equivalence
