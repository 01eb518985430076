#include "runtime/interpret/paired_loop.hpp"

#include "runtime/social/reductions.hpp"

namespace formic::runtime {
namespace {

// Listing goes on until there are this many.
constexpr std::uint32_t enough_pairs = 4 * chunk_rows;
constexpr Word sign_bit = 1U << 31U;

bool has_leader(Reduction reduction) {
    return reduction != Reduction::Any && reduction != Reduction::IntSum && !keeps_values(reduction);
}

/// All ones if the least is wanted.
Word inversion_for(Reduction reduction) {
    return reduction == Reduction::Min || reduction == Reduction::IntMin ? ~Word{0} : 0;
}

// Ranks are unsigned numbers in the order of the values. Both zeros of a float have the same.

Word rank_of_float(Word bits) {
    const Word negative = 0 - (bits >> 31U);
    return (((bits & ~sign_bit) ^ negative) - negative) ^ sign_bit;
}

Word value_of_rank(Word rank, bool is_float) {
    const Word number = rank ^ sign_bit;
    return is_float && number >= sign_bit ? (0 - number) | sign_bit : number;
}

}  // namespace

PairedLoop::PairedLoop(Evaluator& evaluator, const LinkedLoop& loop, Rows rows)
    : evaluator_(evaluator),
      loop_(loop),
      reduction_(loop.source->reduction),
      rows_(rows),
      value_words_(static_cast<std::uint32_t>(loop.paired_values.size() - 1)) {
    const std::uint32_t words = gives_element(reduction_) ? words_in(loop.source->set.element) : value_words_;
    for (std::uint32_t word = 0; word < words; ++word) evaluator.fill<Word>(loop.result + word, rows, 0);
    if (has_leader(reduction_)) {
        keys_ = evaluator.arena().take<std::uint64_t>(evaluator.rows());
        leading_ = evaluator.arena().take<std::uint64_t>(evaluator.rows());
        for (const Row row : rows) keys_[row] = leading_[row] = 0;
    } else if (keeps_values(reduction_)) {
        counted_ = evaluator.arena().take<std::uint32_t>(evaluator.rows());
        for (const Row row : rows) counted_[row] = 0;
    }
}

// A sum needs all the values of a row together.
bool PairedLoop::takes_near(const LinkedLoop& loop, const KindPopulations& kind) {
    return !keeps_values(loop.source->reduction) || kind.members().size() == 1;
}

void PairedLoop::run_near(const KindPopulations& kind, const Askers& askers) {
    const std::size_t room = enough_pairs + kind.most_near() + scan_step;
    Sightings seen{evaluator_.arena().take<Word>(room), evaluator_.arena().take<Row>(room)};
    Word* const generations = evaluator_.arena().take<Word>(chunk_rows);
    make_room_to_keep(room);
    const TickContext& context = evaluator_.environment().context;
    const bool are_published = context.ticking && !context.has_fresh_deaths;
    for (const KindPopulations::Member& member : kind.members()) {
        if (member.index->size() == 0) continue;
        const std::uint32_t* const indexed = member.index->generations();
        for (std::size_t next = 0; next < rows_.size();) {
            const std::size_t first = next;
            for (seen.size = 0; next < rows_.size() && seen.size < enough_pairs;)
                next += member.list_near(askers.part(next, most_questions), enough_pairs, seen);
            for (std::size_t pair = 0; pair < seen.size; pair += chunk_rows) {
                const Rows rows(seen.askers + pair, std::min<std::size_t>(chunk_rows, seen.size - pair));
                Word* const others = seen.rows + pair;
                if (loop_.reads_generations || !are_published)
                    std::transform(others, others + rows.size(), generations,
                                   [&](Word row) { return indexed[row]; });
                take({rows,
                      {others, generations},
                      others,
                      are_published ? member.table->index() : no_population});
            }
            add_up_kept(rows_.subspan(first, next - first));
        }
        keep_leaders(
            [&](Row /*row*/, Word other, std::uint32_t word) { return word == 0 ? other : indexed[other]; });
    }
}

void PairedLoop::run_listed(const Walk* walks, std::size_t total) {
    const std::uint32_t words = words_in(loop_.source->set.element);
    Arena& arena = evaluator_.arena();
    const std::size_t room = std::min<std::size_t>(chunk_rows, total);
    Row* const rows = arena.take<Row>(room);
    Word* const places = arena.take<Word>(room);
    std::array<Word*, 3> elements{};
    for (Word*& part : std::span(elements).first(words)) part = arena.take<Word>(room);
    make_room_to_keep(total);
    std::size_t size = 0;
    const auto take_pairs = [&] { take({{rows, std::exchange(size, 0)}, elements, places, no_population}); };
    for (const Row row : rows_) {
        const Elements set = walks[row].elements;
        for (std::uint32_t place = 0; place < set.size; ++place) {
            rows[size] = row;
            places[size] = place;
            elements[0][size] = set.word(place, words, 0);
            if (words > 1) elements[1][size] = set.word(place, words, 1);
            if (words > 2) elements[2][size] = set.word(place, words, 2);
            if (++size == chunk_rows) take_pairs();
        }
    }
    if (size > 0) take_pairs();
    add_up_kept(rows_);
    keep_leaders([&](Row row, Word place, std::uint32_t word) {
        return walks[row].elements.word(place, words, word);
    });
}

void PairedLoop::take(const Chunk& chunk) {
    std::array<const Word*, 4> values{};
    evaluator_.run_on_pairs(loop_, chunk.rows, chunk.elements, chunk.population, values.data());
    const Word* const counts = values[value_words_];
    Word* const results = result();
    if (reduction_ == Reduction::Any) {
        for (std::size_t i = 0; const Row row : chunk.rows) results[row] |= counts[i++];
    } else if (reduction_ == Reduction::IntSum) {
        for (std::size_t i = 0; i < chunk.rows.size(); ++i)
            results[chunk.rows[i]] += values[0][i] * counts[i];
    } else if (keeps_values(reduction_)) {
        keep(chunk.rows, values.data());
    } else {
        rank(chunk, values[0], counts);
    }
}

// A key has the rank of its value, and then what settles a tie. One that does not count is 0.
void PairedLoop::rank(const Chunk& chunk, const Word* values, const Word* counts) const {
    std::array<std::uint64_t, chunk_rows> keys;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const std::size_t size = chunk.rows.size();
    const Word* const ties = chunk.ties;
    const Word inversion = inversion_for(reduction_);
    const auto key = [&](std::size_t i, Word rank, Word wanted) {
        return std::uint64_t{(rank ^ inversion) & wanted} << 32U | (~ties[i] & wanted);
    };
    if (takes_floats(reduction_)) {
        constexpr std::int32_t infinite = 0x7F800000;
        for (std::size_t i = 0; i < size; ++i) {
            const Word is_number =
                static_cast<std::int32_t>(values[i] & ~sign_bit) <= infinite ? ~Word{0} : 0;
            keys[i] = key(i, rank_of_float(values[i]), is_number & (0 - counts[i]));
        }
    } else {
        for (std::size_t i = 0; i < size; ++i) keys[i] = key(i, values[i] ^ sign_bit, 0 - counts[i]);
    }
    std::uint64_t* const greatest = keys_;
    for (std::size_t i = 0; const Row row : chunk.rows) greatest[row] = std::max(greatest[row], keys[i++]);
}

template <class Element>
void PairedLoop::keep_leaders(const Element& element) {
    if (keys_ == nullptr) return;
    const std::uint32_t words = gives_element(reduction_) ? words_in(loop_.source->set.element) : 0;
    for (const Row row : rows_) {
        const std::uint64_t key = std::exchange(keys_[row], 0);
        if (key <= leading_[row]) continue;
        leading_[row] = key | ~Word{0};  // So that it wins a tie.
        for (std::uint32_t word = 0; word < words; ++word)
            result(word)[row] = element(row, ~static_cast<Word>(key), word);
        if (words == 0)
            result()[row] = value_of_rank(static_cast<Word>(key >> 32U) ^ inversion_for(reduction_),
                                          takes_floats(reduction_));
    }
}

void PairedLoop::make_room_to_keep(std::size_t values) {
    if (counted_ == nullptr) return;
    for (Word*& part : std::span(kept_).first(value_words_)) part = evaluator_.arena().take<Word>(values + 1);
}

void PairedLoop::keep(Rows rows, const Word* const* values) {
    const Word* const counts = values[value_words_];
    for (std::size_t i = 0; const Row row : rows) counted_[row] += counts[i++];
    std::size_t size = 0;
    for (std::uint32_t word = 0; word < value_words_; ++word) {
        size = kept_size_;
        for (std::size_t i = 0; i < rows.size(); size += counts[i++]) kept_[word][size] = values[word][i];
    }
    kept_size_ = size;
}

void PairedLoop::add_up_kept(Rows rows) {
    if (counted_ == nullptr) return;
    for (std::size_t first = 0; const Row row : rows) {
        for (std::uint32_t word = 0; word < value_words_; ++word)
            result(word)[row] = add_up(reduction_, {kept_[word] + first, counted_[row]});
        first += counted_[row];
    }
    kept_size_ = 0;
}

}  // namespace formic::runtime
