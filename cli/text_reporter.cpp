#include <algorithm>

#include <fmt/format.h>

#include "base/diagnostics.hpp"
#include "base/unicode.hpp"
#include "reporter.hpp"
#include "scenario/scenario.hpp"

namespace formic::cli {
namespace {

using scenario::Census;
using scenario::Field;
using scenario::Summary;

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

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

std::string field_lines(std::string_view prefix, const std::vector<Field>& fields) {
    std::string text;
    for (const Field& field : fields) {
        text += fmt::format("  {}{} = {}\n", prefix, field.name, scenario::to_text(field.value));
    }
    return text;
}

std::string verdict(const Summary& summary) {
    return fmt::format("{}, {}{}", counted(summary.expectations, "expectation"),
                       counted(summary.failures, "failure"),
                       summary.faults > 0 ? ", " + counted(summary.faults, "fault") : "");
}

std::string who_faulted(const scenario::FaultReport& fault) {
    return fmt::format("{} faulted in {}", fault.agent, fault.state.empty() ? "the root" : fault.state);
}

void write_timed(double time, std::string_view text) {
    write_output(fmt::format("{:9.4f}s  {}\n", time, text));
}

class TextReporter final : public Reporter {
public:
    void moved(const scenario::TransitionReport& transition) override {
        write_timed(transition.time, fmt::format("{}: {} -> {}  ({})", transition.agent, transition.from,
                                                 transition.to, transition.cause));
    }

    void logged(const scenario::LogReport& line) override {
        write_timed(line.time, fmt::format("{} logs: {}", line.agent, line.text));
    }

    void emitted(const scenario::EmissionReport& emission) override {
        std::string data;
        for (const Field& field : emission.data) {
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
            const std::string_view status = scenario::name_of(agent.status);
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

    void failed(const Diagnostic& failure) override { write_error(Error(std::vector{failure})); }

    void summarize(const Summary& summary) override {
        write_output(fmt::format("Ran {} for {} ({:.6g} s).\n", summary.name, counted(summary.ticks, "tick"),
                                 summary.time));
        for (const Census& census : summary.populations) {
            write_output(
                fmt::format("{}: {}\n{}", census.name, counted(census.agents, "agent"), state_table(census)));
        }
        write_output(fmt::format("transitions: {}\n", summary.transitions));
        write_output(time_per_tick(summary));
        write_output(fmt::format("hash: {:016x}\n", summary.hash));
        if (summary.expectations > 0 || !summary.passed()) write_output(verdict(summary) + '\n');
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
    if (summary.ticks == 0) return {};
    const double seconds = summary.seconds_ticking / static_cast<double>(summary.ticks);
    std::size_t agents = 0;
    for (const Census& census : summary.populations) agents += census.agents;
    const std::string share =
        agents > 1 ? fmt::format(" ({} an agent)", duration(seconds / static_cast<double>(agents))) : "";
    return fmt::format("time per tick: {}{}\n", duration(seconds), share);
}

}  // namespace formic::cli
