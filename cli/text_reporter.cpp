#include <algorithm>

#include <fmt/format.h>

#include "base/diagnostics.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "reporter.hpp"
#include "tools/scenario/numbers.hpp"

namespace formic::cli {
namespace {

using scenario::Census;
using scenario::ShownField;
using scenario::Summary;

std::string duration(double seconds) {
    if (seconds < 1e-6) return fmt::format("{:.1f} ns", seconds * 1e9);
    if (seconds < 1e-3) return fmt::format("{:.1f} µs", seconds * 1e6);
    return fmt::format("{:.2f} ms", seconds * 1e3);
}

std::string state_table(const Census& census) {
    std::size_t width = 0;
    for (const auto& state : census.states) width = std::max(width, display_width(state.path));
    std::string text;
    for (const auto& state : census.states) {
        text +=
            fmt::format("  {}{}  {:>{}}\n", state.path, std::string(width - display_width(state.path), ' '),
                        state.agents, fmt::formatted_size("{}", census.agents));
    }
    return text;
}

std::string field_lines(std::string_view prefix, const std::vector<ShownField>& fields) {
    std::string text;
    for (const ShownField& field : fields) {
        text += fmt::format("  {}{} = {}\n", prefix, field.name, scenario::to_text(field.value));
    }
    return text;
}

std::string verdict(const Summary& summary) {
    return fmt::format("{}, {}{}{}", counted(summary.expectations, "expectation"),
                       counted(summary.failures, "failure"),
                       summary.faults > 0 ? ", " + counted(summary.faults, "fault") : "",
                       summary.refusals > 0 ? ", " + counted(summary.refusals, "refusal") : "");
}

std::string who_faulted(const scenario::FaultReport& fault) {
    return fmt::format("{} faulted in {}", fault.agent, fault.state.empty() ? "the root" : fault.state);
}

void write_timed(double time, std::string_view text) {
    write_output(fmt::format("{:9.4f}s  {}\n", time, text));
}

void write_populations(const std::vector<Census>& populations) {
    for (const Census& census : populations)
        write_output(
            fmt::format("{}: {}\n{}", census.name, counted(census.agents, "agent"), state_table(census)));
}

std::string test_lines(const scenario::TestReport& test) {
    std::string outcome(spelling_of(test.verdict));
    std::ranges::replace(outcome, '_', ' ');
    return fmt::format("  {}: {}{}{}: {}  ({}:{})\n    {}\n{}", test.state.empty() ? "the root" : test.state,
                       test.cause, test.target.empty() ? "" : ", ", test.target, outcome, test.reason.file,
                       test.reason.line, test.reason.text, field_lines("  ", test.values));
}

std::string difference_lines(const scenario::DifferenceReport& difference) {
    std::string place = difference.agent.empty() ? difference.behavior : difference.agent;
    if (!difference.variable.empty()) place += (place.empty() ? "" : ".") + difference.variable;
    return fmt::format("The replay differs at tick {}{}{}:\n  {}\n", difference.tick,
                       place.empty() ? "" : ", in ", place, difference.text);
}

class TextReporter final : public Reporter {
public:
    void moved(const scenario::TransitionReport& transition) override {
        // The root has no name, and is the innermost state of a behaviour that has no others or is parallel.
        const std::string way = transition.from.empty() && transition.to.empty()
                                    ? ""
                                    : fmt::format(" {} -> {}", transition.from, transition.to);
        write_timed(transition.time, fmt::format("{}:{}  ({})", transition.agent, way, transition.cause));
    }

    void logged(const scenario::LogReport& line) override {
        write_timed(line.time, fmt::format("{} logs: {}", line.agent, line.text));
    }

    void emitted(const scenario::EmissionReport& emission) override {
        std::string data;
        for (const ShownField& field : emission.data) {
            data += fmt::format("{}{} = {}", data.empty() ? "(" : ", ", field.name,
                                scenario::to_text(field.value));
        }
        write_timed(emission.time, fmt::format("{} emits {}{}{}", emission.agent, emission.event, data,
                                               data.empty() ? "" : ")"));
    }

    void dropped(const scenario::DropReport& message) override {
        const bool has_sender = !std::holds_alternative<std::monostate>(message.sender);
        write_timed(message.time, fmt::format("dropped {} from {} to {}: {}", message.event,
                                              has_sender ? scenario::to_text(message.sender) : "the host",
                                              scenario::to_text(message.receiver), message.reason));
    }

    void faulted(const scenario::FaultReport& fault) override {
        if (!fault.expected) return write_fault(fault);
        const Diagnostic& cause = fault.diagnostic;
        write_timed(fault.time, fmt::format("{}, as expected: {}  ({}:{})", who_faulted(fault), cause.text,
                                            cause.file, cause.line));
    }

