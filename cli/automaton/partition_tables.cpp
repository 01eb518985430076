#include <algorithm>

#include <fmt/format.h>

#include "automaton/job.hpp"

namespace formic::cli {
namespace {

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

}  // namespace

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
        const bool balanced = std::all_of(classes.begin(), classes.end(), [](const Members& each) {
            return each[0].size() == each[1].size();
        });
        text += balanced ? ", balanced" : ", not balanced";
        json["balanced"] = balanced;
    }
    job.say(text, json);
    return Exit::Fine;
}

}  // namespace formic::cli
