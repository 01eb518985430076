#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "formats/reading.hpp"
#include "tools/scenario/numbers.hpp"
#include "tools/scenario/reader.hpp"

namespace formic::scenario {
namespace {

using formats::Node;
using Kind = Expectation::Kind;

constexpr std::array<std::string_view, 12> keywords{"in",     "not_in",  "alive",    "status",
                                                    "fault",  "emitted", "count_in", "sum_of",
                                                    "leader", "slot",    "called",   "halted"};
constexpr std::array<std::string_view, 2> call_keys{"arguments", "count"};
constexpr std::array<std::string_view, 3> emitted_keys{"event", "data", "count"};

// Any other value is a count, or a range of counts.
bool describes_calls(const Node& node) {
    if (node.find("arguments") != nullptr) return true;
    return !node.entries.empty() && node.find("min") == nullptr && node.find("max") == nullptr;
}

void read_one_emitted(Reader& reader, const AgentRef& who, const Node& node) {
    const bool spelt_right = formats::check_keys(node, emitted_keys, "'emitted'", reader.diagnostics);
    const Node* written = node.kind == Node::Kind::Map ? node.find("event") : &node;
    if (written == nullptr) {
        if (spelt_right) reader.diagnostics.error(node.text.where, "'emitted' needs 'event'");
        return;
    }
    const std::optional<Text> name = formats::read_text(*written, "the name of an event", reader.diagnostics);
    const ReflectedEvent* event = name ? reader.names.emitted_event(who, *name) : nullptr;
    if (event == nullptr) return;
    const Node* count = node.find("count");
    Expectation step{Expectation::Kind::Emitted, who, *name,
                     count != nullptr ? read_range(reader, *count) : PartLimits{.min = {1}}};
    for (const auto& [key, value] : read_event_data(reader, node)) {
        const ReflectedVariable* field = reader.names.field(*event, key);
        if (field == nullptr) continue;
        if (const auto wanted =
                read_wanted(reader, value, value_type(field->type, reader.names.program(who))))
            step.data.push_back({key.value, *wanted});
    }
    reader.scenario.steps.emplace_back(std::move(step));
}

void read_emitted(Reader& reader, const AgentRef& who, const Node& node) {
    const std::span<const Node> items = formats::one_or_many(node);
    if (items.empty()) formats::report_expected(node, "the name of an event", reader.diagnostics);
    for (const Node& item : items) read_one_emitted(reader, who, item);
}

class ExpectationReader {
public:
    ExpectationReader(Reader& reader, const Target& target)
        : reader_(reader), diagnostics_(reader.diagnostics), target_(target) {}

    void read() {
        const Text& name = target_.name;
        if (!target_.who) return variable(Kind::Global);
        if (!target_.part && !reader_.names.declares(*target_.who, name.value)) {
            if (name.value == "in") return in(Kind::In);
            if (name.value == "not_in") return in(Kind::NotIn);
            if (name.value == "alive") return alive();
            if (name.value == "status") return status();
            if (name.value == "fault") return fault();
            if (name.value == "emitted") return read_emitted(reader_, *target_.who, target_.value);
            if (name.value == "count_in") return count_in();
            if (name.value == "sum_of") return sum_of();
            if (name.value == "leader") return value(Kind::Leader, {Type::Agent});
            if (name.value == "slot") return value(Kind::Slot, {Type::Int});
            if (name.value == "called") return calls(Kind::Called);
            if (name.value == "halted") return calls(Kind::Halted);
        }
        variable(Kind::Variable);
    }

private:
    void add(Kind kind, const Text& subject, Wanted wanted = {},
             const ReflectedVariable* declared = nullptr) {
        reader_.scenario.steps.emplace_back(
            Expectation{kind,
                        target_.who.value_or(AgentRef{}),
                        subject,
                        std::move(wanted),
                        {},
                        declared != nullptr ? std::optional(declared->type.base) : std::nullopt});
    }

    void value(Kind kind, const ValueType& type, const ReflectedVariable* declared = nullptr) {
        if (auto wanted = read_wanted(reader_, target_.value, type))
            add(kind, target_.name, std::move(*wanted), declared);
    }

    void variable(Kind kind) {
        const ReflectedVariable* declared = variable_of(reader_, target_, keywords);
        if (declared == nullptr) return;
        const ReflectedType& type = declared->type;
        if (!is_collection(type.base))
            return value(kind, value_type(type, owner_of(reader_, target_)), declared);
        Expectation step{.kind = kind,
                         .who = target_.who.value_or(AgentRef{}),
                         .subject = target_.name,
                         .type = type.base};
        if (read_wanted_items(reader_, target_, type, step))
            reader_.scenario.steps.emplace_back(std::move(step));
    }

