#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <formic/automata.hpp>

namespace formic::automata {

constexpr std::uint64_t mixed(std::uint64_t hash, std::uint64_t word) {
    hash = (hash + word + 1) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 29U);
}

/// Numbers sequences of words in the order in which they first occur.
class Sequences {
public:
    /// Makes room for this many sequences and words in all.
    explicit Sequences(std::size_t count = 0, std::size_t words = 0);

    Index number(std::span<const Index> sequence);
    /// Valid until the next `number`.
    std::span<const Index> operator[](Index number) const {
        return {words_.data() + starts_[number], words_.data() + starts_[number + 1]};
    }
    [[nodiscard]] Index size() const { return static_cast<Index>(starts_.size() - 1); }

private:
    struct Slot {
        std::uint32_t hash = 0;
        Index number = none;
    };

    void grow();

    std::vector<Index> words_;
    std::vector<std::size_t> starts_{0};
    std::vector<Slot> slots_;
};

}  // namespace formic::automata
