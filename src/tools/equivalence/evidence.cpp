// Runs counterexamples as scenarios.
#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "base/wording.hpp"
#include "formats/files.hpp"
#include "tools/equivalence/counterexamples.hpp"
#include "tools/equivalence/scenario_text.hpp"
#include "tools/scenario/numbers.hpp"
#include "tools/scenario/read.hpp"
#include "tools/scenario/run.hpp"
#include "tools/scenario/stage.hpp"

namespace formic::equivalence {
namespace {

namespace fs = std::filesystem;

/// What came of running a scenario.
struct Outcome final : scenario::Listener {
    std::map<std::pair<Fact::Kind, std::string>, Fact> facts;  ///< By their subjects.
    std::vector<std::string> printed_lines;
    std::size_t failures = 0;

    void add(const Fact& fact) { facts[{fact.kind, fact.subject()}] = fact; }
    void count(Fact fact) {
        fact.value = scenario::Numbers{0};
        Fact& kept = facts.try_emplace({fact.kind, fact.subject()}, fact).first->second;
        ++std::get<scenario::Numbers>(kept.value)[0];
    }

    void emitted(const scenario::EmissionReport& emission) override {
        const Fact fact{
            .kind = Fact::Kind::Emitted, .name = std::string(emission.event), .data = emission.data};
        printed_lines.push_back(fact.subject());
        if (emission.agent != subject_agent) return;
        count(fact);
        if (!fact.data.empty()) count({.kind = fact.kind, .name = fact.name});
    }
    void logged(const scenario::LogReport& line) override { printed_lines.emplace_back(line.text); }
    using Listener::printed;
    void printed(const scenario::AgentReport& agent) override {
        add({Fact::Kind::Status, "status", std::string(spelling_of(agent.status))});
        for (const auto& [name, value] : agent.vars) add({Fact::Kind::Var, name, value});
    }
    void failed(const Diagnostic& /*failure*/) override { ++failures; }
};

/// One of the two behaviours, ready to be run.
class Contender {
public:
    explicit Contender(const FlatMachine& machine)
        : machine_(machine), file_(formats::real_folder_of(path()) / fs::path(path()).filename()) {
        const runtime::Origin& origin = runtime::ProgramData::of(machine.source.original).origin;
        if (const auto alone = scenario::scenario_for_behavior(*origin.files[origin.own].source, 1))
            cast_ = alone->behaviors;
    }

    [[nodiscard]] const std::string& path() const { return machine_.source.path; }

    [[nodiscard]] std::string text(const Staging& staging, const std::vector<Fact>& expected,
                                   const std::string& saved_as) const {
        const fs::path file = file_.lexically_proximate(formats::real_folder_of(saved_as));
        return scenario_text(staging, machine_, cast_, file.generic_string(), expected);
    }

    /// Empty if the scenario cannot be run, as when it expects something that the behaviour has no name for.
    [[nodiscard]] std::optional<Outcome> run(const Staging& staging,
                                             const std::vector<Fact>& expected) const {
        const std::string name = fs::path(file_).replace_filename("difference").string();
        const auto read =
            scenario::read_scenario(std::make_shared<const SourceFile>(name, text(staging, expected, name)));
        if (!read) return std::nullopt;
        Outcome outcome;
        const auto count_calls = [&](scenario::Stage& stage) {
            for (const Fact& fact : expected) {
                if (fact.kind != Fact::Kind::Called) continue;
                const std::size_t calls =
                    stage.tally({scenario::Expectation::Kind::Called, {.member = 0}, {fact.name}}).calls;
                outcome.add({fact.kind, fact.name, scenario::Numbers{static_cast<double>(calls)}});
            }
        };
        return scenario::run(*read, {.at_end = count_calls}, outcome) ? std::optional(outcome) : std::nullopt;
    }

