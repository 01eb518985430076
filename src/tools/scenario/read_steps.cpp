#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "base/time.hpp"
#include "formats/reading.hpp"
#include "tools/scenario/reader.hpp"

namespace formic::scenario {
namespace {

using formats::Node;

constexpr std::array<std::string_view, 5> send_keys{"to", "event", "data", "from", "after"};
/// Of `until`, in seconds.
constexpr double usual_time_limit = 60;

void read_set(Reader& reader, const Node& node) {
    for (const Target& target : read_targets(reader, node)) {
        if (const std::optional<Setting> setting = read_setting(reader, target))
            reader.scenario.steps.emplace_back(SetStep{target.who, *setting});
    }
}

void add_send(Reader& reader, const Node& map, SendStep message) {
    const ReflectedEvent* event = reader.names.event(message.to, message.event);
    if (event == nullptr) return;
    for (const auto& [name, value] : read_event_data(reader, map)) {
        const ReflectedVariable* field = reader.names.field(*event, name);
        if (field == nullptr) continue;
        if (const auto given =
                read_given(reader, value, value_type(field->type, reader.names.program(message.to))))
            message.data.push_back({name, *given});
    }
    reader.scenario.steps.emplace_back(std::move(message));
}

void read_send(Reader& reader, const Node& map) {
    if (map.kind != Node::Kind::Map) {
        return formats::report_expected(map, "a message such as {to: g, event: hit}", reader.diagnostics);
    }
    const bool spelt_right = formats::check_keys(map, send_keys, "'send'", reader.diagnostics);
    const Node* to = map.find("to");
    const Node* event = map.find("event");
    if (to == nullptr || event == nullptr) {
        if (spelt_right) reader.diagnostics.error(map.text.where, "'send' needs 'to' and 'event'");
        return;
    }
    SendStep message;
    if (const Node* from = map.find("from")) {
        message.sender = read_constant(reader, *from, {Type::Agent}).value_or(message.sender);
    }
    if (const Node* after = map.find("after")) message.delay = read_delay(reader, *after);
    const std::optional<Text> name = formats::read_text(*event, "the name of an event", reader.diagnostics);
    for (const AgentRef& who : read_selections(reader, *to)) {
        if (name) add_send(reader, map, {who, *name, {}, message.sender, message.delay});
    }
}

void read_tick(Reader& reader, const Node& node) {
    if (const auto ticks = formats::read_whole_number(node, 0, max_ticks, reader.diagnostics)) {
        reader.scenario.steps.emplace_back(Advance{*ticks});
    }
}

std::uint64_t ticks_in(double seconds, const Scenario& scenario) {
    const Flicks dt = to_flicks(scenario.dt);
    return static_cast<std::uint64_t>((to_flicks(seconds) + dt - 1) / dt);
}

std::uint64_t read_time_as_ticks(Reader& reader, const Node& node) {
    const std::optional<double> seconds = formats::read_number(node, reader.diagnostics);
    if (!seconds) return 0;
    const std::uint64_t ticks = ticks_in(*seconds, reader.scenario);
    if (!(*seconds >= 0) || to_flicks(*seconds) == longest_time || ticks > max_ticks) {
        formats::report_expected(node, fmt::format("a time of 0 to {} ticks", max_ticks), reader.diagnostics);
    }
    return ticks;
}

void read_wait(Reader& reader, const Node& node) {
    reader.scenario.steps.emplace_back(Advance{read_time_as_ticks(reader, node)});
}

void read_until(Reader& reader, const Node& node) {
    const Node* const within = reader.step->find("within");
    SharedCondition condition = read_condition(reader, node);
    const std::uint64_t ticks = within != nullptr
                                    ? read_time_as_ticks(reader, *within)
                                    : std::min(ticks_in(usual_time_limit, reader.scenario), max_ticks);
    if (condition) reader.scenario.steps.emplace_back(Until{std::move(condition), ticks});
}

void read_print(Reader& reader, const Node& node) {
    for (const AgentRef& who : read_selections(reader, node)) reader.scenario.steps.emplace_back(Print{who});
}

template <AgentStep::Kind Action>
void read_agent_step(Reader& reader, const Node& node) {
    for (const AgentRef& who : read_selections(reader, node))
        reader.scenario.steps.emplace_back(AgentStep{Action, who});
}

void read_tick_interval(Reader& reader, const Node& map) {
    if (map.entries.empty())
        formats::report_expected(map, "names and intervals, such as {g: 4}", reader.diagnostics);
    for (const auto& [name, value] : map.entries) {
        const auto who = reader.names.select(name);
        const auto interval = formats::read_whole_number(value, 1, UINT16_MAX, reader.diagnostics);
        if (!who || !interval) continue;
        reader.scenario.steps.emplace_back(
            AgentStep{AgentStep::Kind::SetTickInterval, *who, static_cast<std::uint32_t>(*interval)});
    }
}

void read_joins(Reader& reader, const Node& map) {
    if (map.entries.empty())
        formats::report_expected(map, "members and their leaders, such as {g: boss}", reader.diagnostics);
    for (const auto& [name, leader] : map.entries) {
        const auto who = reader.names.select(name);
        if (auto join = who ? read_join(reader, *who, leader) : std::nullopt)
            reader.scenario.steps.emplace_back(std::move(*join));
    }
}

void read_new_stand_ins(Reader& reader, const Node& map) {
    if (map.entries.empty())
        return formats::report_expected(map, "host functions and their results", reader.diagnostics);
    for (StandIn& stand_in : read_host(reader, map)) reader.scenario.steps.emplace_back(std::move(stand_in));
}

struct StepKind {
    std::string_view key;
    void (*read)(Reader& reader, const Node& node);
};

// To add a step: a row here, a type in `Step`, and a `perform` for it in run.cpp.
constexpr std::array<StepKind, 21> step_kinds{{
    {"set", read_set},
    {"send", read_send},
    {"tick", read_tick},
    {"wait", read_wait},
    {"until", read_until},
    {"always", read_always},
    {"expect", read_expectations},
    {"print", read_print},
    {"despawn", read_agent_step<AgentStep::Kind::Despawn>},
    {"restart", read_agent_step<AgentStep::Kind::Restart>},
    {"pause", read_agent_step<AgentStep::Kind::Pause>},
    {"resume", read_agent_step<AgentStep::Kind::Resume>},
    {"tick_interval", read_tick_interval},
    {"join", read_joins},
    {"leave", read_agent_step<AgentStep::Kind::Leave>},
    {"host", read_new_stand_ins},
    {"save", read_save},
    {"load", read_load},
    {"reload", read_reload},
    {"stream_out", read_stream_out},
    {"stream_in", read_stream_in},
}};

void read_step(Reader& reader, const formats::Entry& step) {
    std::vector<std::string_view> keys;
    for (const StepKind& kind : step_kinds) {
        if (kind.key == step.key.value) return kind.read(reader, step.value);
        keys.push_back(kind.key);
    }
    if (step.key.value == "within")
        return reader.diagnostics.error(step.key.where, "'within' stands beside 'until', in the same step");
    keys.emplace_back("within");
    formats::report_unknown_key(step.key, keys, "a step", reader.diagnostics);
}

// The step may be meant for the version that is broken, so its errors do not keep the others from running.
void read_step_leniently(Reader& reader, const formats::Entry& step) {
    Diagnostics earlier = std::exchange(reader.diagnostics, {});
    std::vector<Step>& steps = reader.scenario.steps;
    const auto known = static_cast<std::ptrdiff_t>(steps.size());
    read_step(reader, step);
    const Diagnostics own = std::exchange(reader.diagnostics, std::move(earlier));
    if (!own.failed()) return;
    steps.erase(steps.begin() + known, steps.end());
    steps.emplace_back(RefusedStep{own.to_error()});
}

}  // namespace

void read_steps(Reader& reader, const Node& list) {
    const std::span<const Node> nodes = formats::one_or_many(list);
    for (const Node& node : nodes) {
        reader.next_step = &node != &nodes.back() ? &node + 1 : nullptr;
        if (node.entries.empty()) {
            formats::report_expected(node, "a step such as 'tick: 1'", reader.diagnostics);
            continue;
        }
        reader.step = &node;
        const bool is_until = node.find("until") != nullptr;
        std::vector<const formats::Entry*> keys;
        for (const formats::Entry& entry : node.entries) {
            if (!is_until || entry.key.value != "within") keys.push_back(&entry);
        }
        const formats::Entry& step = *keys.front();
        if (reader.after_broken_reload && step.key.value != "reload") {
            read_step_leniently(reader, step);
        } else {
            read_step(reader, step);
        }
        if (keys.size() > 1) {
            reader.diagnostics.error(
                keys[1]->key.where,
                step.key.value == "until"
                    ? "only 'within' can stand beside 'until'; start a new step with '- '"
                    : "a step has one key; start a new step with '- ', or indent this further");
        }
    }
}

}  // namespace formic::scenario
