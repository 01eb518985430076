#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <formic/automata.hpp>

namespace formic::automata {

/// A count of words, of any size.
class Natural {
public:
    explicit Natural(std::uint32_t value = 0);

    /// Adds `a` times `b`. Neither may be this number.
    void add_product(const Natural& a, const Natural& b);
    Natural operator*(const Natural& other) const;
    /// `other` is no greater.
    Natural operator-(const Natural& other) const;
    bool operator<(const Natural& other) const;

    [[nodiscard]] std::size_t limbs() const { return limbs_.size(); }
    [[nodiscard]] std::string decimal() const;
    /// This many out of `whole`. Where there are no words at all, they all agree.
    [[nodiscard]] Share share_of(const Natural& whole) const;

private:
    void trim();

    std::vector<std::uint32_t> limbs_;  ///< Nine decimal digits each, the lowest first.
};

}  // namespace formic::automata
