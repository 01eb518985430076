#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "base/random.hpp"
#include "cases.hpp"
#include "neural/weights.hpp"
#include "peers/eigen_network.hpp"

namespace formic::bench {
namespace {

constexpr std::array<std::size_t, 4> policy_widths{32, 64, 64, 4};
constexpr std::array<std::size_t, 3> eigen_batches{96, 256, 1024};
constexpr std::size_t policy_ticks = 4;

neural::Network make_policy(neural::Op activation) {
    neural::Network network{{{neural::Op::Input, policy_widths.front()}}};
    const auto add = [&](neural::Op op, std::size_t width, std::size_t numbers) {
        const auto previous = static_cast<std::uint32_t>(network.steps.size() - 1);
        network.steps.push_back({op, static_cast<std::uint32_t>(width), {previous}});
        for (std::uint32_t i = 0; i < numbers; ++i)
            network.steps.back().numbers.push_back(random_draw(previous, i) / 2 - 0.25F);
    };
    for (std::size_t i = 1; i < policy_widths.size(); ++i) {
        if (i > 1) add(activation, policy_widths[i - 1], 0);
        add(neural::Op::Dense, policy_widths[i], (policy_widths[i - 1] + 1) * policy_widths[i]);
    }
    return network;
}

/// Agents that put the inputs `in0`, `in1`, ... through the network into the vars `out0`, `out1`, ...
Program policy_behavior(const neural::Network& network) {
    const auto each = [](std::size_t count, fmt::format_string<std::size_t&> pattern) {
        std::string text;
        for (std::size_t i = 0; i < count; ++i) text += (i > 0 ? ", " : "") + fmt::format(pattern, i);
        return text;
    };
    std::string weights;
    for (const char c : neural::write_weights(network)) weights += c == '\n' ? "\\n" : std::string(1, c);
    return *load_text(
        {"policy.yaml",
         fmt::format("behavior: policy\ninputs: {{{}}}\nvars: {{{}}}\n"
                     "networks: {{brain: {{outputs: {{{}}}, weights: \"{}\"}}}}\n"
                     "update: ['let result = brain({})', {}]\n",
                     each(network.inputs(), "in{}: float"), each(network.outputs(), "out{}: float"),
                     each(network.outputs(), "out{}: float"), weights, each(network.inputs(), "in{}"),
                     each(network.outputs(), "out{0} = result.out{0}"))});
}

class PolicyCrowd {
public:
    /// Each agent's inputs lie together.
    PolicyCrowd(const neural::Network& network, std::span<const float> inputs, VectorTarget target)
        : world_(make_world({}, target)), crowd_(*world_.add(policy_behavior(network))) {
        const std::vector<Agent> agents = *crowd_.create(inputs.size() / network.inputs());
        for (std::size_t i = 0; i < network.inputs(); ++i) {
            const Column<float> column = *crowd_.column<float>(fmt::format("in{}", i));
            for (const Agent agent : agents) column[agent] = inputs[agent.row * network.inputs() + i];
        }
        *world_.start();
    }

    void tick() { *world_.tick(1.0 / 64); }

    bool agrees_with(std::span<const float> outputs) {
        constexpr std::size_t width = policy_widths.back();
        for (std::size_t i = 0; i < width; ++i) {
            const std::span<float> column = crowd_.column<float>(fmt::format("out{}", i))->span();
            for (std::size_t row = 0; row < outputs.size() / width; ++row) {
                if (!(std::abs(column[row] - outputs[row * width + i]) < 1e-4F)) return false;
            }
        }
        return true;
    }

private:
    World world_;
    Population& crowd_;
};

auto policy(std::size_t agents, neural::Op activation, bool has_goal) {
    return [=](const Settings& settings, Report& report) {
        const neural::Network network = make_policy(activation);
        std::vector<float> inputs(agents * network.inputs());
        for (std::uint32_t i = 0; i < inputs.size(); ++i) inputs[i] = 2 * random_draw(99, i) - 1;
        std::vector<float> outputs(agents * network.outputs());
        PolicyCrowd crowd(network, inputs, settings.target);
        std::array<BatchedNetwork, eigen_batches.size()> peers;
        std::ranges::transform(eigen_batches, peers.begin(), [&](std::size_t batch) {
            return make_eigen_network(policy_widths, network.weights().data(), activation == neural::Op::Tanh,
                                      batch);
        });

        const auto for_an_agent = [&](const auto& work) {
            return nanoseconds_for(work) / static_cast<double>(agents);
        };
        Samples times;
        std::array<Samples, eigen_batches.size()> peer_times;
        for (std::size_t turn = 0; turn < settings.runs * policy_ticks; ++turn) {
            times.push_back(for_an_agent([&] { crowd.tick(); }));
            for (std::size_t i = 0; i < peers.size(); ++i)
                peer_times[i].push_back(
                    for_an_agent([&] { peers[i](inputs.data(), outputs.data(), agents); }));
        }
        report.check(crowd.agrees_with(outputs), "Formic and Eigen agree to within 0.0001");

        fmt::print("  {:<24}{:>8.1f} ns an agent\n", "Formic, a whole tick", median(times));
        double against_best = 0;
        for (std::size_t i = 0; i < peers.size(); ++i) {
            fmt::print("  Eigen, batches of {:<6}{:>8.1f} ns an agent\n", eigen_batches[i],
                       median(peer_times[i]));
            against_best = std::max(against_best, median_ratio(times, peer_times[i]));
        }
        if (has_goal) report.at_most(2, against_best, "time vs Eigen at its best batch size");
    };
}

}  // namespace

std::vector<Case> network_cases() {
    using enum neural::Op;
    return {
        {"net_tanh/1k", "1,000 agents each run a 32-64-64-4 network with tanh", policy(1'000, Tanh, false)},
        {"net_tanh/100k", "100,000 agents each run a 32-64-64-4 network with tanh",
         policy(100'000, Tanh, true)},
        {"net_relu/100k", "100,000 agents each run a 32-64-64-4 network with relu",
         policy(100'000, Relu, true)},
    };
}

}  // namespace formic::bench
