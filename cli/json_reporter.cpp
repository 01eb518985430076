#include <array>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "reporter.hpp"

namespace formic::cli {
namespace {

using scenario::Census;
using scenario::Summary;

// Lines are put together as text: nlohmann-json would print 4 as 4.0, and not every float at its shortest.
using Json = std::string;
using Members = std::vector<std::pair<std::string_view, Json>>;

Json string(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Json number(double value) {
    return std::isfinite(value) ? fmt::to_string(value) : "null";
}

Json whole(std::uint64_t value) {
    return fmt::to_string(value);
}

template <class Items, class Convert>
Json array(const Items& items, Convert convert) {
    std::vector<Json> converted;
    converted.reserve(items.size());
    for (const auto& item : items) converted.push_back(convert(item));
    return fmt::format("[{}]", fmt::join(converted, ", "));
}

Json object(const Members& members) {
    Json text = "{";
    for (const auto& [key, value] : members) {
        text += fmt::format("{}{}: {}", text.size() > 1 ? ", " : "", string(key), value);
    }
    return text + '}';
}

Json shown(const scenario::Shown& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return fmt::to_string(*flag);
    if (const auto* text = std::get_if<std::string>(&value)) return string(*text);
    if (const auto* parts = std::get_if<scenario::Numbers>(&value)) {
        return parts->size() == 1 ? number(parts->front()) : array(*parts, number);
    }
    return "null";
}

Json fields(const std::vector<scenario::Field>& list) {
    Members members;
    for (const scenario::Field& field : list) members.emplace_back(field.name, shown(field.value));
    return object(members);
}

Json state_counts(const Census& census) {
    Members members;
    for (const auto& state : census.states) members.emplace_back(state.path, whole(state.agents));
    return object(members);
}

void write_line(const Members& members) {
    write_output(object(members) + '\n');
}

Members located(std::string_view key, const Diagnostic& diagnostic) {
    return {{key, string(diagnostic.text)},
            {"file", string(diagnostic.file)},
            {"line", whole(diagnostic.line)},
            {"column", whole(diagnostic.column)}};
}

Json populations(const std::vector<Census>& list) {
    Members members;
    for (const Census& census : list) {
        members.emplace_back(census.name,
                             object({{"agents", whole(census.agents)}, {"states", state_counts(census)}}));
    }
    return object(members);
}

Json hex(std::uint64_t hash) {
    return string(fmt::format("{:016x}", hash));
}

Json string_or_null(const std::string& text) {
    return text.empty() ? "null" : string(text);
}

Json change(const Change& changed) {
    constexpr std::array parts{"variable", "state", "timer", "tree", "stack", "squad"};
    constexpr std::array fates{"kept", "added", "reset", "dropped"};
    return object({{"behavior", string(changed.behavior)},
                   {"part", string(parts[static_cast<std::size_t>(changed.part)])},
                   {"name", string(changed.name)},
                   {"fate", string(fates[static_cast<std::size_t>(changed.fate)])},
                   {"detail", string(changed.detail)},
                   {"agents", whole(changed.agents)}});
}

Json reading(const scenario::Field& value) {
    return object({{"code", string(value.name)}, {"value", shown(value.value)}});
}

Json difference(const scenario::DifferenceReport& found) {
    return object({{"tick", whole(found.tick)},
                   {"behavior", string_or_null(found.behavior)},
                   {"agent", string_or_null(found.agent)},
                   {"variable", string_or_null(found.variable)},
                   {"text", string(found.text)}});
}

Members summary_members(const Summary& summary) {
    return {{"name", string(summary.name)},
            {"ticks", whole(summary.ticks)},
            {"time", number(summary.time)},
            {"populations", populations(summary.populations)},
            {"transitions", whole(summary.transitions)},
            {"expectations", whole(summary.expectations)},
            {"failures", whole(summary.failures)},
            {"faults", whole(summary.faults)},
            {"refusals", whole(summary.refusals)},
            {"hash", hex(summary.hash)}};
}

class JsonReporter final : public Reporter {
public:
    void moved(const scenario::TransitionReport& transition) override {
        write_line({{"agent", string(transition.agent)},
                    {"from", string(transition.from)},
                    {"to", string(transition.to)},
                    {"time", number(transition.time)},
                    {"cause", string(transition.cause)}});
    }

    // These have no key "agent", by which a program may know the lines of `print`.
    void logged(const scenario::LogReport& line) override {
        write_line({{"log", string(line.text)}, {"by", string(line.agent)}, {"time", number(line.time)}});
    }

    void emitted(const scenario::EmissionReport& emission) override {
        write_line({{"emit", string(emission.event)},
                    {"by", string(emission.agent)},
                    {"time", number(emission.time)},
                    {"data", fields(emission.data)}});
    }

    void dropped(const scenario::DropReport& message) override {
        write_line({{"dropped", string(message.event)},
                    {"sender", shown(message.sender)},
                    {"receiver", shown(message.receiver)},
                    {"time", number(message.time)},
                    {"reason", string(message.reason)}});
    }

    void faulted(const scenario::FaultReport& fault) override {
        Members members = located("fault", fault.diagnostic);
        members.insert(members.end(), {{"by", string(fault.agent)},
                                       {"state", string(fault.state)},
                                       {"time", number(fault.time)},
                                       {"expected", shown(fault.expected)}});
        write_line(members);
        write_fault(fault);
    }

    void printed(const scenario::AgentReport& agent) override {
        Members members{{"agent", string(agent.name)},
                        {"tick", whole(agent.tick)},
                        {"states", array(agent.states, string)},
                        {"vars", fields(agent.vars)}};
        if (agent.status == AgentStatus::Dead) members.emplace_back("alive", "false");
        write_line(members);
    }

    void printed(const scenario::GroupReport& group) override {
        write_line({{"group", string(group.census.name)},
                    {"tick", whole(group.tick)},
                    {"agents", whole(group.census.agents)},
                    {"states", state_counts(group.census)},
                    {"totals", fields(group.totals)}});
    }

    void migrated(const scenario::MigrationReport& report) override {
        write_line({{"migration", string(report.step)},
                    {"tick", whole(report.tick)},
                    {"changes", array(report.migration.changes, change)}});
    }

    void explained(const scenario::ExplanationReport& explanation) override {
        const Members who{{"by", string(explanation.agent.name)}, {"tick", whole(explanation.agent.tick)}};
        if (explanation.tests.empty())
            write_line({{"untested", string(explanation.untested)}, who[0], who[1]});
        for (const scenario::TestReport& test : explanation.tests) {
            Members members = located("reason", test.reason);
            members.insert(members.begin(), {{"tested", string(test.cause)},
                                             who[0],
                                             who[1],
                                             {"state", string(test.state)},
                                             {"target", string_or_null(test.target)},
                                             {"verdict", string(name_of(test.verdict))},
                                             {"values", array(test.values, reading)}});
            write_line(members);
        }
        printed(explanation.agent);
    }

    void refused(const Error& error) override {
        for (const Diagnostic& diagnostic : error.diagnostics()) write_line(located("refusal", diagnostic));
        write_error(error);
    }

    void failed(const Diagnostic& failure) override {
        write_line(located("failure", failure));
        write_error(Error(std::vector{failure}));
    }

    // The timing stays out of the output, so that equal runs give equal bytes.
    void summarize(const Summary& summary) override {
        write_line(summary_members(summary));
        write_note(time_per_tick(summary));
    }

    void summarize(const scenario::ReplaySummary& summary) override {
        write_line({{"file", string(summary.file)},
                    {"matched", summary.matched ? whole(*summary.matched) : "null"},
                    {"cut_short", shown(summary.cut_short)},
                    {"difference", summary.difference ? difference(*summary.difference) : "null"},
                    {"tick", whole(summary.tick)},
                    {"time", number(summary.time)},
                    {"populations", populations(summary.populations)},
                    {"hash", hex(summary.hash)}});
    }

    void judge(const std::string& path, const Summary& summary) override {
        Members members = summary_members(summary);
        members.emplace(members.begin(), "file", string(path));
        write_line(members);
    }

    void tally(std::size_t /*passed*/, std::size_t /*failed*/) override {}
};

}  // namespace

std::unique_ptr<Reporter> make_json_reporter() {
    return std::make_unique<JsonReporter>();
}

}  // namespace formic::cli
