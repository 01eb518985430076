// Minimising DFAs, against OpenFst's commands. Each run is a process, and so has a peak of memory of its own.
// Only the minimising is timed: OpenFst is let off the time that it takes to read and write the same file.
#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>

#include <fmt/core.h>

#include <formic/automata.hpp>

#include "cases.hpp"

namespace formic::bench {
namespace {

using automata::Index;

constexpr Index dfa_letters = 4;

enum class DfaShape : std::uint8_t { Random, Chain };

// In the chain, each letter leads one state on and only the last state accepts.
automata::Automaton make_dfa(DfaShape shape, Index states) {
    std::mt19937 random(1);
    const bool is_chain = shape == DfaShape::Chain;
    automata::Automaton dfa{automata::Kind::Dfa, std::vector<automata::State>(states), {"a", "b", "c", "d"}};
    dfa.arcs.reserve(std::size_t{dfa_letters} * states);
    for (Index from = 0; from < states; ++from) {
        dfa.states[from] = {std::to_string(from), automata::none, from == 0,
                            is_chain ? from == states - 1 : random() % 2 == 0};
        for (Index letter = 0; letter < dfa_letters; ++letter)
            dfa.arcs.push_back(
                {from, letter,
                 is_chain ? std::min(from + 1, states - 1) : static_cast<Index>(random() % states)});
    }
    return dfa;
}

// OpenFst starts at the state of the first line, and keeps the label 0 for no letter.
bool compile_fst(const automata::Automaton& dfa, const std::string& name) {
    std::FILE* pipe = popen(("fstcompile --acceptor --keep_state_numbering - " + name).c_str(), "w");
    if (pipe == nullptr) return false;
    for (const automata::Arc& arc : dfa.arcs) fmt::print(pipe, "{} {} {}\n", arc.from, arc.to, arc.input + 1);
    for (Index state = 0; state < dfa.states.size(); ++state) {
        if (dfa.states[state].accepting) fmt::print(pipe, "{}\n", state);
    }
    return pclose(pipe) == 0;
}

struct ProcessCost {
    double seconds = 0;
    double mebibytes = 0;
    bool succeeded = false;
};

class Workshop {
public:
    Workshop() {
        if (mkdtemp(folder_.data()) == nullptr) std::abort();
    }
    Workshop(const Workshop&) = delete;
    Workshop& operator=(const Workshop&) = delete;
    ~Workshop() { std::filesystem::remove_all(folder_); }

    /// `work` runs in a new process in the folder, and says whether it succeeded.
    ProcessCost process(const std::function<bool()>& work) const {
        std::fflush(stdout);
        malloc_trim(0);
        int status = 1;
        rusage usage{};
        const double nanoseconds = nanoseconds_for([&] {
            const pid_t child = fork();
            if (child == 0) _exit(chdir(folder_.c_str()) == 0 && work() ? 0 : 1);
            if (child > 0) wait4(child, &status, 0, &usage);
        });
        return {nanoseconds / 1e9, static_cast<double>(usage.ru_maxrss) / 1024, status == 0};
    }

    [[nodiscard]] ProcessCost shell(const char* command) const {
        return process([&] { return execl("/bin/sh", "sh", "-c", command, nullptr) == 0; });
    }

    [[nodiscard]] double number_in(const char* file) const {
        double number = 0;
        std::ifstream(folder_ + '/' + file) >> number;
        return number;
    }

private:
    std::string folder_ = (std::filesystem::temp_directory_path() / "formic-bench-XXXXXX").string();
};

struct Minimising {
    Samples seconds;
    Samples mebibytes;

    void print(std::string_view who) const {
        fmt::print("  {:<28}{:>10.3f} s{:>8.0f} MiB\n", who, median(seconds), median(mebibytes));
    }
};

/// Formic's figures and OpenFst's.
std::pair<Minimising, Minimising> race_minimisers(DfaShape shape, Index states, const Settings& settings,
                                                  Report& report) {
    const Workshop workshop;
    bool fine = workshop
                    .process([&] {
                        const automata::Automaton dfa = make_dfa(shape, states);
                        return compile_fst(dfa, "given.fst") &&
                               compile_fst(automata::minimize(dfa)->automaton, "ours.fst");
                    })
                    .succeeded;
    Minimising ours;
    Minimising theirs;
    for (std::size_t run = 0; run < settings.runs; ++run) {
        const ProcessCost own = workshop.process([&] {
            const automata::Automaton dfa = make_dfa(shape, states);
            const double nanoseconds = nanoseconds_for([&] { static_cast<void>(*automata::minimize(dfa)); });
            return !(std::ofstream("seconds") << nanoseconds / 1e9).fail();
        });
        ours.seconds.push_back(workshop.number_in("seconds"));
        ours.mebibytes.push_back(own.mebibytes);
        const ProcessCost copying = workshop.shell("exec fstconvert given.fst copy.fst");
        const ProcessCost peer = workshop.shell("exec fstminimize given.fst theirs.fst");
        theirs.seconds.push_back(std::max(0.0, peer.seconds - copying.seconds));
        theirs.mebibytes.push_back(peer.mebibytes);
        fine = fine && own.succeeded && copying.succeeded && peer.succeeded;
    }
    const ProcessCost comparing = workshop.shell(
        "fstequivalent ours.fst theirs.fst && "
        "[ \"$(fstinfo ours.fst | grep '# of states')\" = \"$(fstinfo theirs.fst | grep '# of states')\" ]");
    report.check(fine && comparing.succeeded, "both results accept the same words with as many states");
    const std::string name = shape == DfaShape::Chain ? "chain" : "random";
    ours.print(name + ", Formic");
    theirs.print(name + ", OpenFst");
    return {ours, theirs};
}

void measure_minimising(Index states, const Settings& settings, Report& report) {
    const auto [ours, theirs] = race_minimisers(DfaShape::Random, states, settings, report);
    const Minimising chain = race_minimisers(DfaShape::Chain, states, settings, report).first;
    if (states < 1'000'000) return;
    report.at_least(5, median_ratio(theirs.seconds, ours.seconds),
                    "speed on the random DFA, against OpenFst");
    report.at_most(1, median_ratio(ours.mebibytes, theirs.mebibytes), "peak memory, against OpenFst");
    report.at_most(2, median_ratio(chain.seconds, ours.seconds),
                   "time for the chain, against the random DFA");
}

}  // namespace

std::vector<Case> automata_cases() {
    const auto with = [](Index states) {
        return [states](const Settings& settings, Report& report) {
            measure_minimising(states, settings, report);
        };
    };
    return {
        {"minimize/1k", "a random DFA and a chain of 1,000 states, against OpenFst", with(1'000)},
        {"minimize/1m", "a random DFA and a chain of 1,000,000 states, against OpenFst", with(1'000'000)},
    };
}

}  // namespace formic::bench
