#pragma once

#include <cstdint>
#include <span>

#include "runtime/interpret/evaluator.hpp"

namespace formic::runtime {

/// The elements that one row's loop goes through.
struct Elements {
    const Word* words = nullptr;  ///< One element after another. Null for a range.
    std::uint32_t size = 0;
    std::uint32_t skipped = ~0U;  ///< The place in `words` of the agent itself, which is no element.

    [[nodiscard]] Word word(std::uint32_t index, std::uint32_t width, std::uint32_t part) const {
        return words != nullptr ? words[std::size_t{index + (index >= skipped ? 1 : 0)} * width + part]
                                : index;
    }
};

/// How far one row has got with the innermost loop that is running.
struct Walk {
    Elements elements;
    std::uint32_t rounds;   ///< Its size, times those of the loops around it.
    std::uint32_t counted;  ///< How many values it has taken.
    Word leading;           ///< The least, the greatest or the best of them.
    std::uint32_t first;    ///< Where they are kept, for a sum of floats.
};

/// Lists the set of a loop for one row after another, in the evaluator's arena. The room is used again for
/// each batch of rows, so a crowd in which all are near each other takes no more memory than one that is
/// spread out.
class SetLister {
public:
    /// About as many elements as a batch holds.
    static constexpr std::size_t batch_elements = std::size_t{1} << 17U;

    SetLister(Evaluator& evaluator, const LinkedLoop& loop, Rows rows);

    /// The lists that it has given are no longer needed.
    void begin_batch() { next_ = room_; }
    /// Whether one more row can be listed. That is so for the first of a batch.
    [[nodiscard]] bool has_room() const { return next_ + most_words_ <= room_ + room_words_; }
    /// For the row at this place among those of the constructor.
    Elements list(std::size_t place);

private:
    [[nodiscard]] std::size_t most_elements() const;
    [[nodiscard]] std::span<const Agent> members_of(Row row) const;
    [[nodiscard]] Elements all_but(Agent self) const;
    /// Takes the agents that have been written up to there.
    Elements keep(Agent* end);

    Evaluator& evaluator_;
    const Set& set_;
    Rows rows_;
    const void* argument_ = nullptr;  ///< The size of a range, or the owner of a list.
    Askers askers_{};
    Sightings sightings_{};
    std::span<Agent> everyone_;
    std::size_t most_words_ = 0;  ///< That one row can take.
    std::size_t room_words_ = 0;
    Word* room_ = nullptr;
    Word* next_ = nullptr;
};

}  // namespace formic::runtime