    void printed(const scenario::AgentReport& agent) override {
        std::string states = fmt::format("{}", fmt::join(agent.states, ", "));
        if (agent.status != AgentStatus::Running) {
            const std::string_view status = spelling_of(agent.status);
            states = states.empty() ? std::string(status) : fmt::format("{} ({})", states, status);
        }
        write_output(fmt::format("{} at tick {}: {}\n{}", agent.name, agent.tick, states,
                                 field_lines("", agent.vars)));
    }

    void printed(const scenario::GroupReport& group) override {
        write_output(fmt::format("{} at tick {}: {}\n{}{}", group.census.name, group.tick,
                                 counted(group.census.agents, "agent"), state_table(group.census),
                                 field_lines("total ", group.totals)));
    }

    void migrated(const scenario::MigrationReport& report) override {
        std::string lines = report.migration.message();
        if (!lines.ends_with('\n')) lines += '\n';
        write_timed(report.time, fmt::format("{}ed at tick {}", report.step, report.tick));
        write_output(lines);
    }

    void explained(const scenario::ExplanationReport& explanation) override {
        const scenario::AgentReport& agent = explanation.agent;
        write_output(explanation.tests.empty()
                         ? fmt::format("Nothing was tested for {} in tick {}: {}.\n", agent.name, agent.tick,
                                       explanation.untested)
                         : fmt::format("Tested for {} in tick {}:\n", agent.name, agent.tick));
        for (const scenario::TestReport& test : explanation.tests) write_output(test_lines(test));
        printed(agent);
    }

    void refused(const Error& error) override { write_error(error); }

    void failed(const Diagnostic& failure) override { write_error(Error(std::vector{failure})); }

    void summarize(const Summary& summary) override {
        const std::string end =
            summary.ticks != summary.ticks_run ? fmt::format(", and ended at tick {}", summary.ticks) : "";
        write_output(fmt::format("Ran {} for {}{} ({:.6g} s).\n", summary.name,
                                 counted(summary.ticks_run, "tick"), end, summary.time));
        write_populations(summary.populations);
        write_output(fmt::format("transitions: {}\n", summary.transitions));
        write_output(time_per_tick(summary));
        write_output(fmt::format("hash: {:016x}\n", summary.hash));
        if (summary.expectations > 0 || !summary.passed()) write_output(verdict(summary) + '\n');
    }

    void summarize(const scenario::ReplaySummary& summary) override {
        if (summary.matched) {
            write_output(
                fmt::format("Replayed {}: {} matched.\n", summary.file, counted(*summary.matched, "tick")));
        }
        if (summary.cut_short) write_output("The recording was cut short, as by a crash.\n");
        if (summary.difference) write_output(difference_lines(*summary.difference));
        if (summary.difference && !summary.went_on) return;
        write_output(fmt::format("At tick {} ({:.6g} s):\n", summary.tick, summary.time));
        write_populations(summary.populations);
        write_output(fmt::format("hash: {:016x}\n", summary.hash));
    }

    void judge(const std::string& path, const Summary& summary) override {
        write_output(fmt::format("{} {} ({})\n", summary.passed() ? "PASS" : "FAIL", path, verdict(summary)));
    }

    void tally(std::size_t passed, std::size_t failed) override {
        write_output(fmt::format("{} passed, {} failed\n", passed, failed));
    }
};

}  // namespace

std::unique_ptr<Reporter> make_text_reporter() {
    return std::make_unique<TextReporter>();
}

void write_fault(const scenario::FaultReport& fault) {
    if (fault.expected || fault.earlier > Diagnostics::limit) return;
    if (fault.earlier == Diagnostics::limit) return write_note("Further faults are only counted.\n");
    Diagnostic diagnostic = fault.diagnostic;
    diagnostic.text = fmt::format("at tick {}, {}: {}", fault.tick, who_faulted(fault), diagnostic.text);
    write_error(Error(std::vector{diagnostic}));
}

std::string time_per_tick(const Summary& summary) {
    if (summary.ticks_run == 0) return {};
    const double seconds = summary.seconds_ticking / static_cast<double>(summary.ticks_run);
    std::size_t agents = 0;
    for (const Census& census : summary.populations) agents += census.agents;
    const std::string share =
        agents > 1 ? fmt::format(" ({} an agent)", duration(seconds / static_cast<double>(agents))) : "";
    return fmt::format("time per tick: {}{}\n", duration(seconds), share);
}

}  // namespace formic::cli
