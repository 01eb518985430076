// What the generated `switch` statements share: an agent's data, and the loop over an array of structs.
#pragma once

#include <algorithm>

#include "invented/crowd.hpp"

namespace formic::bench::invented {

struct SwitchAgent {
    float v0 = 0;
    float v1 = 0;
    float v2 = 0;
    float v3 = 0;
    float v4 = 0;
    float time_in_state = 0;
    std::uint32_t leaf = 0;
};

/// A `Body` is a `SwitchAgent` with `start()` and `tick(in0, in1, in2)`.
template <class Body>
class SwitchCrowd final : public Crowd {
public:
    static std::unique_ptr<Crowd> make(std::size_t agents) { return std::make_unique<SwitchCrowd>(agents); }

    explicit SwitchCrowd(std::size_t agents) : agents_(agents) {
        for (Body& agent : agents_) agent.start();
    }

    void tick(const Inputs& inputs) override {
        const auto [in0, in1, in2] = inputs;
        std::size_t row = 0;
        for (Body& agent : agents_) {
            agent.tick(in0[row], in1[row], in2[row]);
            ++row;
        }
    }

    [[nodiscard]] std::size_t leaf(std::size_t row) const override { return agents_[row].leaf; }
    [[nodiscard]] Variables variables(std::size_t row) const override {
        const Body& agent = agents_[row];
        return {agent.v0, agent.v1, agent.v2, agent.v3, agent.v4};
    }

private:
    std::vector<Body> agents_;
};

}  // namespace formic::bench::invented
