#include "neural/operations.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace formic::neural {
namespace {

using Width = Operation::Width;
using Size = Part::Size;

// In the order of `Op`.
constexpr auto operations = std::to_array<Operation>({
    {"input", 0, Width::Any},
    {"constant", 0, Width::Any, {{{"values", Size::Vector}}}},
    {"dense", 1, Width::Any, {{{"weights", Size::Matrix}, {"biases", Size::Vector}}}},
    {"pick", 1, Width::Any, {{{"positions", Size::Vector}}}},
    {"concat", Operation::any_sources, Width::Total},
    {"normalize", 1, Width::Same, {{{"means", Size::Vector}, {"deviations", Size::Vector}}}},
    {"rescale", 1, Width::Same, {{{"scales", Size::Vector}, {"shifts", Size::Vector}}}},
    {"layer_norm", 1, Width::Same, {{{"epsilon"}}}},
    {"softmax"},
    {"log_softmax"},
    {"argmax", 1, Width::One},
    {"sum", 1, Width::One},
    {"largest", 1, Width::One},
    {"clip", 1, Width::Same, {{{"min"}, {"max"}}}},
    {"leaky_relu", 1, Width::Same, {{{"alpha"}}}},
    {"elu", 1, Width::Same, {{{"alpha"}}}},
    {"relu"},
    {"tanh"},
    {"sigmoid"},
    {"swish"},
    {"gelu"},
    {"softplus"},
    {"softsign"},
    {"erf"},
    {"exp"},
    {"log"},
    {"sqrt"},
    {"sin"},
    {"cos"},
    {"abs"},
    {"floor"},
    {"round"},
    {"add", 2},
    {"subtract", 2},
    {"multiply", 2},
    {"divide", 2},
    {"power", 2},
    {"min", 2},
    {"max", 2},
    {"less", 2},
    {"equal", 2},
    {"select", 3},
    {"remainder", 2},
});
static_assert(operations.size() == static_cast<std::size_t>(Op::Remainder) + 1);

}  // namespace

std::size_t Part::count(const Step& step, const std::vector<Step>& steps) const {
    if (size == Size::One) return 1;
    return std::size_t{step.width} * (size == Size::Matrix ? steps[step.from[0]].width : 1);
}

std::span<const Part> Operation::parts() const {
    return {slots.begin(), std::ranges::find(slots, std::string_view(), &Part::name)};
}

const Operation& operation(Op op) {
    return operations[static_cast<std::size_t>(op)];
}

std::optional<Op> find_operation(std::string_view name) {
    const auto* const found = std::ranges::find(operations, name, &Operation::name);
    if (found == operations.end()) return std::nullopt;
    return static_cast<Op>(found - operations.begin());
}

std::vector<std::string_view> operation_names() {
    std::vector<std::string_view> names(operations.size());
    std::ranges::transform(operations, names.begin(), &Operation::name);
    return names;
}

std::optional<std::string> Assembler::check_shape(const Step& step) const {
    const Operation& kind = operation(step.op);
    if (steps().empty() != (step.op == Op::Input)) return "the first step, and no other, must be 'input'";
    if (step.width == 0 || step.width > most_width)
        return fmt::format("a step must have from 1 to {} values, not {}", most_width, step.width);
    if (kind.sources != Operation::any_sources && step.from.size() != kind.sources) {
        return fmt::format("'{}' is made from {} {}, not {}", kind.name, kind.sources,
                           kind.sources == 1 ? "step" : "steps", step.from.size());
    }
    for (const std::uint32_t source : step.from) {
        if (source >= steps().size()) return fmt::format("step {} does not come before this one", source);
    }
    if (auto problem = check_width(step)) return problem;
    std::size_t numbers = numbers_;
    for (const Part& part : kind.parts()) numbers += part.count(step, steps());
    if (steps().size() == most_steps) return fmt::format("a network may have at most {} steps", most_steps);
    if (numbers > most_numbers) return fmt::format("a network may have at most {} numbers", most_numbers);
    if (values_ + step.width > most_values)
        return fmt::format("the steps of a network may have at most {} values in all", most_values);
    return std::nullopt;
}

std::optional<std::string> Assembler::check_width(const Step& step) const {
    const Operation& kind = operation(step.op);
    std::size_t total = 0;
    for (const std::uint32_t source : step.from) {
        const std::uint32_t width = steps()[source].width;
        if (kind.width == Width::Same && width != step.width) {
            return fmt::format("this '{}' has {} values, but step {} has {}", kind.name, step.width, source,
                               width);
        }
        total += width;
    }
    if (kind.width == Width::Total && total != step.width)
        return fmt::format("this '{}' has {} values, but its sources have {}", kind.name, step.width, total);
    if (kind.width == Width::One && step.width != 1)
        return fmt::format("'{}' has 1 value, not {}", kind.name, step.width);
    return std::nullopt;
}

std::optional<std::string> Assembler::check_numbers(const Step& step) const {
    const std::span<const float> numbers = step.numbers;
    const bool has_settings = step.op == Op::Clip || step.op == Op::Normalize || step.op == Op::LayerNorm;
    if (has_settings && std::ranges::any_of(numbers, [](float number) { return std::isnan(number); }))
        return fmt::format("a number of '{}' cannot be NaN", operation(step.op).name);
    if (step.op == Op::Clip && numbers[0] > numbers[1])
        return fmt::format("the 'min' of a clip, {}, is above its 'max', {}", numbers[0], numbers[1]);
    if (step.op == Op::Normalize && std::ranges::count(numbers.subspan(step.width), 0.0F) > 0)
        return "a deviation cannot be 0, since values are divided by it; give 1 for a value that never "
               "varies";
    if (step.op == Op::LayerNorm && numbers[0] < 0) return "'epsilon' cannot be negative";
    if (step.op != Op::Pick) return std::nullopt;
    const std::uint32_t width = steps()[step.from[0]].width;
    for (const float position : step.numbers) {
        if (position < 0 || position >= static_cast<float>(width) || position != std::trunc(position))
            return fmt::format("a position must be a whole number from 0 to {}, not {}", width - 1, position);
    }
    return std::nullopt;
}

std::uint32_t Assembler::add(Step step) {
    values_ += step.width;
    numbers_ += step.numbers.size();
    network_.steps.push_back(std::move(step));
    return static_cast<std::uint32_t>(steps().size() - 1);
}

}  // namespace formic::neural
