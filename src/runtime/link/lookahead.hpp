#pragma once

#include <array>
#include <span>

#include "runtime/agents/storage.hpp"
#include "runtime/link/kernels/kernels.hpp"

namespace formic::runtime {

/// The columns that a tick sweeps, in the order in which it first needs them.
struct SweptColumns {
    std::vector<Slot> tested;
    std::vector<Slot> changed;  ///< Those that only transitions and updates need.
};

/// Hands out, piece by piece, the memory that later sweeps will need. A large population does not fit the
/// cache, and a sweep that has its column there can fetch another's meanwhile.
class Lookahead {
public:
    Lookahead(const Storage& storage, std::uint32_t block_rows, const SweptColumns& columns)
        : storage_(storage), block_rows_(block_rows), columns_(columns) {}

    /// At the start of a block's tick. The other row is the first of the block that is likely to follow.
    void begin(std::uint32_t first_row, std::uint32_t following_row) {
        first_row_ = first_row;
        following_row_ = following_row;
        place_ = storage_.rows() > most_block_rows ? 0 : columns_.changed.size() + columns_.tested.size();
        left_ = {};
    }

    /// Gives `bytes_ahead` bytes.
    const std::byte* next() {
        while (left_.size() < bytes_ahead) {
            const std::size_t changed = columns_.changed.size();
            if (place_ >= changed + columns_.tested.size()) return nothing.data();
            left_ = place_ < changed ? part_of(columns_.changed[place_], first_row_)
                                     : part_of(columns_.tested[place_ - changed], following_row_);
            ++place_;
        }
        return std::exchange(left_, left_.subspan(bytes_ahead)).data();
    }

private:
    static constexpr std::array<std::byte, bytes_ahead> nothing{};

    [[nodiscard]] std::span<const std::byte> part_of(Slot slot, std::uint32_t first_row) const {
        if (first_row >= storage_.rows()) return {};
        return {storage_.at(slot, first_row),
                storage_.at(slot, std::min(first_row + block_rows_, storage_.rows()))};
    }

    const Storage& storage_;
    std::uint32_t block_rows_;
    const SweptColumns& columns_;
    std::uint32_t first_row_ = 0;
    std::uint32_t following_row_ = 0;
    std::size_t place_ = ~std::size_t{0};  ///< Among the changed columns, and then the tested ones.
    std::span<const std::byte> left_;
};

}  // namespace formic::runtime
