#include "tools/scenario/observe_items.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "tools/scenario/numbers.hpp"

namespace formic::scenario {
namespace {

constexpr std::size_t most_items_shown = 16;

class ItemChecker {
public:
    ItemChecker(Stage& stage, const Expectation& expectation, const WantedItems& wanted, Agent agent,
                Items found)
        : stage_(stage),
          expectation_(expectation),
          wanted_(wanted),
          agent_(agent),
          found_(std::move(found)),
          is_map_(expectation.type == Type::Map) {}

    std::optional<std::string> size() {
        const auto count = static_cast<std::int32_t>(found_.values.size());
        if (stage_.satisfies(count, expectation_.wanted)) return std::nullopt;
        return fmt::format("expected {}.size to be {}, but it is {}: {}", subject(),
                           describe(stage_, expectation_.wanted), count, found_text());
    }

    std::optional<std::string> one() {
        const Value key = stage_.value_of(wanted_.keys.front());
        const Value* item = find(key);
        if ((item != nullptr || is_map_) &&
            stage_.satisfies(item != nullptr ? *item : wanted_.zero, expectation_.wanted))
            return std::nullopt;
        return fmt::format("expected {}.{} to be {}, but {}", subject(), to_text(stage_.show(key)),
                           describe(stage_, expectation_.wanted),
                           item != nullptr ? "it is " + to_text(stage_.show(*item))
                                           : "there is no such item in " + found_text());
    }

    std::optional<std::string> whole() {
        if (found_.values.size() != wanted_.values.size())
            return fmt::format("{}; its size is {}, not {}", mismatch(), found_.values.size(),
                               wanted_.values.size());
        for (std::size_t i = 0; i < wanted_.values.size(); ++i) {
            const Value key =
                is_map_ ? stage_.value_of(wanted_.keys[i]) : Value(static_cast<std::int32_t>(i));
            const Value* item = find(key);
            const std::optional<Wanted>& wanted = wanted_.values[i];
            if (item != nullptr && (!wanted || stage_.satisfies(*item, *wanted))) continue;
            const std::string place = to_text(stage_.show(key));
            if (item == nullptr) return fmt::format("{}; it has no key {}", mismatch(), place);
            return fmt::format("{}; item {} is {}", mismatch(), place, to_text(stage_.show(*item)));
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] const Value* find(const Value& key) const {
        const auto index = static_cast<std::size_t>(
            is_map_ ? std::ranges::find(found_.keys, key) - found_.keys.begin() : key.bits()[0]);
        return index < found_.values.size() ? &found_.values[index] : nullptr;
    }

    std::string subject() {
        const std::string& name = expectation_.subject.value;
        return agent_ == Agent{} ? name : fmt::format("{}.{}", stage_.name_of(agent_), name);
    }

    std::string found_text() {
        return to_text(stage_.names().show(stage_.world(), found_, is_map_ ? Type::Map : Type::List),
                       most_items_shown);
    }

    std::string mismatch() {
        ShownItems shown{is_map_, {}};
        for (const std::optional<Wanted>& item : wanted_.values)
            shown.items.push_back({{}, item ? describe(stage_, *item) : "anything"});
        for (std::size_t i = 0; i < wanted_.keys.size(); ++i)
            shown.items[i].name = describe(stage_, wanted_.keys[i]);
        return fmt::format("expected {} to be {}, but it is {}", subject(), to_text(shown, most_items_shown),
                           found_text());
    }

    Stage& stage_;
    const Expectation& expectation_;
    const WantedItems& wanted_;
    Agent agent_;
    Items found_;
    bool is_map_;
};

}  // namespace

std::string describe(Stage& stage, const Wanted& wanted) {
    const auto* range = std::get_if<PartLimits>(&wanted);
    if (range == nullptr) return to_text(stage.show(stage.value_of(std::get<Given>(wanted))));
    const std::string min = to_text(range->min);
    const std::string max = to_text(range->max);
    if (range->max.empty()) return "at least " + min;
    if (range->min.empty()) return "at most " + max;
    return min == max ? min : fmt::format("from {} to {}", min, max);
}

std::optional<std::string> check_items(Stage& stage, const Expectation& expectation,
                                       const WantedItems& wanted, Agent agent) {
    Result<Items> found = stage.items(agent, expectation.subject.value);
    if (!found) return found.error().diagnostics().front().text;
    ItemChecker checker(stage, expectation, wanted, agent, std::move(*found));
    if (wanted.part == WantedItems::Part::Size) return checker.size();
    return wanted.part == WantedItems::Part::One ? checker.one() : checker.whole();
}

}  // namespace formic::scenario
