#include "save/list_pairing.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace formic::runtime {
namespace {

// Longer runs of edited items are paired one by one, which keeps a reload's time linear.
constexpr std::size_t longest_aligned_run = 256;

}  // namespace

void ListPairing::pair_neighbours(const Likeness& likeness) {
    for (const bool forward : {true, false}) {
        std::map<std::uint32_t, std::array<Places, 2>> runs;  // By the present place of the pair beside them.
        for (const bool is_present : {false, true}) {
            const Places& partners = is_present ? earlier_of_ : present_of_;
            const auto count = static_cast<std::uint32_t>(partners.size());
            for (std::uint32_t step = 0, beside = none; step < count; ++step) {
                const std::uint32_t place = forward ? step : count - 1 - step;
                if (partners[place] == none) {
                    runs[beside][is_present ? 1 : 0].push_back(place);
                } else {
                    beside = is_present ? place : partners[place];
                }
            }
        }
        for (const auto& [beside, sides] : runs) align(sides[0], sides[1], likeness);
    }
}

// Finds the pairs, none crossing another, that have the most likeness in all.
void ListPairing::align(const Places& earlier, const Places& present, const Likeness& likeness) {
    if (std::min(earlier.size(), present.size()) > longest_aligned_run) {
        for (std::size_t i = 0; i < std::min(earlier.size(), present.size()); ++i) {
            if (likeness(earlier[i], present[i]) > 0) pair(earlier[i], present[i]);
        }
        return;
    }
    const std::size_t width = present.size() + 1;
    std::vector<unsigned> totals((earlier.size() + 1) * width);
    const auto best_from = [&](std::size_t i, std::size_t j) -> unsigned& { return totals[i * width + j]; };
    for (std::size_t i = earlier.size(); i-- > 0;) {
        for (std::size_t j = present.size(); j-- > 0;)
            best_from(i, j) = std::max({likeness(earlier[i], present[j]) + best_from(i + 1, j + 1),
                                        best_from(i + 1, j), best_from(i, j + 1)});
    }
    for (std::size_t i = 0, j = 0; i < earlier.size() && j < present.size();) {
        const unsigned own = likeness(earlier[i], present[j]);
        if (own > 0 && best_from(i, j) == own + best_from(i + 1, j + 1)) {
            pair(earlier[i++], present[j++]);
        } else if (best_from(i, j) == best_from(i + 1, j)) {
            ++i;
        } else {
            ++j;
        }
    }
}

unsigned likeness_of(std::string_view earlier, std::string_view present) {
    const std::size_t longer = std::max({earlier.size(), present.size(), std::size_t{1}});
    const auto start = std::ranges::mismatch(earlier, present).in1 - earlier.begin();
    const auto end =
        std::mismatch(earlier.rbegin(), earlier.rend() - start, present.rbegin(), present.rend() - start)
            .first -
        earlier.rbegin();
    return 1 + static_cast<unsigned>(100 * static_cast<std::size_t>(start + end) / longer);
}

}  // namespace formic::runtime
