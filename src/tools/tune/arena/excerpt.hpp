#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"

namespace formic::tuning {

/// Code that is put together from pieces of a user's text, and knows where each byte came from.
class Excerpt {
public:
    explicit Excerpt(const Text& whole) : whole_(&whole) {}

    void copy(std::uint32_t from, std::uint32_t to);
    /// Other code, which stands for what is written at `offset`.
    void insert(std::string_view code, std::uint32_t offset);

    [[nodiscard]] Text text() const;
    /// Reports errors in `text()` at their places in the user's file.
    void report(const Error& error, Diagnostics& diagnostics) const;

private:
    [[nodiscard]] std::uint32_t origin_of(const Diagnostic& diagnostic) const;

    const Text* whole_;
    std::string code_;
    std::vector<std::uint32_t> origins_;
};

}  // namespace formic::tuning
