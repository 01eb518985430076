// The `send` step and the `emitted` expectation.
#include <array>

#include "formats/reading.hpp"
#include "tools/scenario/reader.hpp"

namespace formic::scenario {
namespace {

using formats::Node;

constexpr std::array<std::string_view, 5> send_keys{"to", "event", "data", "from", "after"};
constexpr std::array<std::string_view, 3> emitted_keys{"event", "data", "count"};

std::optional<Text> read_event_name(Reader& reader, const Node& node) {
    return formats::read_text(node, "the name of an event", reader.diagnostics);
}

/// Calls `take(name, type, value)` for each field under `data` that the event has.
template <class Take>
void read_data(Reader& reader, const Node& map, const ReflectedEvent& event, Take take) {
    const Node* data = map.find("data");
    if (data == nullptr) return;
    for (const auto& [name, value] :
         formats::read_entries(*data, "fields and values, such as {damage: 40}", reader.diagnostics)) {
        if (const ReflectedVariable* field = reader.names.field(event, name))
            take(name, field->type.base, value);
    }
}

void add_send(Reader& reader, const Node& map, Send message) {
    const ReflectedEvent* event = reader.names.event(message.to, message.event);
    if (event == nullptr) return;
    read_data(reader, map, *event, [&](const Text& name, Type type, const Node& value) {
        if (const auto given = read_given(reader, value, type)) message.data.push_back({name, *given});
    });
    reader.scenario.steps.emplace_back(std::move(message));
}

void read_one_emitted(Reader& reader, const Selection& who, const Node& node) {
    const bool spelt_right = formats::check_keys(node, emitted_keys, "'emitted'", reader.diagnostics);
    const Node* written = node.kind == Node::Kind::Map ? node.find("event") : &node;
    if (written == nullptr) {
        if (spelt_right) reader.diagnostics.error(node.text.where, "'emitted' needs 'event'");
        return;
    }
    const std::optional<Text> name = read_event_name(reader, *written);
    const ReflectedEvent* event = name ? reader.names.emitted_event(who, *name) : nullptr;
    if (event == nullptr) return;
    const Node* count = node.find("count");
    Expectation step{Expectation::Kind::Emitted, who, *name,
                     count != nullptr ? read_range(reader, *count) : Range{.min = {1}}};
    read_data(reader, node, *event, [&](const Text& field, Type type, const Node& value) {
        if (const auto wanted = read_wanted(reader, value, type)) step.data.push_back({field.value, *wanted});
    });
    reader.scenario.steps.emplace_back(std::move(step));
}

}  // namespace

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
    Send message;
    if (const Node* from = map.find("from")) {
        message.sender = read_constant(reader, *from, Type::Agent).value_or(message.sender);
    }
    if (const Node* after = map.find("after")) message.delay = read_delay(reader, *after);
    const std::optional<Text> name = read_event_name(reader, *event);
    for (const Selection& who : read_selections(reader, *to)) {
        if (name) add_send(reader, map, {who, *name, {}, message.sender, message.delay});
    }
}

void read_emitted(Reader& reader, const Selection& who, const Node& node) {
    const std::span<const Node> items = formats::one_or_many(node);
    if (items.empty()) formats::report_expected(node, "the name of an event", reader.diagnostics);
    for (const Node& item : items) read_one_emitted(reader, who, item);
}

}  // namespace formic::scenario
