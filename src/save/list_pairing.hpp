#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace formic::runtime {

/// Pairs the items of an earlier list with those of a present one, as a diff would. Both go by their places.
class ListPairing {
public:
    static constexpr std::uint32_t none = ~0U;
    /// 0 if the two cannot be the same item, and otherwise the more the more they have in common.
    using Likeness = std::function<unsigned(std::uint32_t earlier, std::uint32_t present)>;

    ListPairing(std::size_t earlier, std::size_t present)
        : present_of_(earlier, none), earlier_of_(present, none) {}

    [[nodiscard]] std::uint32_t present_of(std::uint32_t earlier) const { return present_of_[earlier]; }
    [[nodiscard]] std::uint32_t earlier_of(std::uint32_t present) const { return earlier_of_[present]; }
    [[nodiscard]] bool are_free(std::uint32_t earlier, std::uint32_t present) const {
        return present_of_[earlier] == none && earlier_of_[present] == none;
    }
    void pair(std::uint32_t earlier, std::uint32_t present) {
        present_of_[earlier] = present;
        earlier_of_[present] = earlier;
    }
    /// Pairs, in order, free items that follow the same pair or the start, and then those that lead up to the
    /// same pair or the end.
    void pair_neighbours(const Likeness& likeness);

private:
    using Places = std::vector<std::uint32_t>;

    void align(const Places& earlier, const Places& present, const Likeness& likeness);

    Places present_of_;
    Places earlier_of_;
};

/// From 1 to 101, by how much the texts share at their two ends.
unsigned likeness_of(std::string_view earlier, std::string_view present);

}  // namespace formic::runtime
