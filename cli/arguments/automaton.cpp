#include <memory>

#include "arguments/flags.hpp"
#include "commands.hpp"
#include "tools/analysis/budget.hpp"

namespace formic::cli {
namespace {

/// Keeps the limit on a word's length out of the usage line.
struct WordFormatter : CLI::Formatter {
    std::string make_option_usage(const CLI::Option* option) const override {
        return option->get_required() ? option->get_name() : '[' + option->get_name() + "...]";
    }
};

class AutomatonVerbs {
public:
    using Verb = AutomatonCommand::Verb;
    enum class Second : std::uint8_t { None, Optional, Required };

    AutomatonVerbs(CLI::App& parent, Action& action) : parent_(parent), action_(action) {}

    CLI::App& add(Verb verb, const char* name, Second second, const char* help) {
        CLI::App& app = *parent_.add_subcommand(name, help);
        app.add_option("FILE", command->first, "An automaton in DOT, KISS2 or CSV, or a behaviour")
            ->required()
            ->type_name("");
        if (second != Second::None)
            add_text(app, "OTHER", command->second, "Another")
                ->required(second == Second::Required)
                ->type_name("");
        add_number(app,
                   {"--max-states", "N", 1, UINT32_MAX, "The budget of states to make (default: 1000000)"},
                   command->max_states);
        add_number(app,
                   {"--max-steps", "N", 1, UINT64_MAX, "The budget of steps to take (default: 200000000)"},
                   command->max_steps);
        add_number(app,
                   {"--max-combinations", "N", 1, UINT32_MAX,
                    "The budget of combinations of a behaviour's conditions (default: 1024)"},
                   command->max_combinations);
        add_number(app,
                   {"--effort", "N", 1, analysis::SolverBudget::most_effort,
                    "The solver's budget for those conditions (default: 5000)"},
                   command->effort);
        app.add_flag("--json", command->json, "Print JSON Lines");
        app.callback([verb, chosen = command, &action = action_] {
            chosen->verb = verb;
            action = [chosen] { return execute(*chosen); };
        });
        return app;
    }

    CLI::App& with_output(CLI::App& app, const char* help) const {
        add_text(app, "-o,--output", command->output, help)->type_name("OUT");
        return app;
    }

    void with_moves(CLI::App& app) const {
        const auto store = [&moves = command->moves](const CLI::results_t& words) {
            for (std::size_t i = 0; i + 3 <= words.size(); i += 3)
                moves.push_back({words[i], words[i + 1], words[i + 2]});
            return words.size() % 3 == 0;
        };
        app.add_option("--move", store, "Point the arc that leaves FROM on INPUT at TO; may be repeated")
            ->type_size(3)
            ->take_all()
            ->type_name("FROM INPUT TO");
    }

    void with_pairing(CLI::App& app) const {
        app.add_flag("--ignore-initial", command->ignore_initial, "The initial states need not correspond");
    }

    std::shared_ptr<AutomatonCommand> command = std::make_shared<AutomatonCommand>();

private:
    CLI::App& parent_;
    Action& action_;
};

}  // namespace

void add_automaton(CLI::App& parent, Action& action) {
    using enum AutomatonCommand::Verb;
    using enum AutomatonVerbs::Second;
    CLI::App& app = *parent.add_subcommand("automaton", "Minimise, compare and study finite automata");
    app.require_subcommand(1);
    AutomatonVerbs verbs(app, action);
    AutomatonCommand& command = *verbs.command;
    const char* const to_file = "Write the result to this file, or to - for standard output";
    const char* const to_terminal = "Write the result to this file (default: standard output)";

    verbs.with_output(
        verbs.add(Minimize, "minimize", None, "Drop unreachable states and merge equivalent ones"), to_file);
    CLI::App& equivalent = verbs.add(Equivalent, "equivalent", Required,
                                     "Prove two equivalent, or find a shortest word that tells them apart");
    add_text(equivalent, "--scenario", command.output,
             "For behaviours: write the scenario that shows a difference to this file")
        ->type_name("OUT");
    verbs.with_pairing(verbs.add(Isomorphic, "isomorphic", Required,
                                 "Find a renaming of states that turns one into the other"));
    verbs.with_output(verbs.add(Determinize, "determinize", None, "Make a DFA from an NFA"), to_terminal);

    // In a list of open length, CLI11 would take the input `[a,b]` for two.
    constexpr int longest_word = 1 << 20;
    const auto store_word = [&command](const CLI::results_t& words) {
        command.word = words;
        return true;
    };
    verbs.add(Run, "run", None, "Show the states and outputs for a word")
        .formatter(std::make_shared<WordFormatter>())
        ->add_option("INPUT", store_word, "The word; put -- before it if an input starts with -")
        ->expected(longest_word)
        ->take_all()
        ->option_text("...");

    verbs.add(Partitions, "partitions", Optional, "Print the Pk tables of one, or of the union of two");
    verbs.with_moves(
        verbs.with_output(verbs.add(Transfer, "transfer", None, "Point arcs at other states"), to_terminal));

    CLI::App& degradation = verbs.add(
        Degradation, "degradation", Optional,
        "Give the share of words on which two agree, or rank the transfers of one by how soon they show");
    verbs.with_moves(degradation);
    add_number(degradation, {"--length", "K", 0, 10'000, "The longest words (default: 10)"}, command.length);
    add_number(degradation, {"--top", "N", 1, UINT32_MAX, "How many transfers to list (default: 20)"},
               command.top);

    verbs.with_pairing(
        verbs.with_output(verbs.add(Morph, "morph", Required,
                                    "Find the fewest transfers that make one isomorphic to the other"),
                          to_file));
}

}  // namespace formic::cli
