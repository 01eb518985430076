// The step of `Evaluator` that goes through a set. A body runs for the first element of every row, then for
// the second, and so on.
#include <fmt/core.h>

#include "runtime/interpret/paired_loop.hpp"
#include "runtime/memory/split.hpp"
#include "runtime/social/reductions.hpp"

namespace formic::runtime {

namespace {

// With more elements a row, it pays to stop at the first that counts.
constexpr std::size_t most_paired_for_any = 24;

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

void Evaluator::run_on_pairs(const LinkedLoop& loop, Rows rows, const std::array<Word*, 3>& elements,
                             std::uint32_t population, const Word** values) {
    std::copy(elements.begin(), elements.end(), table_.begin() + environment_.linked.scratch.arguments);
    frame_.elements_population = population;
    run(loop.paired, rows);
    for (const Slot slot : loop.paired_values) *values++ = column<Word>(slot);
}

bool Evaluator::is_within_loop_limit(std::size_t elements, Rows rows) const {
    if (walks_ == nullptr) return elements <= most_loop_rounds;
    return std::ranges::all_of(rows,
                               [&](Row row) { return elements * walks_[row].rounds <= most_loop_rounds; });
}

void Evaluator::perform(const LinkedLoop& loop, Selection& selection) {
    const Rows rows = list(selection);
    if (loop.source->set.kind == Set::Kind::Near) {
        const KindPopulations& kind = environment_.kinds[loop.source->set.asked];
        if (!environment_.context.ticking) kind.catch_up(environment_.context.epoch, rows.size());
        if (loop.runs_on_pairs() && PairedLoop::takes_near(loop, kind) &&
            is_within_loop_limit(kind.most_near(), rows)) {
            const Askers all = askers(loop.arguments, rows);
            return PairedLoop(*this, loop, rows).run_near(kind, all);
        }
    }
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
        const Rows batch = rows.subspan(first, next - first);
        const bool stops_early =
            loop.source->reduction == Reduction::Any && total > most_paired_for_any * batch.size();
        if (loop.runs_on_pairs() && !stops_early) {
            PairedLoop(*this, loop, batch).run_listed(walks, total);
        } else {
            Rounds(*this, loop, walks, total).run(batch);
        }
    }
    walks_ = outer;
}

}  // namespace formic::runtime
