#include "invented/formic_crowd.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace formic::bench::invented {
namespace {

class FormicCrowd final : public Crowd {
public:
    FormicCrowd(const Program& machine, std::size_t agents, VectorTarget target)
        : world_(make_world({}, target)), population_(*world_.add(machine)) {
        *population_.create(agents);
        *world_.start();
        for (std::size_t i = 0; i < inputs_.size(); ++i)
            inputs_[i] = *population_.column<float>(input_names[i]);
        for (std::size_t i = 0; i < variables_.size(); ++i)
            variables_[i] = *population_.column<float>(variable_names[i]);
        for (std::size_t leaf = 0; const auto state = population_.state(fmt::format("leaf{}", leaf)); ++leaf)
            leaves_[*state] = leaf;
    }

    void tick(const Inputs& inputs) override {
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            const std::span<float> column = inputs_[i].span();
            std::copy_n(inputs[i], column.size(), column.begin());
        }
        *world_.tick(dt);
    }

    [[nodiscard]] std::size_t leaf(std::size_t row) const override {
        return leaves_.at(population_.active_states(population_.agent_at(row)).front());
    }

    [[nodiscard]] Variables variables(std::size_t row) const override {
        Variables values{};
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = variables_[i].span()[row];
        return values;
    }

private:
    World world_;
    Population& population_;
    std::array<Column<float>, input_names.size()> inputs_;
    std::array<Column<float>, variable_names.size()> variables_;
    std::map<StateId, std::size_t> leaves_;
};

}  // namespace

Program load_machine(std::size_t leaves) {
    return *load(fmt::format("{}/machine{}.yaml", FORMIC_INVENTED_DIR, leaves));
}

std::unique_ptr<Crowd> make_formic_crowd(const Program& machine, std::size_t agents, VectorTarget target) {
    return std::make_unique<FormicCrowd>(machine, agents, target);
}

}  // namespace formic::bench::invented