    /// Calls are counted only where a step asks about them.
    [[nodiscard]] std::optional<Outcome> observe(const Staging& staging) const {
        std::vector<Fact> calls;
        for (const runtime::HostDeclaration& function :
             runtime::ProgramData::of(machine_.source.original).host) {
            if (function.called) calls.push_back({Fact::Kind::Called, function.name, scenario::Numbers{0}});
        }
        return run(staging, calls);
    }

private:
    const FlatMachine& machine_;
    fs::path file_;
    std::vector<Program> cast_;
};

// What each found, for each subject on which they disagree.
std::vector<std::array<Fact, 2>> disagreements(const std::array<Outcome, 2>& outcomes) {
    auto subjects = outcomes[0].facts;
    subjects.insert(outcomes[1].facts.begin(), outcomes[1].facts.end());
    std::vector<std::array<Fact, 2>> found;
    for (auto [subject, absent] : subjects) {
        const bool shared = outcomes[0].facts.contains(subject) && outcomes[1].facts.contains(subject);
        if (!shared && absent.kind <= Fact::Kind::Var) continue;
        absent.value = scenario::Numbers{0};
        std::array facts{absent, absent};
        for (std::size_t side = 0; side < 2; ++side) {
            if (outcomes[side].facts.contains(subject)) facts[side] = outcomes[side].facts.at(subject);
        }
        if (scenario::to_text(facts[0].value) != scenario::to_text(facts[1].value)) found.push_back(facts);
    }
    return found;
}

/// Whether the host is sure to get other calls from the two, or the same in another order.
bool calls_differ(const Flat& flat, const Counterexample& counterexample) {
    std::array<Actions, 2> calls;
    std::array<Actions, 2> others;  // These may make any calls.
    for (std::size_t side = 0; side < 2; ++side) {
        for (const ActionId id : counterexample.actions[side]) {
            const Meaning& meaning = flat.actions[id].meaning;
            if (meaning.cancels)
                return false;  // The counterexample may have only a part of the tick's actions.
            if (meaning.opaque) (meaning.is_fixed_call ? calls : others)[side].push_back(id);
        }
    }
    return calls[0] != calls[1] && others[0] == others[1] && has_values(flat, counterexample);
}

/// The plainest come first. One stops as each delayed message arrives, to tell it from a later one.
std::vector<Staging> stagings_of(const Flat& flat, const Counterexample& counterexample) {
    constexpr float usual_wait = 10;
    constexpr float longest_wait = 600;
    constexpr std::size_t most_waits = 4;
    std::set<float> waits;
    for (const Actions& actions : counterexample.actions) {
        for (const ActionId id : actions) {
            const float delay = flat.actions[id].meaning.delay.value_or(0);
            if (delay > 0 && delay <= longest_wait && waits.size() < most_waits) waits.insert(delay);
        }
    }
    for (const FlatMachine& machine : flat.machines) {
        if (std::ranges::any_of(machine.source.catalogue.effects, &runtime::Effect::is_message))
            waits.insert(usual_wait);
    }
    std::vector<Staging> stagings{{flat, counterexample}, {flat, counterexample, true}};
    for (const float wait : waits) stagings.push_back({flat, counterexample, true, wait});
    return stagings;
}

class Trial {
public:
    Trial(const Flat& flat, const std::string& scenario_path)
        : contenders_{Contender(flat.machines[0]), Contender(flat.machines[1])},
          scenario_path_(scenario_path) {}

    /// Gives a scenario that fails, and keeps the first one that only prints something else.
    std::optional<Demonstration> attempt(const Staging& staging) {
        const std::optional<Outcome> first = contenders_[0].observe(staging);
        const std::optional<Outcome> second = contenders_[1].observe(staging);
        if (!first || !second) return std::nullopt;
        for (const std::array<Fact, 2>& facts : disagreements({*first, *second})) {
            if (std::optional<Demonstration> evidence = failing_on(staging, facts)) return evidence;
        }
        if (!printed && first->printed_lines != second->printed_lines) {
            printed = {
                &staging.counterexample, contenders_[1].text(staging, {}, scenario_path_),
                fmt::format("No step can expect this, but 'formic run' prints other logs or emissions for "
                            "the scenario with {} than with {}.",
                            contenders_[1].path(), contenders_[0].path())};
        }
        return std::nullopt;
    }

    /// For a counterexample whose calls differ. No fact covers their arguments, but the states may differ
    /// too.
    [[nodiscard]] std::optional<Demonstration> attempt_states(const Staging& staging) const {
        const auto apart = leaves_apart(staging.flat, staging.counterexample.states);
        if (!apart) return std::nullopt;
        return failing_on(staging, {Fact{Fact::Kind::State, "in", (*apart)[0]},
                                    Fact{Fact::Kind::State, "in", (*apart)[1]}});
    }

    [[nodiscard]] Demonstration leading_to_calls(const Staging& staging) const {
        return {&staging.counterexample, contenders_[1].text(staging, {}, scenario_path_),
                "The scenario leads to these calls of the host, but expects nothing of their arguments or "
                "order."};
    }

    std::optional<Demonstration> printed;

private:
    [[nodiscard]] std::optional<Demonstration> failing_on(const Staging& staging,
                                                          const std::array<Fact, 2>& facts) const {
        for (const std::size_t side : {1, 0}) {
            const Contender& failing = contenders_[side];
            const std::vector expected{facts[1 - side]};
            const std::optional<Outcome> outcome = failing.run(staging, expected);
            if (!outcome || outcome->failures == 0) continue;
            return Demonstration{
                &staging.counterexample, failing.text(staging, expected, scenario_path_),
                fmt::format("The scenario fails with {}: {} is {}, and with {} it is {}.", failing.path(),
                            facts[0].subject(), scenario::to_text(facts[side].value),
                            contenders_[1 - side].path(), scenario::to_text(expected[0].value))};
        }
        return std::nullopt;
    }

    std::array<Contender, 2> contenders_;
    const std::string& scenario_path_;
};

}  // namespace

std::optional<Demonstration> find_evidence(const Flat& flat, std::span<const Counterexample> counterexamples,
                                           const std::string& scenario_path) {
    // A scenario names a file, and a pipe cannot be read again.
    for (const FlatMachine& machine : flat.machines) {
        if (std::error_code unknown; !fs::is_regular_file(machine.source.path, unknown)) return std::nullopt;
    }
    Trial trial(flat, scenario_path);
    const Counterexample* calling = nullptr;
    for (const Counterexample& counterexample : counterexamples) {
        for (const Staging& staging : stagings_of(flat, counterexample)) {
            if (std::optional<Demonstration> evidence = trial.attempt(staging)) return evidence;
        }
        if (!calls_differ(flat, counterexample)) continue;
        if (std::optional<Demonstration> evidence = trial.attempt_states({flat, counterexample}))
            return evidence;
        if (calling == nullptr) calling = &counterexample;
    }
    return trial.printed || calling == nullptr ? trial.printed : trial.leading_to_calls({flat, *calling});
}

}  // namespace formic::equivalence
