#include "automata/natural.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace formic::automata {
namespace {

constexpr std::uint32_t limb_base = 1'000'000'000;

}  // namespace

Natural::Natural(std::uint32_t value) {
    for (; value > 0; value /= limb_base) limbs_.push_back(value % limb_base);
}

void Natural::add_product(const Natural& a, const Natural& b) {
    limbs_.resize(std::max(limbs(), a.limbs() + b.limbs()) + 1);
    for (std::size_t i = 0; i < b.limbs(); ++i) {
        std::uint64_t carry = 0;
        for (std::size_t j = 0; j < a.limbs() || carry > 0; ++j) {
            carry += limbs_[i + j] + (j < a.limbs() ? std::uint64_t{a.limbs_[j]} * b.limbs_[i] : 0);
            limbs_[i + j] = static_cast<std::uint32_t>(carry % limb_base);
            carry /= limb_base;
        }
    }
    trim();
}

Natural Natural::operator*(const Natural& other) const {
    Natural product;
    product.add_product(*this, other);
    return product;
}

Natural Natural::operator-(const Natural& other) const {
    Natural rest = *this;
    std::uint32_t borrow = 0;
    for (std::size_t i = 0; i < limbs(); ++i) {
        const std::uint32_t taken = borrow + (i < other.limbs() ? other.limbs_[i] : 0);
        borrow = limbs_[i] < taken ? 1 : 0;
        rest.limbs_[i] = limbs_[i] + borrow * limb_base - taken;
    }
    rest.trim();
    return rest;
}

bool Natural::operator<(const Natural& other) const {
    if (limbs() != other.limbs()) return limbs() < other.limbs();
    return std::lexicographical_compare(limbs_.rbegin(), limbs_.rend(), other.limbs_.rbegin(),
                                        other.limbs_.rend());
}

std::string Natural::decimal() const {
    if (limbs_.empty()) return "0";
    std::string digits = std::to_string(limbs_.back());
    for (std::size_t i = limbs() - 1; i-- > 0;) digits += fmt::format("{:09}", limbs_[i]);
    return digits;
}

Share Natural::share_of(const Natural& whole) const {
    // Both are scaled by the length of the whole, which may be far beyond a double.
    const auto scaled = [&](const Natural& number) {
        long double value = 0;
        for (std::size_t i = 0; i < whole.limbs(); ++i)
            value = value / limb_base + (i < number.limbs() ? number.limbs_[i] : 0);
        return value;
    };
    return {decimal(), whole.decimal(),
            whole.limbs_.empty() ? 1 : static_cast<double>(scaled(*this) / scaled(whole))};
}

void Natural::trim() {
    while (!limbs_.empty() && limbs_.back() == 0) limbs_.pop_back();
}

}  // namespace formic::automata
