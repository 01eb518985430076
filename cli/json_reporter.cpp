#include <fmt/core.h>

#include "base/wording.hpp"
#include "json.hpp"
#include "reporter.hpp"

namespace formic::cli {
namespace {

using scenario::Census;
using scenario::Summary;

Json fields(const std::vector<scenario::ShownField>& list);

Json shown(const scenario::Shown& value) {
    if (const auto* whole = std::get_if<scenario::ShownItems>(&value)) {
        if (whole->is_map) return fields(whole->items);
        Json::array_t items;
        for (const scenario::ShownField& item : whole->items) items.push_back(shown(item.value));
        return items;
    }
    if (const auto* flag = std::get_if<bool>(&value)) return *flag;
    if (const auto* text = std::get_if<std::string>(&value)) return *text;
    if (const auto* parts = std::get_if<scenario::Numbers>(&value))
        return parts->size() == 1 ? Json(parts->front()) : Json(*parts);
    return nullptr;
}

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json fields(const std::vector<scenario::ShownField>& list) {
    Json::object_t json;
    for (const scenario::ShownField& field : list) json.emplace_back(field.name, shown(field.value));
    return json;
}

Json state_counts(const Census& census) {
    Json::object_t json;
    for (const auto& state : census.states) json.emplace_back(state.path, state.agents);
    return json;
}

/// One object, with the members of `first` and then those of `more`.
void write_line(Json first, const Json& more = Json::object()) {
    first.update(more);
    write_output(json_line(first));
}

/// The diagnostic's text under `key`, and then its place.
Json located(const char* key, const Diagnostic& diagnostic) {
    return {{key, diagnostic.text},
            {"file", diagnostic.file},
            {"line", diagnostic.line},
            {"column", diagnostic.column}};
}

Json populations(const std::vector<Census>& list) {
    Json::object_t json;
    for (const Census& census : list)
        json.emplace_back(census.name, Json{{"agents", census.agents}, {"states", state_counts(census)}});
    return json;
}

std::string hex(std::uint64_t hash) {
    return fmt::format("{:016x}", hash);
}

Json change(const Change& changed) {
    return {{"behavior", changed.behavior}, {"part", spelling_of(changed.part)},
            {"name", changed.name},         {"fate", spelling_of(changed.fate)},
            {"detail", changed.detail},     {"agents", changed.agents}};
}

Json difference(const scenario::DifferenceReport& found) {
    return {{"tick", found.tick},
            {"behavior", text_or_null(found.behavior)},
            {"agent", text_or_null(found.agent)},
            {"variable", text_or_null(found.variable)},
            {"text", found.text}};
}

Json totals(const Summary& summary) {
    return {{"name", summary.name},
            {"ticks", summary.ticks},
            {"time", summary.time},
            {"populations", populations(summary.populations)},
            {"transitions", summary.transitions},
            {"expectations", summary.expectations},
            {"failures", summary.failures},
            {"faults", summary.faults},
            {"refusals", summary.refusals},
            {"hash", hex(summary.hash)}};
}

class JsonReporter final : public Reporter {
public:
    void moved(const scenario::TransitionReport& transition) override {
        write_line({{"agent", transition.agent},
                    {"from", transition.from},
                    {"to", transition.to},
                    {"time", transition.time},
                    {"cause", transition.cause}});
    }

    // These have no key "agent", by which a program may know the lines of `print`.
    void logged(const scenario::LogReport& line) override {
        write_line({{"log", line.text}, {"by", line.agent}, {"time", line.time}});
    }

    void emitted(const scenario::EmissionReport& emission) override {
        write_line({{"emit", emission.event},
                    {"by", emission.agent},
                    {"time", emission.time},
                    {"data", fields(emission.data)}});
    }

    void dropped(const scenario::DropReport& message) override {
        write_line({{"dropped", message.event},
                    {"sender", shown(message.sender)},
                    {"receiver", shown(message.receiver)},
                    {"time", message.time},
                    {"reason", message.reason}});
    }

    void faulted(const scenario::FaultReport& fault) override {
        write_line(located("fault", fault.diagnostic), {{"by", fault.agent},
                                                        {"state", fault.state},
                                                        {"time", fault.time},
                                                        {"expected", fault.expected}});
        write_fault(fault);
    }

    void printed(const scenario::AgentReport& agent) override {
        Json json = {{"agent", agent.name},
                     {"tick", agent.tick},
                     {"states", agent.states},
                     {"vars", fields(agent.vars)}};
        if (agent.status == AgentStatus::Dead) json["alive"] = false;
        write_line(json);
    }

    void printed(const scenario::GroupReport& group) override {
        write_line({{"group", group.census.name},
                    {"tick", group.tick},
                    {"agents", group.census.agents},
                    {"states", state_counts(group.census)},
                    {"totals", fields(group.totals)}});
    }

    void migrated(const scenario::MigrationReport& report) override {
        Json::array_t changes;
        for (const Change& changed : report.migration.changes) changes.push_back(change(changed));
        write_line({{"migration", report.step}, {"tick", report.tick}, {"changes", changes}});
    }

    void explained(const scenario::ExplanationReport& explanation) override {
        const scenario::AgentReport& agent = explanation.agent;
        if (explanation.tests.empty())
            write_line({{"untested", explanation.untested}, {"by", agent.name}, {"tick", agent.tick}});
        for (const scenario::TestReport& test : explanation.tests) {
            Json::array_t values;
            for (const scenario::ShownField& field : test.values)
                values.push_back({{"code", field.name}, {"value", shown(field.value)}});
            write_line({{"tested", test.cause},
                        {"by", agent.name},
                        {"tick", agent.tick},
                        {"state", test.state},
                        {"target", text_or_null(test.target)},
                        {"verdict", spelling_of(test.verdict)},
                        {"values", values}},
                       located("reason", test.reason));
        }
        printed(agent);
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
        write_line(totals(summary));
        write_note(time_per_tick(summary));
    }

    void summarize(const scenario::ReplaySummary& summary) override {
        write_line({{"file", summary.file},
                    {"matched", summary.matched ? Json(*summary.matched) : Json()},
                    {"cut_short", summary.cut_short},
                    {"difference", summary.difference ? difference(*summary.difference) : Json()},
                    {"tick", summary.tick},
                    {"time", summary.time},
                    {"populations", populations(summary.populations)},
                    {"hash", hex(summary.hash)}});
    }

    void judge(const std::string& path, const Summary& summary) override {
        write_line({{"file", path}}, totals(summary));
    }

    void tally(std::size_t /*passed*/, std::size_t /*failed*/) override {}
};

}  // namespace

std::unique_ptr<Reporter> make_json_reporter() {
    return std::make_unique<JsonReporter>();
}

}  // namespace formic::cli
