// The verbs that are about transfers.
#include <fmt/core.h>

#include "automata/names.hpp"
#include "automaton/job.hpp"
#include "base/diagnostics.hpp"
#include "base/output_file.hpp"

namespace formic::cli {
namespace {

constexpr std::size_t default_length = 10;
constexpr std::size_t default_top = 20;
constexpr std::size_t longest_fraction = 40;

automata::Automaton with_moves(const Job& job) {
    automata::Names names;
    for (const automata::State& state : job.first().automaton.states) names.number(state.name);
    const auto state_named = [&](const std::string& name) {
        const automata::Index state = names.find(name);
        if (state == automata::none)
            throw error_in(job.first().path,
                           fmt::format("there is no state '{}'{}", name, did_you_mean(name, names.all())));
        return state;
    };
    std::vector<automata::Transfer> transfers;
    transfers.reserve(job.command.moves.size());
    for (const auto& [from, input, to] : job.command.moves)
        transfers.push_back({state_named(from), input, state_named(to)});
    return job.take(automata::transfer(job.first().automaton, transfers, job.budget));
}

std::string as_flag(const Job& job, const automata::Transfer& transfer) {
    return "--move " +
           as_arguments({job.first().name(transfer.from), transfer.input, job.first().name(transfer.to)});
}

Json as_json(const Job& job, const automata::Transfer& transfer) {
    return {{"from", job.first().name(transfer.from)},
            {"input", transfer.input},
            {"to", job.first().name(transfer.to)}};
}

// Rounding must not make it look as if all words agreed.
std::string as_text(const automata::Share& share) {
    std::string text = fmt::format("{:.6g}", share.value);
    if (text == "1" && share.agreeing != share.words) text = "nearly 1";
    return share.words.size() > longest_fraction
               ? text
               : fmt::format("{} ({} of {})", text, share.agreeing, share.words);
}

// The counts are strings, since few readers of JSON keep more than 53 bits of a number.
Json with_share(Json json, std::size_t length, const automata::Share& share) {
    json.update(
        {{"length", length}, {"share", share.value}, {"agreeing", share.agreeing}, {"words", share.words}});
    return json;
}

Exit show_ranking(const Job& job) {
    if (job.command.length) throw Error("--length needs something to compare with: a second file, or --move");
    const std::vector<automata::RankedTransfer> ranking = job.take(
        automata::rank_transfers(job.first().automaton, job.command.top.value_or(default_top), job.budget));
    if (ranking.empty()) job.say("there are no transfers");
    for (const auto& [transfer, length, share] : ranking) {
        Json json = as_json(job, transfer);
        if (length) {
            job.say(fmt::format("{}: shows at length {}, share {}", as_flag(job, transfer), *length,
                                as_text(share)),
                    with_share(json, *length, share));
        } else {
            json["length"] = nullptr;
            job.say(as_flag(job, transfer) + ": never shows", json);
        }
    }
    return Exit::Fine;
}

Exit show_shares(const Job& job) {
    if (job.command.top) throw Error("--top is for ranking the transfers of one machine, without --move");
    if (job.has_second() && !job.command.moves.empty())
        throw Error("give a second file or --move, but not both");
    const std::vector<automata::Share> shares = job.take(automata::degradation(
        job.first().automaton, job.has_second() ? job.second().automaton : with_moves(job),
        job.command.length.value_or(default_length), job.budget));
    for (std::size_t length = 0; length < shares.size(); ++length) {
        job.say(fmt::format("length {}: {}", length, as_text(shares[length])),
                with_share(Json::object(), length, shares[length]));
    }
    return Exit::Fine;
}

}  // namespace

Exit apply_transfers(const Job& job) {
    job.deliver(job.command.moves.empty() ? job.first().automaton : with_moves(job));
    job.say(counted(job.command.moves.size(), "transfer") + " made",
            {{"transfers", job.command.moves.size()}});
    return Exit::Fine;
}

Exit show_degradation(const Job& job) {
    return job.has_second() || !job.command.moves.empty() ? show_shares(job) : show_ranking(job);
}

Exit find_morph(const Job& job) {
    const automata::Morph found =
        job.take(automata::morph(job.to_pair(job.first()), job.to_pair(job.second()), job.budget));
    if (!found.obstacle.empty()) {
        job.say("no transfers will do: " + found.obstacle, {{"possible", false}, {"reason", found.obstacle}});
        return Exit::Failed;
    }
    if (job.command.output)
        job.deliver(job.take(automata::transfer(job.first().automaton, found.transfers, job.budget)));
    const Json mapping = show_mapping(job, found.counterparts);
    for (const automata::Transfer& transfer : found.transfers)
        job.say(as_flag(job, transfer), as_json(job, transfer));
    const std::size_t count = found.transfers.size();
    const bool proven = found.at_least == count;
    job.say(
        counted(count, "transfer") + (proven ? ", proven to be the fewest"
                                             : fmt::format(", not proven to be the fewest: it takes at least "
                                                           "{}, and the budget of {} steps ran out; "
                                                           "raise it with --max-steps",
                                                           found.at_least, job.budget.steps)),
        {{"possible", true},
         {"transfers", count},
         {"proven", proven},
         {"at_least", found.at_least},
         {"mapping", mapping}});
    return Exit::Fine;
}

}  // namespace formic::cli
