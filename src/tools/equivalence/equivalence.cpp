#include "tools/equivalence/equivalence.hpp"

#include <fmt/format.h>

#include "base/diagnostics.hpp"
#include "formats/yaml/yaml_writer.hpp"
#include "loader/library.hpp"
#include "tools/analysis/code_walk.hpp"
#include "tools/equivalence/counterexamples.hpp"
#include "tools/equivalence/flat.hpp"

namespace formic::equivalence {
namespace {

constexpr std::size_t most_counterexamples_tried = 50;

automata::Word word_of(const Flat& flat, const Counterexample& counterexample) {
    automata::Word word;
    if (flat.machines[0].start_varies() || flat.machines[1].start_varies())
        word.push_back(flat.alphabet.with_conditions("(spawn)", counterexample.start));
    // Where a tick ends matters only if something happens then, or the inputs change.
    std::array states{flat.machines[0].starts[counterexample.start].to,
                      flat.machines[1].starts[counterexample.start].to};
    for (const Letter letter : counterexample.word) {
        bool matters = letter.event != Letter::tick;
        for (std::size_t side = 0; side < 2; ++side) {
            const FlatMove move = flat.move(flat.machines[side], states[side], letter);
            matters = move != FlatMove{std::exchange(states[side], move.to)} || matters;
        }
        if (matters || (&letter != &counterexample.word.back() && !flat.alphabet.conditions.empty()))
            word.push_back(flat.alphabet.name_of(letter));
    }
    return word;
}

std::string in_brief(const ActionTable& table, const Actions& actions) {
    constexpr std::ptrdiff_t at_each_end = 10;
    if (std::ssize(actions) <= 3 * at_each_end) return table.name_of(actions);
    return fmt::format("{}; ({} more); {}", table.name_of({actions.begin(), actions.begin() + at_each_end}),
                       std::ssize(actions) - 2 * at_each_end,
                       table.name_of({actions.end() - at_each_end, actions.end()}));
}

bool may_fault(const FlatMachine& machine) {
    using Operation = runtime::Access::Operation;
    bool found = false;
    analysis::for_each_code(machine.source.catalogue, [&](const runtime::Code& code) {
        analysis::for_each_step(code, [&](const runtime::Step& step) {
            const auto* const access = std::get_if<runtime::Access>(&step.action);
            found = found || (access != nullptr && access->operation >= Operation::Read &&
                              access->operation != Operation::Clear);
        });
    });
    return found;
}

std::vector<std::string> limits_of_proof(const Flat& flat, const std::optional<Counterexample>& of_states) {
    std::vector<std::string> notes;
    if (const auto apart = of_states ? leaves_apart(flat, of_states->states) : std::nullopt) {
        notes.push_back(
            fmt::format("Only actions are compared. A host that reads states can tell them apart: after "
                        "'{}', {} is in '{}' and {} in '{}'.",
                        fmt::join(word_of(flat, *of_states), "', '"), flat.machines[0].source.path,
                        (*apart)[0], flat.machines[1].source.path, (*apart)[1]));
    } else if (flat.outputs.size() == 1) {
        notes.emplace_back("Only actions are compared, and neither ever runs one.");
    }
    for (const FlatMachine& machine : flat.machines) {
        for (const std::string& event : flat.alphabet.events) {
            if (!machine.source.catalogue.match_event(event)) {
                notes.push_back(
                    fmt::format("{} does not accept the event '{}', which is taken to be dropped.",
                                machine.source.path, event));
            }
        }
        const FlatMachine& other = flat.machines[&machine == flat.machines.data() ? 1 : 0];
        for (const std::string& kind : runtime::ProgramData::of(machine.source.original).kinds) {
            if (!runtime::ProgramData::of(other.source.original).is_a(kind))
                notes.push_back(fmt::format("Only {} is of the kind '{}'.", machine.source.path, kind));
        }
        for (const runtime::Variable& own : machine.source.catalogue.variables) {
            if (own.role == Role::Var && find_variable(other, own.name) == nullptr)
                notes.push_back(fmt::format("Only {} has the var '{}'.", machine.source.path, own.name));
        }
    }
    if (flat.machines[0].source.acts_on_exit || flat.machines[1].source.acts_on_exit)
        notes.emplace_back("What 'exit' does when an agent is despawned is left out.");
    if (may_fault(flat.machines[0]) || may_fault(flat.machines[1]))
        notes.emplace_back(
            "What else runs in the tick in which a list or a map faults its agent is left out.");
    return notes;
}

}  // namespace

Result<std::vector<automata::Automaton>> flatten(std::span<const std::string> paths,
                                                 const FlatBudget& budget) {
    std::vector<formats::Draft> drafts;
    for (const std::string& path : paths) drafts.push_back(loader::read_draft(path));
    const Result<Flat> flat = flatten_drafts(std::move(drafts), budget);
    if (!flat) return flat.error();
    std::vector<automata::Automaton> machines;
    for (const FlatMachine& machine : flat->machines) machines.push_back(to_automaton(*flat, machine));
    return machines;
}

Result<PairComparison> compare(const std::string& a, const std::string& b, const std::string& scenario_path,
                               const FlatBudget& budget) {
    const Result<Flat> flat = flatten_drafts({loader::read_draft(a), loader::read_draft(b)}, budget);
    if (!flat) return flat.error();
    const Result<Counterexamples> found =
        find_counterexamples(*flat, most_counterexamples_tried, budget.search);
    if (!found) return found.error();
    const std::vector<Counterexample>& counterexamples = found->of_actions;
    PairComparison comparison{.notes = flat->notes};
    if (counterexamples.empty()) {
        for (std::string& note : limits_of_proof(*flat, found->of_states))
            comparison.notes.push_back(std::move(note));
        return comparison;
    }

    const std::optional<Demonstration> evidence = find_evidence(*flat, counterexamples, scenario_path);
    const Counterexample& counterexample = evidence ? *evidence->counterexample : counterexamples.front();
    comparison.verdict = evidence ? PairComparison::Verdict::Different : PairComparison::Verdict::Unproven;
    comparison.counterexample = word_of(*flat, counterexample);
    comparison.actions_of_a = in_brief(flat->actions, counterexample.actions[0]);
    comparison.actions_of_b = in_brief(flat->actions, counterexample.actions[1]);
    if (evidence) {
        comparison.scenario = evidence->scenario;
        comparison.notes.push_back(evidence->note);
        return comparison;
    }
    comparison.notes.emplace_back(
        has_values(*flat, counterexample)
            ? "No scenario was found that shows this. The actions may differ only in how they are written, "
              "or in what a scenario cannot see, such as what is computed for a host action."
            : "No scenario was found that shows this. The solver could neither rule out these conditions "
              "nor find values for them.");
    return comparison;
}

Result<Rewritten> rewrite_minimal(const std::string& path, const std::string& new_path,
                                  const FlatBudget& budget) {
    const formats::Draft original = loader::read_draft(path);
    const Result<Flat> flat = flatten_drafts({original}, budget);
    if (!flat) return flat.error();
    Result<model::Behavior> minimal = minimal_behavior(*flat, budget.search);
    if (!minimal) return minimal.error();

    // The proof reads the text itself, as if it lay beside the original.
    const std::string text = formats::write_yaml(*minimal);
    const std::string name = path + ".minimal.yaml";
    const Result<Flat> both = flatten_drafts({original, loader::read_draft(SourceText{name, text})}, budget);
    const Result<Counterexamples> counterexamples =
        both ? find_counterexamples(*both, 1, budget.search) : both.error();
    if (!counterexamples || !counterexamples->of_actions.empty()) {
        return error_at(
            minimal->name.where,
            fmt::format("the minimal machine is not written back, since it could not be proven to run "
                        "alike: {}",
                        counterexamples ? "an action means something else in its new place"
                                        : counterexamples.error().diagnostics()[0].text));
    }
    formats::rebase_uses(*minimal, path, new_path);
    Rewritten rewritten{formats::write_yaml(*minimal), minimal->root.children.size()};
    if (flat->outputs.size() == 1)
        rewritten.notes.emplace_back(
            "The behaviour never runs an action, so nothing tells its states apart.");
    if (flat->machines[0].source.acts_on_exit)
        rewritten.notes.emplace_back("It has no 'exit', so it does nothing when an agent is despawned.");
    for (const std::string& kind : runtime::ProgramData::of(flat->machines[0].source.original).kinds)
        rewritten.notes.push_back(fmt::format("It uses no other file, so it is not of the kind '{}'.", kind));
    return rewritten;
}

}  // namespace formic::equivalence
