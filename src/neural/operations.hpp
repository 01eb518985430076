// What each kind of step is called and what it takes, and the rules that make a network sound.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "neural/network.hpp"

namespace formic::neural {

inline constexpr std::uint32_t most_width = 16'384;
inline constexpr std::size_t most_steps = 4'096;
/// The widths of all steps together.
inline constexpr std::size_t most_values = 262'144;
/// Few enough for any network's text to be within the largest file that Formic reads.
inline constexpr std::size_t most_numbers = 1'500'000;

/// Some of a step's numbers.
struct Part {
    enum class Size : std::uint8_t { One, Vector, Matrix };

    std::string_view name;
    Size size = Size::One;

    /// How many numbers it has in a step whose sources are among `steps`.
    [[nodiscard]] std::size_t count(const Step& step, const std::vector<Step>& steps) const;
};

struct Operation {
    /// How a step's width goes with those of its sources.
    enum class Width : std::uint8_t { Any, Same, Total, One };
    static constexpr std::uint8_t any_sources = 255;

    std::string_view name;
    std::uint8_t sources = 1;
    Width width = Width::Same;
    std::array<Part, 2> slots{};  ///< Those with a name are its parts.

    [[nodiscard]] std::span<const Part> parts() const;
};

const Operation& operation(Op op);
std::optional<Op> find_operation(std::string_view name);
std::vector<std::string_view> operation_names();

/// Puts a network together, and keeps it sound and within the limits.
class Assembler {
public:
    /// Why this step cannot come next, going by all but its numbers. Ask before making room for those.
    [[nodiscard]] std::optional<std::string> check_shape(const Step& step) const;
    /// Why a step of sound shape cannot have its numbers.
    [[nodiscard]] std::optional<std::string> check_numbers(const Step& step) const;
    /// The step must have passed both checks. Gives its position.
    std::uint32_t add(Step step);

    [[nodiscard]] const std::vector<Step>& steps() const { return network_.steps; }
    Network finish() { return std::move(network_); }

private:
    [[nodiscard]] std::optional<std::string> check_width(const Step& step) const;

    Network network_;
    std::size_t values_ = 0;
    std::size_t numbers_ = 0;
};

}  // namespace formic::neural
