#include "tools/onnx/circuit.hpp"

#include <algorithm>
#include <map>

#include "base/maths.hpp"

namespace formic::onnx {
namespace {

using neural::Op;
using neural::Step;

/// Exporters spell a dense layer as a product and a sum, and swish as a sigmoid and a product.
void join_pairs(std::vector<Step>& steps) {
    for (Step& step : steps) {
        if (step.op != Op::Add && step.op != Op::Multiply) continue;
        for (const std::size_t side : {0, 1}) {
            const Step& one = steps[step.from[side]];
            const Step& other = steps[step.from[1 - side]];
            if (step.op == Op::Multiply && one.op == Op::Sigmoid && one.from[0] == step.from[1 - side]) {
                step = {Op::Swish, step.width, one.from};
                break;
            }
            const auto is_used_here_alone = [&] {
                return std::ranges::count_if(steps, [&](const Step& user) {
                           return std::ranges::count(user.from, step.from[side]) > 0;
                       }) == 1;
            };
            if (step.op == Op::Add && one.op == Op::Dense && other.op == Op::Constant &&
                is_used_here_alone() &&
                std::all_of(one.numbers.end() - one.width, one.numbers.end(),
                            [](float x) { return x == 0; })) {
                step = one;
                std::ranges::copy(other.numbers, step.numbers.end() - step.width);
                break;
            }
        }
    }
}

neural::Network needed_part(std::vector<Step> steps, std::uint32_t last) {
    std::vector<bool> needed(last + 1);
    needed.front() = needed.back() = true;
    for (std::uint32_t i = last; i > 0; --i) {
        if (!needed[i]) continue;
        for (const std::uint32_t source : steps[i].from) needed[source] = true;
    }
    neural::Network network;
    std::vector<std::uint32_t> moved_to(needed.size());
    for (std::uint32_t i = 0; i <= last; ++i) {
        if (!needed[i]) continue;
        for (std::uint32_t& source : steps[i].from) source = moved_to[source];
        moved_to[i] = static_cast<std::uint32_t>(network.steps.size());
        network.steps.push_back(std::move(steps[i]));
    }
    return network;
}

}  // namespace

std::uint32_t Circuit::append(Step step) {
    if (const auto problem = assembler_.check_shape(step)) throw ImportError(*problem);
    if (const auto problem = assembler_.check_numbers(step)) throw ImportError(*problem);
    std::ranges::transform(step.numbers, step.numbers.begin(), maths::canonical);
    return assembler_.add(std::move(step));
}

std::uint32_t Circuit::gather(std::span<const TensorValue> elements) {
    require(!elements.empty(), "a tensor is empty");
    // All that the elements come from is laid end to end, in the order of first use, and they are picked from
    // it.
    std::vector<float> numbers;
    for (const TensorValue element : elements) {
        if (element.step == TensorValue::known) numbers.push_back(element.value);
    }
    const auto known_count = static_cast<std::uint32_t>(numbers.size());
    const std::uint32_t constant = numbers.empty() ? 0 : append({Op::Constant, known_count, {}, numbers});
    Step joined{Op::Concat};
    Step picked{Op::Pick, static_cast<std::uint32_t>(elements.size())};
    std::map<std::uint32_t, std::uint32_t> starts;
    std::uint32_t known_so_far = 0;
    bool in_order = true;
    for (TensorValue element : elements) {
        if (element.step == TensorValue::known) element = {static_cast<float>(known_so_far++), constant};
        const auto [start, is_new] = starts.emplace(element.step, joined.width);
        if (is_new) {
            joined.from.push_back(element.step);
            joined.width += assembler_.steps()[element.step].width;
        }
        const float position = static_cast<float>(start->second) + element.value;
        in_order = in_order && position == static_cast<float>(picked.numbers.size());
        picked.numbers.push_back(position);
    }
    picked.from = {joined.from.size() == 1 ? joined.from[0] : append(joined)};
    return in_order && picked.width == joined.width ? picked.from[0] : append(picked);
}

TensorValues Circuit::add(Step step, std::span<const std::span<const TensorValue>> sources) {
    for (const auto source : sources) step.from.push_back(gather(source));
    const std::uint32_t position = append(std::move(step));
    TensorValues values(assembler_.steps().back().width);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = {static_cast<float>(i), position};
    return values;
}

neural::Network Circuit::finish(std::span<const TensorValue> result) {
    const std::uint32_t last = gather(result);
    std::vector<Step> steps = assembler_.finish().steps;
    join_pairs(steps);
    return needed_part(std::move(steps), last);
}

TensorValues work_out(const Step& step, std::span<const std::span<const TensorValue>> sources,
                      Circuit* circuit) {
    if (!std::ranges::all_of(sources, all_known)) return circuit->add(step, sources);
    Circuit aside;
    aside.input(1);
    const neural::Network network = aside.finish(aside.add(step, sources));
    TensorValues values;
    for (const float number : neural::evaluate(network, std::array{0.0F})) values.push_back({number});
    return values;
}

}  // namespace formic::onnx
