#include "tools/analysis/combinations.hpp"

#include <algorithm>
#include <map>

#include "tools/analysis/solver.hpp"
#include "tools/analysis/symbolic.hpp"

namespace formic::analysis {

Combinations combinations(std::span<const Condition> conditions, const CombinationOptions& options) {
    Terms terms;
    const Assumptions assumptions{.default_params = !options.free_params, .finite = !options.with_nan};
    std::map<const ProgramData*, Symbolic> readers;
    std::vector<std::string> symbols;
    std::vector<Term> truths;
    for (const auto& [program, value] : conditions) {
        const auto [reader, is_new] = readers.try_emplace(program, *program, terms, assumptions);
        if (is_new) symbols.insert(symbols.end(), program->symbols.begin(), program->symbols.end());
        truths.push_back(reader->second.value(*value, {}));
    }

    struct Prefix {
        std::vector<bool> holds;
        Term condition = Terms::yes;
    };
    Solver solver(terms, options.budget);
    Combinations all;
    const auto is_data = [&](const auto& entry) {
        return terms.quantity(entry.first).source == Quantity::Source::Data;
    };
    for (std::vector<Prefix> waiting(1); !waiting.empty();) {
        Prefix prefix = std::move(waiting.back());
        waiting.pop_back();
        const Answer answer = solver.ask(prefix.condition);
        if (answer.verdict == Verdict::Impossible) continue;
        if (prefix.holds.size() < truths.size()) {
            const Term next = truths[prefix.holds.size()];
            for (const bool holds : {true, false}) {
                waiting.push_back(
                    {prefix.holds, terms.both(prefix.condition, holds ? next : terms.negation(next))});
                waiting.back().holds.push_back(holds);
            }
            continue;
        }
        if (answer.verdict == Verdict::OutOfBudget) all.end = Combinations::End::OutOfBudget;
        if (all.found.size() == options.most) all.end = Combinations::End::TooMany;
        if (all.end != Combinations::End::Complete) break;
        const bool shown = answer.verdict == Verdict::Possible && std::ranges::all_of(answer.values, is_data);
        all.found.push_back({std::move(prefix.holds),
                             shown ? solver.examples(answer.values, symbols) : std::vector<Example>(),
                             shown});
    }
    return all;
}

}  // namespace formic::analysis
