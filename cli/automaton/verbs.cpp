#include <fmt/format.h>

#include "automata/table.hpp"
#include "automaton/job.hpp"
#include "console.hpp"

namespace formic::cli {
namespace {

using automata::Index;

Exit minimize(const Job& job) {
    const Operand& given = job.first();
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

}  // namespace

Exit show_difference(const Job& job, const std::optional<automata::Difference>& found, bool is_certain) {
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

Json show_mapping(const Job& job, const std::vector<Index>& counterparts) {
    Json::object_t mapping;
    for (Index state = 0; state < counterparts.size(); ++state) {
        mapping.emplace_back(job.first().name(state), job.second().name(counterparts[state]));
        job.say(fmt::format("{} = {}", job.first().name(state), job.second().name(counterparts[state])));
    }
    return mapping;
}

Exit execute(const AutomatonCommand& command) {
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
        write_error(error);
    }
    return Exit::BadInput;
}

}  // namespace formic::cli
