#pragma once

#include <array>

#include "runtime/interpret/set_lister.hpp"

namespace formic::runtime {

/// A question about a set that has no effects. It is worked out for many pairs of a row and an element at
/// once, in any order, however few the rows or the elements of each are.
class PairedLoop {
public:
    /// Gives the rows the answer for an empty set.
    PairedLoop(Evaluator& evaluator, const LinkedLoop& loop, Rows rows);

    /// Whether `run_near` can take the set.
    static bool takes_near(const LinkedLoop& loop, const KindPopulations& kind);
    void run_near(const KindPopulations& kind, const Askers& askers);
    /// `walks` has the elements of each row, and `total` is how many those are.
    void run_listed(const Walk* walks, std::size_t total);

private:
    /// Up to `chunk_rows` pairs. Of two equal values, the one with the lower `ties` wins.
    struct Chunk {
        Rows rows;
        std::array<Word*, 3> elements;
        const Word* ties;
        std::uint32_t population;  ///< As `Frame::elements_population`.
    };

    void take(const Chunk& chunk);
    void rank(const Chunk& chunk, const Word* values, const Word* counts) const;
    void keep(Rows rows, const Word* const* values);
    void make_room_to_keep(std::size_t values);
    /// For rows that have had all their pairs, in that order.
    void add_up_kept(Rows rows);
    /// Has the leader among the latest pairs challenge the earlier one. `element(row, tie, word)` tells it.
    template <class Element>
    void keep_leaders(const Element& element);
    [[nodiscard]] Word* result(std::uint32_t word = 0) const {
        return evaluator_.column<Word>(loop_.result + word);
    }

    Evaluator& evaluator_;
    const LinkedLoop& loop_;
    Reduction reduction_;
    Rows rows_;
    std::uint32_t value_words_;
    // These three are by row.
    std::uint64_t* keys_ = nullptr;     ///< The greatest among the latest pairs, or 0.
    std::uint64_t* leading_ = nullptr;  ///< The greatest before those.
    std::uint32_t* counted_ = nullptr;
    std::array<Word*, 3> kept_{};
    std::size_t kept_size_ = 0;
};

}  // namespace formic::runtime
