// The verbs that do more with behaviours than flatten them.

#include "automaton/job.hpp"
#include "console.hpp"

namespace formic::cli {
namespace {

void show_notes(const Job& job, const std::vector<std::string>& notes) {
    for (const std::string& note : notes) {
        if (job.command.json) {
            job.say("", {{"note", note}});
        } else {
            write_note("note: " + note + '\n');
        }
    }
}

// What is printed finds its files from the working folder.
std::string place_of_output(const Job& job) {
    return job.command.output.value_or("-") == "-" ? "output.yaml" : *job.command.output;
}

}  // namespace

Exit compare_behaviors(const Job& job) {
    using Verdict = equivalence::Comparison::Verdict;
    const equivalence::Comparison found = job.take(equivalence::compare(
        job.first().path, job.second().path, place_of_output(job), job.flattening_budget()));
    show_notes(job, found.notes);
    if (found.verdict == Verdict::Equivalent) return show_difference(job, std::nullopt);
    const bool is_shown = found.verdict == Verdict::Different;
    if (is_shown && job.command.output) job.deliver(found.scenario);
    if (is_shown && !job.command.output) job.say(found.scenario, {{"scenario", found.scenario}});
    return show_difference(
        job, automata::Difference{found.counterexample, found.actions_of_a, found.actions_of_b}, is_shown);
}

void deliver_minimal_behavior(const Job& job) {
    const equivalence::Rewritten written = job.take(
        equivalence::rewrite_minimal(job.first().path, place_of_output(job), job.flattening_budget()));
    job.deliver(written.yaml);
    show_notes(job, written.notes);
}

}  // namespace formic::cli