    void status() {
        constexpr std::string_view what = "running, paused, finished, faulted or despawned";
        const Node& node = target_.value;
        if (std::ranges::find(status_names, node.text.value) == status_names.end()) {
            return formats::report_expected(node, what, diagnostics_);
        }
        add(Kind::Status, node.text);
    }

    void fault() {
        const auto part = formats::read_text(target_.value, "a part of the fault's message", diagnostics_);
        if (part) add(Kind::Fault, *part);
    }

    void in(Kind kind) {
        const std::span<const Node> states = formats::one_or_many(target_.value);
        if (states.empty()) formats::report_expected(target_.value, "a state", diagnostics_);
        for (const Node& node : states) {
            const auto state = formats::read_text(node, "a state", diagnostics_);
            if (state && reader_.names.check_state(*target_.who, *state)) add(kind, *state);
        }
    }

    void alive() {
        const Node& node = target_.value;
        const bool is_population = reader_.scenario.agents[target_.who->entry].is_population;
        if (is_population || (!target_.who->member && !formats::parse_bool(node.text.value))) {
            add(Kind::CountAlive, target_.name, read_range(reader_, node));
        } else if (const auto flag = formats::read_bool(node, diagnostics_)) {
            add(Kind::Alive, target_.name, Given(Value(*flag)));
        }
    }

    std::span<const formats::Entry> entries(std::string_view what) {
        if (target_.value.entries.empty()) formats::report_expected(target_.value, what, diagnostics_);
        return target_.value.entries;
    }

    void count_in() {
        for (const auto& [state, count] : entries("states and counts, such as {idle: 3}")) {
            const PartLimits wanted = read_range(reader_, count);
            if (reader_.names.check_state(*target_.who, state)) add(Kind::CountIn, state, wanted);
        }
    }

    void sum_of() {
        for (const auto& [name, total] : entries("variables and sums, such as {hp: 300}")) {
            const ReflectedVariable* declared = reader_.names.variable(*target_.who, name);
            add(Kind::Sum, name, read_range(reader_, total), declared);
            if (declared == nullptr || can_sum(declared->type.base)) continue;
            diagnostics_.error(name.where,
                               fmt::format("'{}' has type {}; only floats, ints and bools have a sum",
                                           name.value, name_of(declared->type.base)));
        }
    }

    void calls(Kind kind) {
        for (const auto& [name, count] : entries("host functions and counts, such as {walk_to: 2}")) {
            const ReflectedFunction* function = reader_.names.host_function(*target_.who, name);
            if (kind == Kind::Halted || !describes_calls(count)) {
                add(kind, name, read_range(reader_, count));
            } else if (function != nullptr) {
                calls_with_arguments(name, *function, count);
            }
            if (!reader_.scenario.host_files.empty() && !reader_.written_stand_ins.contains(name.value))
                diagnostics_.error(name.where, "only the calls of a stand-in are counted, not those of Lua");
            if (function == nullptr || function->kind == ReflectedFunction::Kind::Task ||
                kind != Kind::Halted)
                continue;
            diagnostics_.error(name.where, fmt::format("'{}' is no task, so it is never halted", name.value));
        }
    }

    void calls_with_arguments(const Text& name, const ReflectedFunction& function, const Node& map) {
        formats::check_keys(map, call_keys, "an expected call", diagnostics_);
        const Node* count = map.find("count");
        Expectation step{Kind::Called, *target_.who, name,
                         count != nullptr ? read_range(reader_, *count) : PartLimits{.min = {1}}};
        if (const Node* list = map.find("arguments")) step.arguments = read_arguments(function, *list);
        reader_.scenario.steps.emplace_back(std::move(step));
    }

    std::vector<WantedArgument> read_arguments(const ReflectedFunction& function, const Node& list) {
        std::vector<WantedArgument> arguments;
        if (list.kind != Node::Kind::List || list.items.size() != function.arguments.size()) {
            std::vector<std::string_view> types;
            for (const ReflectedType& type : function.arguments) types.push_back(name_of(type.base));
            diagnostics_.error(list.text.where,
                               fmt::format("expected a list with a value for each argument of '{}': [{}]",
                                           function.name, fmt::join(types, ", ")));
            return arguments;
        }
        for (const Node& item : list.items) {
            const ValueType type =
                value_type(function.arguments[arguments.size()], reader_.names.program(*target_.who));
            arguments.push_back(
                {type.base, item.kind == Node::Kind::Null ? std::nullopt : read_wanted(reader_, item, type)});
        }
        return arguments;
    }

    Reader& reader_;
    Diagnostics& diagnostics_;
    const Target& target_;
};

}  // namespace

void read_expectations(Reader& reader, const Node& map) {
    for (const Target& target : read_targets(reader, map)) ExpectationReader(reader, target).read();
}

}  // namespace formic::scenario
