// The step of `Evaluator` that goes through a set. Its body runs for the first element of every row, then for
// the second, and so on.
#include <fmt/core.h>

#include "runtime/interpret/set_lister.hpp"
#include "runtime/memory/split.hpp"
#include "runtime/social/reductions.hpp"

namespace formic::runtime {

struct Evaluator::Walk {
    Elements elements;
    std::uint32_t rounds;   ///< Its size, times those of the loops around it.
    std::uint32_t counted;  ///< How many values it has taken.
    Word leading;           ///< The least, the greatest or the best of them.
    std::uint32_t first;    ///< Where they are kept, for a sum of floats.
};

namespace {

using Walk = Evaluator::Walk;

bool keeps_values(Reduction reduction) {
    return reduction == Reduction::Sum || reduction == Reduction::Average;
}

/// One loop, for a batch of rows whose sets have been listed.
class Rounds {
public:
    /// `elements` is the sum of their sizes.
    Rounds(Evaluator& evaluator, const LinkedLoop& loop, Walk* walks, std::size_t elements)
        : evaluator_(evaluator),
          loop_(loop),
          reduction_(loop.source->reduction),
          walks_(walks),
          element_words_(words_in(loop.source->set.element)),
          value_words_(
              reduction_ == Reduction::None ? 0 : static_cast<std::uint32_t>(loop.values.types.size() - 1)),
          elements_(elements),
          kept_(evaluator.arena().take<Word>(keeps_values(reduction_) ? elements * value_words_ : 0)) {}

    void run(Rows rows) {
        for (std::uint32_t word = 0; word < (gives_element(reduction_) ? element_words_ : value_words_);
             ++word)
            evaluator_.fill<Word>(loop_.result + word, rows, 0);
        RowList left(evaluator_.arena(), rows);
        for (std::uint32_t round = 0;; ++round) {
            left.keep_if([&](Row row) { return round < walks_[row].elements.size; });
            if (left.empty()) break;
            const Arena::Scope scope(evaluator_.arena());
            for (std::uint32_t word = 0; word < element_words_; ++word) {
                Word* const local = evaluator_.column<Word>(loop_.element + word);
                for (const Row row : left.rows())
                    local[row] = walks_[row].elements.word(round, element_words_, word);
            }
            evaluator_.run(loop_.body, left.rows());
            if (reduction_ != Reduction::None) take_values(left.rows());
        }
        if (keeps_values(reduction_)) add_up_kept(rows);
    }

private:
    void take_values(Rows rows) {
        const auto* const* const arrays =
            reinterpret_cast<const Word* const*>(evaluator_.pack(loop_.values, rows));
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (arrays[value_words_][i] != 0) take_value(rows[i], arrays, i);
        }
    }

    void take_value(Row row, const Word* const* arrays, std::size_t place) {
        Walk& walk = walks_[row];
        const Word value = arrays[0][place];
        if (reduction_ == Reduction::IntSum) {
            result(row) += value;
        } else if (reduction_ == Reduction::Any) {
            result(row) = 1;
            walk.elements.size = 0;
        } else if (keeps_values(reduction_)) {
            for (std::uint32_t word = 0; word < value_words_; ++word)
                kept_of(walk, word)[walk.counted] = arrays[word][place];
            ++walk.counted;
        } else if (takes_lead(reduction_, value, walk.counted > 0 ? &walk.leading : nullptr)) {
            walk.leading = value;
            ++walk.counted;
            keep_leader(row, value);
        }
    }

    void keep_leader(Row row, Word value) {
        if (gives_element(reduction_)) {
            for (std::uint32_t word = 0; word < element_words_; ++word)
                result(row, word) = evaluator_.column<Word>(loop_.element + word)[row];
            return;
        }
        const bool is_float = reduction_ == Reduction::Min || reduction_ == Reduction::Max;
        result(row) = is_float && value == std::bit_cast<Word>(-0.0F) ? 0 : value;
    }

    void add_up_kept(Rows rows) {
        for (const Row row : rows) {
            for (std::uint32_t word = 0; word < value_words_; ++word)
                result(row, word) = add_up(reduction_, {kept_of(walks_[row], word), walks_[row].counted});
        }
    }

    [[nodiscard]] Word* kept_of(const Walk& walk, std::uint32_t word) const {
        return kept_ + word * elements_ + walk.first;
    }
    [[nodiscard]] Word& result(Row row, std::uint32_t word = 0) const {
        return evaluator_.column<Word>(loop_.result + word)[row];
    }

    Evaluator& evaluator_;
    const LinkedLoop& loop_;
    Reduction reduction_;
    Walk* walks_;
    std::uint32_t element_words_;
    std::uint32_t value_words_;
    std::size_t elements_;
    Word* kept_;
};

}  // namespace

void Evaluator::perform(const LinkedLoop& loop, Selection& selection) {
    const Rows rows = list(selection);
    SetLister sets(*this, loop, rows);
    Walk* const walks = arena_.take<Walk>(rows_);
    const Walk* const outer = std::exchange(walks_, walks);
    const std::size_t most_kept =
        keeps_values(loop.source->reduction) ? SetLister::batch_elements : ~std::size_t{0};
    for (std::size_t next = 0; next < rows.size();) {
        const Arena::Scope scope(arena_);
        const std::size_t first = next;
        std::size_t total = 0;
        for (sets.begin_batch(); next < rows.size() && sets.has_room() && total < most_kept; ++next) {
            const Row row = rows[next];
            Elements elements = sets.list(next);
            const std::uint64_t rounds =
                std::uint64_t{elements.size} * (outer != nullptr ? outer[row].rounds : 1);
            if (rounds > most_loop_rounds) [[unlikely]] {
                fault_at(loop.source->site, row, [&](const FaultSite&) {
                    return fmt::format(
                        "{} {} rounds, and the limit is {}",
                        outer != nullptr ? "with the loops around it, this would take" : "this would take",
                        rounds, most_loop_rounds);
                });
                elements.size = 0;
            }
            walks[row] = {elements, static_cast<std::uint32_t>(rounds), 0, 0,
                          static_cast<std::uint32_t>(total)};
            total += elements.size;
        }
        Rounds(*this, loop, walks, total).run(rows.subspan(first, next - first));
    }
    walks_ = outer;
}

}  // namespace formic::runtime
