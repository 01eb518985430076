#include <algorithm>

#include <fmt/format.h>

#include "automata/table.hpp"
#include "automaton/job.hpp"
#include "console.hpp"

namespace formic::cli {
namespace {

using automata::Index;

Exit show_difference(const Job& job, const std::optional<automata::Difference>& found,
                     bool is_certain = true) {
    if (!found) {
        job.say("equivalent", {{"equivalent", true}});
        return Exit::Fine;
    }
    job.say(fmt::format("{}: {}\n{}: {}", job.first().path, found->output_of_a, job.second().path,
                        found->output_of_b),
            {{"outputs", {found->output_of_a, found->output_of_b}}});
    job.say(fmt::format(
                "{} differ {}", is_certain ? "not equivalent: they" : "not proven equivalent: their actions",
                found->word.empty() ? "before any input" : "at the end of " + as_arguments(found->word)),
            {{"equivalent", is_certain ? Json(false) : Json()}, {"witness", found->word}});
    return Exit::Failed;
}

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

Exit compare_behaviors(const Job& job) {
    using Verdict = equivalence::PairComparison::Verdict;
    const equivalence::PairComparison found = job.take(equivalence::compare(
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

Exit minimize(const Job& job) {
    const InputFile& given = job.first();
    const automata::Minimized result = job.take(automata::minimize(given.automaton, job.budget));
    if (job.writes_behavior()) {
        deliver_minimal_behavior(job);
    } else {
        job.deliver(result.automaton);
    }
    std::vector<std::vector<std::string>> members(result.automaton.states.size());
    std::vector<std::string> dropped;
    for (Index state = 0; state < result.new_states.size(); ++state) {
        const Index merged = result.new_states[state];
        (merged == automata::none ? dropped : members[merged]).push_back(given.name(state));
    }
    if (!dropped.empty())
        job.say(fmt::format("dropped: {}", fmt::join(dropped, ", ")), {{"dropped", dropped}});
    for (const std::vector<std::string>& names : members) {
        if (names.size() > 1) job.say(fmt::format("merged: {}", fmt::join(names, ", ")), {{"merged", names}});
    }
    const std::size_t states = given.automaton.states.size();
    job.say(fmt::format("{}, {} reachable, {} when minimal", counted(states, "state"), result.reachable,
                        members.size()),
            {{"states", states}, {"reachable", result.reachable}, {"minimal", members.size()}});
    return Exit::Fine;
}

Exit compare(const Job& job) {
    if (job.compares_behaviors()) return compare_behaviors(job);
    return show_difference(
        job, job.take(automata::difference(job.first().automaton, job.second().automaton, job.budget)));
}

Exit find_isomorphism(const Job& job) {
    const std::optional<std::vector<Index>> found =
        job.take(automata::isomorphism(job.to_pair(job.first()), job.to_pair(job.second()), job.budget));
    if (!found) {
        job.say("not isomorphic", {{"isomorphic", false}});
        return Exit::Failed;
    }
    job.say("isomorphic", {{"isomorphic", true}, {"mapping", show_mapping(job, *found)}});
    return Exit::Fine;
}

Exit determinize(const Job& job) {
    const automata::Automaton result = job.take(automata::determinize(job.first().automaton, job.budget));
    job.deliver(result);
    const std::size_t states = job.first().automaton.states.size();
    job.say(fmt::format("{}, {} when deterministic", counted(states, "state"), result.states.size()),
            {{"states", states}, {"deterministic", result.states.size()}});
    return Exit::Fine;
}

Exit run_word(const Job& job) {
    const automata::Automaton& automaton = job.first().automaton;
    const automata::Word& word = job.command.word;
    const std::vector<automata::Step> steps = job.take(automata::run(automaton, word, job.budget));
    std::vector<std::string> outputs;
    std::vector<std::string> states;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        states.clear();
        for (const Index state : steps[i].states) states.push_back(job.first().name(state));
        Json json;
        if (i > 0) json["input"] = word[i - 1];
        json["states"] = states;
        std::string text = fmt::format("{} -> {}", i > 0 ? word[i - 1] : "(start)",
                                       states.empty() ? "(none)" : fmt::to_string(fmt::join(states, ", ")));
        if (i > 0 || automaton.kind != automata::Kind::Mealy) {
            outputs.push_back(steps[i].output);
            json["output"] = steps[i].output;
            text += " / " + steps[i].output;
        }
        job.say(text, json);
    }
    Json last;
    if (automata::is_acceptor(automaton)) {
        last["accepted"] = outputs.back() == "accept";
    } else {
        last["outputs"] = outputs;
    }
    last["states"] = states;
    if (job.command.json) job.say("", last);
    return Exit::Fine;
}

/// The names of a class's states, in the first machine and in the second.
using Members = std::array<std::vector<std::string>, 2>;

std::vector<Members> members_of(const Job& job, const automata::Partition& table) {
    const std::size_t in_first = job.first().automaton.states.size();
    std::vector<Members> classes;
    for (automata::Index state = 0; state < table.classes.size(); ++state) {
        if (table.classes[state] == classes.size()) classes.emplace_back();
        Members& members = classes[table.classes[state]];
        if (state < in_first) {
            members[0].push_back(job.first().name(state));
        } else {
            members[1].push_back(job.second().name(static_cast<automata::Index>(state - in_first)));
        }
    }
    return classes;
}

Exit show_partitions(const Job& job) {
    const automata::Automaton& first = job.first().automaton;
    const std::vector<automata::Partition> tables =
        job.take(job.has_second() ? automata::partitions(first, job.second().automaton, job.budget)
                                  : automata::partitions(first, job.budget));
    std::vector<Members> classes;
    for (const automata::Partition& table : tables) {
        classes = members_of(job, table);
        job.say(fmt::format("P{}", table.k));
        for (const auto& [a, b] : classes) {
            if (job.has_second()) {
                job.say(fmt::format("  {}:{}  {{{}}} {{{}}}", a.size(), b.size(), fmt::join(a, ", "),
                                    fmt::join(b, ", ")),
                        {{"k", table.k}, {"first", a}, {"second", b}, {"counts", {a.size(), b.size()}}});
            } else {
                job.say(fmt::format("  {{{}}}", fmt::join(a, ", ")), {{"k", table.k}, {"states", a}});
            }
        }
    }
    std::string text = fmt::format("P{} is final, with {} class{}", tables.back().k, classes.size(),
                                   classes.size() == 1 ? "" : "es");
    Json json = {{"final", tables.back().k}, {"classes", classes.size()}};
    if (job.has_second()) {
        const bool balanced = std::ranges::all_of(
            classes, [](const Members& each) { return each[0].size() == each[1].size(); });
        text += balanced ? ", balanced" : ", not balanced";
        json["balanced"] = balanced;
    }
    job.say(text, json);
    return Exit::Fine;
}

}  // namespace

Json show_mapping(const Job& job, const std::vector<Index>& counterparts) {
    Json::object_t mapping;
    for (Index state = 0; state < counterparts.size(); ++state) {
        mapping.emplace_back(job.first().name(state), job.second().name(counterparts[state]));
        job.say(fmt::format("{} = {}", job.first().name(state), job.second().name(counterparts[state])));
    }
    return mapping;
}

Result<Exit> execute(const AutomatonCommand& command) {
    try {
        const Job job(command);
        switch (command.verb) {
        case Verb::Minimize: return minimize(job);
        case Verb::Equivalent: return compare(job);
        case Verb::Isomorphic: return find_isomorphism(job);
        case Verb::Determinize: return determinize(job);
        case Verb::Run: return run_word(job);
        case Verb::Partitions: return show_partitions(job);
        case Verb::Transfer: return apply_transfers(job);
        case Verb::Degradation: return show_degradation(job);
        case Verb::Morph: return find_morph(job);
        }
    } catch (const Error& error) {
        return error;
    }
    return Exit::BadInput;
}

}  // namespace formic::cli
