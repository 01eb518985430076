#include "tools/analysis/search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <unordered_set>

#include "base/maths.hpp"
#include "base/random.hpp"

namespace formic::analysis {
namespace {

constexpr float endless = std::numeric_limits<float>::infinity();
// In parts of a formula, over all its tries.
constexpr std::size_t most_parts_tried = 500'000;

float as_float(Bits bits) {
    return std::bit_cast<float>(bits);
}

/// A float strictly between them, if there is one, with few digits.
float round_between(float low, float high) {
    const double from = std::isinf(low) ? high - std::max(2.0, std::abs(double{high})) : low;
    const double to = std::isinf(high) ? low + std::max(2.0, std::abs(double{low})) : high;
    double step = std::pow(10.0, std::ceil(std::log10(to - from)));
    for (int digits = 0; digits < 3; ++digits, step /= 10) {
        const double round = std::round((from + to) / 2 / step) * step + 0.0;
        if (!(std::abs(round) <= std::numeric_limits<float>::max())) continue;
        const auto value = static_cast<float>(round);
        if (value > from && value < to) return value;
    }
    return std::nextafter(low, high);
}

std::vector<Bits> floats_around(std::vector<Bits> marks, const Quantity& quantity) {
    for (const auto& bound : {quantity.min, quantity.max}) {
        if (bound) marks.push_back(std::bit_cast<Bits>(static_cast<float>(*bound)));
    }
    marks.push_back(0);
    std::erase_if(marks, [](Bits mark) { return !std::isfinite(as_float(mark)); });
    std::vector<float> sorted{-endless, endless};
    for (const Bits mark : marks) sorted.push_back(as_float(mark));
    std::ranges::sort(sorted);
    std::vector<Bits> values;
    for (const Bits mark : marks) {
        const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), as_float(mark));
        for (const float value : {round_between(first[-1], *first), round_between(*first, *last), *first})
            values.push_back(std::bit_cast<Bits>(value));
    }
    for (const float odd : {endless, -endless, maths::stored_nan}) values.push_back(std::bit_cast<Bits>(odd));
    return values;
}

std::vector<Bits> words_around(std::vector<Bits> marks, const Quantity& quantity) {
    if (!quantity.choices.empty()) return quantity.choices;
    if (quantity.type() == Type::Symbol) {
        for (const std::string_view spare : spare_symbols) marks.push_back(Symbol(spare).id);
        marks.push_back(0);
        return marks;
    }
    if (quantity.type() != Type::Int && quantity.type() != Type::Moment) return {0, 1, 3};
    for (const auto& bound : {quantity.min, quantity.max}) {
        if (bound) marks.push_back(static_cast<std::int32_t>(std::clamp(*bound, -0x1p31, 0x1p31 - 1)));
    }
    marks.push_back(0);
    std::vector<Bits> values;
    for (const Bits mark : marks) values.insert(values.end(), {mark, mark + 1, mark - 1});
    return values;
}

std::vector<Bits> candidates_of(const Terms& terms, Term leaf, const std::vector<Bits>& marks) {
    const Quantity& quantity = terms.quantity(leaf);
    std::vector<Bits> values =
        holds_floats(quantity.type()) ? floats_around(marks, quantity) : words_around(marks, quantity);
    values.insert(values.begin(), quantity.initial.bits()[terms[leaf].word]);
    std::unordered_set<Bits> seen;
    std::erase_if(values, [&](Bits value) { return !quantity.allows(value) || !seen.insert(value).second; });
    return values;
}

/// The constants that a formula has, from its latest part to its first.
struct Landmarks {
    explicit Landmarks(const Formula& formula) {
        const Terms& terms = formula.terms();
        for (std::size_t index = formula.parts().size(); index-- > 0;) {
            const Term part = formula.parts()[index].term;
            const Op op = terms[part].op;
            const std::span<const Term> operands = terms.operands(part);
            for (std::size_t i = 0; i < operands.size(); ++i) {
                if (const auto bits = terms.bits(operands[i])) add_constant(op, *bits);
                if (!terms.is_leaf(operands[i])) continue;
                const auto other = is_comparison(op) ? terms.bits(operands[1 - i]) : std::nullopt;
                if (other) thresholds[operands[i]].push_back(*other);
                if (!other && terms.quantity(operands[i]).type() != Type::Bool) entangled.insert(operands[i]);
            }
        }
    }

    void add_constant(Op user, Bits bits) {
        if (user >= Op::IntAdd && user <= Op::IntNotEqual) {
            words.push_back(bits);
        } else if (user < Op::IntAdd) {
            floats.insert(floats.end(), {bits, std::bit_cast<Bits>(-as_float(bits))});
            words.push_back(maths::to_int(as_float(bits)));
        }
    }

    std::map<Term, std::vector<Bits>> thresholds;
    std::unordered_set<Term> entangled;  ///< The leaves that are more than compared with constants.
    std::vector<Bits> floats;
    std::vector<Bits> words;
};

}  // namespace

