#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "formats/reading.hpp"
#include "scenario/numbers.hpp"
#include "scenario/reader.hpp"

namespace formic::scenario {
namespace {

using formats::Node;
using Kind = Expectation::Kind;

constexpr std::array<std::string_view, 2> range_keys{"min", "max"};
constexpr std::array<std::string_view, 4> keywords{"in", "alive", "count_in", "sum_of"};

class ExpectationReader {
public:
    ExpectationReader(Reader& reader, const Target& target)
        : reader_(reader), diagnostics_(reader.diagnostics), target_(target) {}

    void read() {
        const Text& name = target_.name;
        if (!target_.who) return variable(Kind::Global, reader_.names.global(name));
        if (!reader_.names.declares(*target_.who, name.value)) {
            if (name.value == "in") return in();
            if (name.value == "alive") return alive();
            if (name.value == "count_in") return count_in();
            if (name.value == "sum_of") return sum_of();
        }
        variable(Kind::Variable, reader_.names.variable(*target_.who, name, keywords));
    }

private:
    void add(Kind kind, const Text& subject, Wanted wanted = {}) {
        reader_.scenario.steps.emplace_back(
            Expectation{kind, target_.who.value_or(Selection{}), subject, std::move(wanted)});
    }

    // With no type it is a count or a sum, which may be larger than any int.
    Numbers numbers(const Node& node, std::optional<Type> type) {
        if (type) {
            const auto value = formats::read_value(node, *type, diagnostics_);
            return value ? parts_of(*value) : Numbers{};
        }
        const auto number = formats::read_number(node, diagnostics_);
        return number ? Numbers{*number} : Numbers{};
    }

    Range range(const Node& node, std::optional<Type> type = {}) {
        if (node.entries.empty()) {
            const Numbers exact = numbers(node, type);
            return {exact, exact};
        }
        formats::check_keys(node, range_keys, "a range", diagnostics_);
        Range limits;
        if (const Node* min = node.find("min")) limits.min = numbers(*min, type);
        if (const Node* max = node.find("max")) limits.max = numbers(*max, type);
        for (std::size_t i = 0; i < std::min(limits.min.size(), limits.max.size()); ++i) {
            if (limits.min[i] > limits.max[i]) diagnostics_.error(node.text.where, "'min' is above 'max'");
        }
        return limits;
    }

    void variable(Kind kind, const runtime::Variable* declared) {
        if (declared == nullptr) return;
        const Type type = declared->type();
        if (is_numeric(type)) return add(kind, target_.name, range(target_.value, type));
        if (const auto given = read_constant(reader_, target_.value, type)) add(kind, target_.name, *given);
    }

    void in() {
        const std::span<const Node> states = formats::one_or_many(target_.value);
        if (states.empty()) formats::report_expected(target_.value, "a state", diagnostics_);
        for (const Node& node : states) {
            const auto state = formats::read_text(node, "a state", diagnostics_);
            if (state && reader_.names.check_state(*target_.who, *state)) add(Kind::In, *state);
        }
    }

    void alive() {
        const Node& node = target_.value;
        if (!target_.who->member && !formats::parse_bool(node.text.value)) {
            add(Kind::CountAlive, target_.name, range(node));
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
            const Range wanted = range(count);
            if (reader_.names.check_state(*target_.who, state)) add(Kind::CountIn, state, wanted);
        }
    }

    void sum_of() {
        for (const auto& [name, total] : entries("variables and sums, such as {hp: 300}")) {
            add(Kind::Sum, name, range(total));
            const runtime::Variable* declared = reader_.names.variable(*target_.who, name);
            if (declared == nullptr || can_sum(declared->type())) continue;
            diagnostics_.error(name.where,
                               fmt::format("'{}' has type {}; only floats, ints and bools have a sum",
                                           name.value, name_of(declared->type())));
        }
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
