#include <fmt/core.h>

#include "base/wording.hpp"
#include "json_line.hpp"
#include "reporter.hpp"

namespace formic::cli {
namespace {

using scenario::Census;
using scenario::Summary;

std::string shown(const scenario::Shown& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    if (const auto* text = std::get_if<std::string>(&value)) return json_text(*text);
    if (const auto* parts = std::get_if<scenario::Numbers>(&value)) {
        return parts->size() == 1 ? json_number(parts->front()) : json_array(*parts, json_number);
    }
    return "null";
}

std::string fields(const std::vector<scenario::Field>& list) {
    JsonLine json;
    for (const scenario::Field& field : list) json.raw(field.name, shown(field.value));
    return json.object();
}

std::string state_counts(const Census& census) {
    JsonLine json;
    for (const auto& state : census.states) json.count(state.path, state.agents);
    return json.object();
}

void write_line(const JsonLine& json) {
    write_output(json.line());
}

/// Adds the diagnostic's text under `key`, and then its place.
JsonLine located(JsonLine json, std::string_view key, const Diagnostic& diagnostic) {
    json.text(key, diagnostic.text).text("file", diagnostic.file);
    json.count("line", diagnostic.line).count("column", diagnostic.column);
    return json;
}

std::string populations(const std::vector<Census>& list) {
    JsonLine json;
    for (const Census& census : list) {
        json.raw(census.name,
                 JsonLine().count("agents", census.agents).raw("states", state_counts(census)).object());
    }
    return json.object();
}

std::string hex(std::uint64_t hash) {
    return fmt::format("{:016x}", hash);
}

std::string change(const Change& changed) {
    return JsonLine()
        .text("behavior", changed.behavior)
        .text("part", spelling_of(changed.part))
        .text("name", changed.name)
        .text("fate", spelling_of(changed.fate))
        .text("detail", changed.detail)
        .count("agents", changed.agents)
        .object();
}

std::string reading(const scenario::Field& value) {
    return JsonLine().text("code", value.name).raw("value", shown(value.value)).object();
}

std::string difference(const scenario::DifferenceReport& found) {
    return JsonLine()
        .count("tick", found.tick)
        .text_or_null("behavior", found.behavior)
        .text_or_null("agent", found.agent)
        .text_or_null("variable", found.variable)
        .text("text", found.text)
        .object();
}

void write_summary(JsonLine json, const Summary& summary) {
    write_line(json.text("name", summary.name)
                   .count("ticks", summary.ticks)
                   .number("time", summary.time)
                   .raw("populations", populations(summary.populations))
                   .count("transitions", summary.transitions)
                   .count("expectations", summary.expectations)
                   .count("failures", summary.failures)
                   .count("faults", summary.faults)
                   .count("refusals", summary.refusals)
                   .text("hash", hex(summary.hash)));
}

class JsonReporter final : public Reporter {
public:
    void moved(const scenario::TransitionReport& transition) override {
        write_line(JsonLine()
                       .text("agent", transition.agent)
                       .text("from", transition.from)
                       .text("to", transition.to)
                       .number("time", transition.time)
                       .text("cause", transition.cause));
    }

    // These have no key "agent", by which a program may know the lines of `print`.
    void logged(const scenario::LogReport& line) override {
        write_line(JsonLine().text("log", line.text).text("by", line.agent).number("time", line.time));
    }

    void emitted(const scenario::EmissionReport& emission) override {
        write_line(JsonLine()
                       .text("emit", emission.event)
                       .text("by", emission.agent)
                       .number("time", emission.time)
                       .raw("data", fields(emission.data)));
    }

    void dropped(const scenario::DropReport& message) override {
        write_line(JsonLine()
                       .text("dropped", message.event)
                       .raw("sender", shown(message.sender))
                       .raw("receiver", shown(message.receiver))
                       .number("time", message.time)
                       .text("reason", message.reason));
    }

    void faulted(const scenario::FaultReport& fault) override {
        write_line(located({}, "fault", fault.diagnostic)
                       .text("by", fault.agent)
                       .text("state", fault.state)
                       .number("time", fault.time)
                       .flag("expected", fault.expected));
        write_fault(fault);
    }

    void printed(const scenario::AgentReport& agent) override {
        JsonLine json;
        json.text("agent", agent.name).count("tick", agent.tick);
        json.texts("states", agent.states).raw("vars", fields(agent.vars));
        if (agent.status == AgentStatus::Dead) json.flag("alive", false);
        write_line(json);
    }

    void printed(const scenario::GroupReport& group) override {
        write_line(JsonLine()
                       .text("group", group.census.name)
                       .count("tick", group.tick)
                       .count("agents", group.census.agents)
                       .raw("states", state_counts(group.census))
                       .raw("totals", fields(group.totals)));
    }

    void migrated(const scenario::MigrationReport& report) override {
        write_line(JsonLine()
                       .text("migration", report.step)
                       .count("tick", report.tick)
                       .raw("changes", json_array(report.migration.changes, change)));
    }

    void explained(const scenario::ExplanationReport& explanation) override {
        const auto about_agent = [&](std::string_view key, std::string_view text) -> JsonLine {
            const scenario::AgentReport& agent = explanation.agent;
            return JsonLine().text(key, text).text("by", agent.name).count("tick", agent.tick);
        };
        if (explanation.tests.empty()) write_line(about_agent("untested", explanation.untested));
        for (const scenario::TestReport& test : explanation.tests) {
            write_line(located(about_agent("tested", test.cause)
                                   .text("state", test.state)
                                   .text_or_null("target", test.target)
                                   .text("verdict", spelling_of(test.verdict))
                                   .raw("values", json_array(test.values, reading)),
                               "reason", test.reason));
        }
        printed(explanation.agent);
    }

    void refused(const Error& error) override {
        for (const Diagnostic& diagnostic : error.diagnostics())
            write_line(located({}, "refusal", diagnostic));
        write_error(error);
    }

    void failed(const Diagnostic& failure) override {
        write_line(located({}, "failure", failure));
        write_error(Error(std::vector{failure}));
    }

    // The timing stays out of the output, so that equal runs give equal bytes.
    void summarize(const Summary& summary) override {
        write_summary({}, summary);
        write_note(time_per_tick(summary));
    }

    void summarize(const scenario::ReplaySummary& summary) override {
        write_line(JsonLine()
                       .text("file", summary.file)
                       .raw("matched", summary.matched ? std::to_string(*summary.matched) : "null")
                       .flag("cut_short", summary.cut_short)
                       .raw("difference", summary.difference ? difference(*summary.difference) : "null")
                       .count("tick", summary.tick)
                       .number("time", summary.time)
                       .raw("populations", populations(summary.populations))
                       .text("hash", hex(summary.hash)));
    }

    void judge(const std::string& path, const Summary& summary) override {
        write_summary(JsonLine().text("file", path), summary);
    }

    void tally(std::size_t /*passed*/, std::size_t /*failed*/) override {}
};

}  // namespace

std::unique_ptr<Reporter> make_json_reporter() {
    return std::make_unique<JsonReporter>();
}

}  // namespace formic::cli