ValueSearch::ValueSearch(const Formula& formula) : formula_(formula) {
    Landmarks landmarks(formula);
    only_thresholds_ = landmarks.entangled.empty();
    for (const Term leaf : formula.leaves()) {
        std::vector<Bits>& marks = landmarks.thresholds[leaf];
        if (landmarks.entangled.contains(leaf)) {
            constexpr std::size_t most_borrowed = 32;
            const bool floats = holds_floats(formula.terms().quantity(leaf).type());
            const std::vector<Bits>& all = floats ? landmarks.floats : landmarks.words;
            marks.insert(marks.end(), all.begin(), all.begin() + std::min(all.size(), most_borrowed));
        }
        candidates_.push_back(candidates_of(formula.terms(), leaf, marks));
    }
}

std::optional<std::vector<Bits>> ValueSearch::try_likely() {
    const std::size_t most_tries =
        std::clamp<std::size_t>(most_parts_tried / formula_.parts().size(), 16, 4096);
    std::vector<std::size_t> digits(candidates_.size());
    std::vector<Bits> values(digits.size());
    for (std::size_t tries = 0; tries < most_tries; ++tries) {
        for (std::size_t leaf = 0; leaf < digits.size(); ++leaf)
            values[leaf] = candidates_[leaf][digits[leaf]];
        if (formula_.holds(values)) return values;
        std::size_t leaf = 0;
        for (; leaf < digits.size() && ++digits[leaf] == candidates_[leaf].size(); ++leaf) digits[leaf] = 0;
        if (leaf == digits.size()) {
            exhausted_ = only_thresholds_;
            return std::nullopt;
        }
        // Counting would take long to come round to the last of many leaves.
        if (tries != 15 || digits.size() < 2) continue;
        if (auto found = try_likeliest()) return found;
        if (auto found = try_at_random(most_tries / 16, false)) return found;
    }
    return std::nullopt;
}

// The latest parts of a formula are those of the condition in question, and the rest are its rivals. So this
// counts through the first few candidates of the last leaves.
std::optional<std::vector<Bits>> ValueSearch::try_likeliest() {
    constexpr std::size_t most_candidates = 4;
    constexpr std::size_t most_tries = 64;
    std::vector<Bits> values(candidates_.size());
    for (std::size_t number = 1; number < most_tries; ++number) {
        std::size_t rest = number;
        for (std::size_t leaf = values.size(); leaf-- > 0;) {
            const std::size_t count = std::min(most_candidates, candidates_[leaf].size());
            values[leaf] = candidates_[leaf][rest % count];
            rest /= count;
        }
        if (rest > 0) break;
        if (formula_.holds(values)) return values;
    }
    return std::nullopt;
}

std::optional<std::vector<Bits>> ValueSearch::try_scattered() {
    return try_at_random(std::clamp<std::size_t>(most_parts_tried / formula_.parts().size(), 16, 20'000),
                         true);
}

std::optional<std::vector<Bits>> ValueSearch::try_at_random(std::size_t tries, bool scattering) {
    std::vector<Bits> values(candidates_.size());
    while (tries-- > 0) {
        for (std::size_t leaf = 0; leaf < values.size(); ++leaf) {
            const std::vector<Bits>& likely = candidates_[leaf];
            values[leaf] =
                scattering && draw(3) > 0 ? scattered(leaf) : likely[draw(4) == 0 ? 0 : draw(likely.size())];
        }
        if (formula_.holds(values)) return values;
    }
    return std::nullopt;
}

// A likely value, moved by any amount from a thousandth to a thousand.
Bits ValueSearch::scattered(std::size_t leaf) {
    const Quantity& quantity = formula_.terms().quantity(formula_.leaves()[leaf]);
    const Bits base = candidates_[leaf][draw(candidates_[leaf].size())];
    const float shift = std::ldexp(static_cast<float>(draw(2048)) - 1024, -static_cast<int>(draw(20)));
    Bits value = base;
    if (holds_floats(quantity.type())) value = std::bit_cast<Bits>(as_float(base) + shift);
    if (quantity.type() == Type::Int) value += maths::to_int(shift);
    return quantity.allows(value) ? value : base;
}

std::uint32_t ValueSearch::draw(std::size_t below) {
    return static_cast<std::uint32_t>(double{random_draw(0, draws_++)} * static_cast<double>(below));
}

void ValueSearch::tidy(std::vector<Bits>& values) const {
    constexpr std::size_t most_candidates = 24;
    for (std::size_t leaf = 0; leaf < values.size(); ++leaf) {
        const Quantity& quantity = formula_.terms().quantity(formula_.leaves()[leaf]);
        std::vector<Bits> plainer = candidates_[leaf];
        plainer.resize(std::min(plainer.size(), most_candidates));
        const Bits found = values[leaf];
        if (holds_floats(quantity.type()) && std::isfinite(as_float(found))) {
            std::erase_if(plainer, [](Bits value) { return !std::isfinite(as_float(value)); });
            for (const double scale : {1.0, 10.0, 100.0, 1000.0})
                plainer.push_back(
                    std::bit_cast<Bits>(static_cast<float>(std::round(as_float(found) * scale) / scale)));
        }
        plainer.push_back(found);
        for (const Bits value : plainer) {
            values[leaf] = value;
            if (value == found || (quantity.allows(value) && formula_.holds(values))) break;
        }
    }
}

}  // namespace formic::analysis
