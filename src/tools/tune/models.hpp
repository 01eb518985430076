// The behaviours behind programs, ready to be changed and compiled again.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>

#include "model/behavior.hpp"

namespace formic::tuning {

class Models {
public:
    static Result<Models> of(std::span<const Program> programs);

    /// One for each program.
    std::vector<model::Behavior> own;

    /// It may also be one that they only refer to. Null if there is none.
    [[nodiscard]] const model::Behavior* find(std::string_view name) const;
    [[nodiscard]] Result<Program> compile(const model::Behavior& behavior) const;
    [[nodiscard]] Result<std::vector<Program>> compile_own() const;

private:
    void find_neighbours(const Program& program, const model::Behavior& behavior);

    std::vector<model::Behavior> neighbours_;
};

}  // namespace formic::tuning
