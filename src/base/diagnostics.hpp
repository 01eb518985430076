#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <formic/result.hpp>

#include "base/source.hpp"

namespace formic {

/// Gathers errors, so that one pass over a file reports all of them.
class Diagnostics {
public:
    /// Errors past this many are counted, not kept.
    static constexpr std::size_t limit = 100;

    void error(const Location& where, std::string message);
    void add(const Error& error);

    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] bool failed() const { return count_ > 0; }
    /// Past the limit, callers skip costly work on a message, such as looking for a near name.
    [[nodiscard]] bool full() const { return kept_.size() >= limit; }
    /// The errors in the order of their files, each once.
    [[nodiscard]] Error to_error() const;

private:
    void keep(Diagnostic diagnostic);

    std::vector<Diagnostic> kept_;
    std::size_t count_ = 0;
};

/// An error with one diagnostic.
Error error_at(const Location& where, std::string message);

/// Finds the name that a misspelt one was meant to be.
class NearestName {
public:
    explicit NearestName(std::string_view wrong);

    void consider(std::string_view candidate);
    /// "; did you mean 'x'?", or nothing if no candidate is close.
    [[nodiscard]] std::string hint() const;

private:
    std::u32string wrong_;
    std::string best_;
    std::size_t best_distance_;
};

/// The hint for a range of strings.
template <class Names>
std::string did_you_mean(std::string_view wrong, const Names& names) {
    NearestName nearest(wrong);
    for (const auto& name : names) nearest.consider(name);
    return nearest.hint();
}

}  // namespace formic
