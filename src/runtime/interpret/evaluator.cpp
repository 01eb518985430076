#include "runtime/interpret/evaluator.hpp"

#include <numeric>

namespace formic::runtime {
namespace {

// Enough for the lists that most behaviours have in hand at once. The arena grows if it is not.
constexpr std::size_t arena_bytes_a_row = 8;
constexpr std::size_t least_arena_bytes = 4096;
constexpr std::uint32_t fewest_cold_rows = 4096;
// With more, most would be fetched in vain.
constexpr Slot most_warmed_columns = 24;
constexpr std::size_t most_warmed_task_bytes = std::size_t{256} * 1024;
// Most of a list's room is empty as a rule.
constexpr std::uint32_t widest_warmed_column = sizeof(Vec3);

}  // namespace

Evaluator::Evaluator(const Environment& environment)
    : environment_(environment),
      slots_(environment.table.storage().slots()),
      table_(environment.linked.uniforms.table()),
      scratch_(environment.allocator),
      arena_(environment.allocator) {
    table_.resize(environment.linked.scratch.end);
    frame_.table = table_.data();
    frame_.context = &environment.context;
    frame_.mailroom = &mailroom_;
    frame_.remotes = environment.remotes.data();
    frame_.kinds = environment.kinds.data();
}

bool Evaluator::try_reserve(std::uint32_t rows) {
    const ScratchSlots& slots = environment_.linked.scratch;
    const std::size_t chunk = slots.holds_pairs ? chunk_rows : std::min(rows, chunk_rows);
    const std::size_t words =
        std::size_t{slots.arguments - slots.locals} * rows + (slots.end - slots.temporaries) * chunk;
    Buffer<Word> scratch(environment_.allocator);
    const std::vector<std::uint32_t>& widths = environment_.program.local_collections;
    Buffer<std::byte> collections(environment_.allocator);
    if (!scratch.try_reserve(words) ||
        !collections.try_reserve(std::accumulate(widths.begin(), widths.end(), std::size_t{0}) * rows) ||
        !mailroom_.try_reserve(rows) || !arena_.try_reset(least_arena_bytes + arena_bytes_a_row * rows))
        return false;
    // Kernels compute on the unused lanes too.
    Word* next = scratch.extend(words);
    std::fill_n(next, words, 0);
    for (Slot slot = slots.locals; slot < slots.arguments; ++slot)
        table_[slot] = std::exchange(next, next + rows);
    for (Slot slot = slots.temporaries; slot < slots.end; ++slot)
        table_[slot] = std::exchange(next, next + chunk);
    scratch_ = std::move(scratch);
    local_collections_.clear();
    for (const std::size_t width : widths) local_collections_.push_back(collections.extend(width * rows));
    collection_scratch_ = std::move(collections);
    return true;
}

void Evaluator::open(Block& block) {
    block_ = &block;
    mailroom_.open(block);
    const std::uint32_t first_row = block.first_row;
    const Storage& storage = environment_.table.storage();
    rows_ = round_up(block.rows_of(storage), mask_bits);
    watchers_.clear();
    if (first_row == frame_.block_start && storage_version_ == storage.version()) return;
    frame_.block_start = first_row;
    storage_version_ = storage.version();
    for (Slot slot = 0; slot < storage.slots().count; ++slot) table_[slot] = storage.at(slot, first_row);
}

void Evaluator::warm_columns() const {
    const Storage& storage = environment_.table.storage();
    if (storage.rows() < fewest_cold_rows || slots_.grouped > most_warmed_columns) return;
    const Slot unwarmed = environment_.program.tree_nodes.empty() ? slots_.cells : slots_.memories;
    for (Slot slot = 0; slot < unwarmed; ++slot) {
        if (storage.width(slot) > widest_warmed_column) continue;
        const std::byte* const bytes = column<std::byte>(slot);
        for (std::size_t i = 0, end = std::size_t{rows_} * storage.width(slot); i < end; i += cache_line)
            __builtin_prefetch(bytes + i);
    }
}

void Evaluator::warm_tasks() const {
    const std::span words = block_->tasks.words();
    if (environment_.table.storage().rows() < fewest_cold_rows || words.size_bytes() > most_warmed_task_bytes)
        return;
    for (std::size_t i = 0; i < words.size(); i += cache_line / sizeof(Word)) __builtin_prefetch(&words[i]);
}

void Evaluator::warm_rows(Rows rows) const {
    const Storage& storage = environment_.table.storage();
    if (storage.rows() < fewest_cold_rows || slots_.grouped > most_warmed_columns) return;
    for (Slot slot = 0; slot < slots_.grouped; ++slot) {
        const std::byte* const bytes = column<std::byte>(slot);
        const std::size_t width = storage.width(slot);
        for (const Row row : rows) __builtin_prefetch(bytes + row * width);
    }
}

void Evaluator::sweep(Instructions instructions, const std::uint64_t* mask) {
    frame_.mask = mask;
    for (frame_.first = 0; frame_.first < rows_; frame_.first += chunk_rows) {
        frame_.count = std::min(chunk_rows, rows_ - frame_.first);
        for (const Instruction& instruction : instructions) {
            // Only the kernels that write a column, or test, fetch ahead.
            if (instruction.to.lane_mask == instruction.to.chunk_mask) frame_.ahead = lookahead_.next();
            instruction.kernel(instruction, frame_);
        }
    }
}

void Evaluator::list_mask(Selection& rows) {
    Row* const list = arena_.take<Row>(rows.count);
    if (rows.count > 0) environment_.kernels.list_mask(rows.mask, rows_, rows.count, list);
    rows.list = list;
}

Selection Evaluator::mask_states(Slot slot, StateIndex first, StateIndex last) {
    auto* const mask = arena_.take<std::uint64_t>(rows_ / mask_bits);
    return {mask, environment_.kernels.mask_states(column<StateIndex>(slot), rows_, first, last, mask)};
}

std::span<std::uint64_t> Evaluator::empty_mask() {
    const std::span mask(arena_.take<std::uint64_t>(rows_ / mask_bits), rows_ / mask_bits);
    std::fill(mask.begin(), mask.end(), 0);
    return mask;
}

Selection Evaluator::without(Selection& all, Selection& some) {
    if (some.count == 0) return all;
    const std::uint32_t count = all.count - some.count;
    if (count == 0) return {};
    if (all.mask != nullptr && some.mask != nullptr) {
        auto* const mask = arena_.take<std::uint64_t>(rows_ / mask_bits);
        for (std::uint32_t i = 0; i < rows_ / mask_bits; ++i) mask[i] = all.mask[i] & ~some.mask[i];
        return {mask, count};
    }
    const Rows skipped = list(some);
    Row* const rest = arena_.take<Row>(count);
    const Row* next = list(all).data();
    std::size_t kept = 0;
    for (std::size_t passed = 0; passed < skipped.size(); ++next) {
        const bool skip = *next == skipped[passed];
        rest[kept] = *next;
        kept += skip ? 0 : 1;
        passed += skip ? 1 : 0;
    }
    std::copy_n(next, count - kept, rest + kept);
    return Rows(rest, count);
}

// It takes a copy of the selection, since a list made here does not outlive the scope.
void Evaluator::run_control(const LinkedStep& step, Selection rows) {
    const Arena::Scope scope(arena_);
    std::visit(
        [&]<class Action>(const Action* action) {
            if constexpr (!std::is_same_v<Action, Routine>) perform(*action, rows);
        },
        step);
}

void Evaluator::perform(const LinkedBranch& branch, Selection& rows) {
    Selection passed = rows;
    narrow(branch.condition, passed);
    if (passed.count > 0) run(branch.then, passed);
    if (branch.otherwise.empty() || passed.count == rows.count) return;
    Selection failed = without(rows, passed);
    run(branch.otherwise, failed);
}

void Evaluator::perform(const LinkedPost& post, Selection& rows) {
    const Effect& effect = environment_.program.effects[post.effect];
    const Rows listed = list(rows);
    if (effect.kind == Effect::Kind::Show) return show(post, listed);
    if (effect.kind == Effect::Kind::Reset) return reset(effect, listed);
    void* const* const arrays = pack(post.arguments, listed);
    for (std::size_t i = 0; i < listed.size(); ++i) {
        const Row row = listed[i];
        if (effect.kind == Effect::Kind::Cancel) {
            const Word* const key = effect.keyed ? static_cast<const Word*>(arrays[0]) + i : nullptr;
            mailroom_.cancel_messages(row, effect.label_with(key));
        }
        Word* to = nullptr;
        if (effect.kind == Effect::Kind::Raise) {
            to = raise(row, environment_.table.event_type_of(post.effect), no_state, effect.state,
                       effect.event.where);
        } else if (block_->admits_effect(row) &&
                   (post.collections.empty() || block_->outbox.size() < most_effect_words)) {
            to = block_->post(post.effect, agent(row), post.words);
        } else {
            fault(row, FaultKind::TooManyEffects, effect.state, effect.event.where);
        }
        if (to == nullptr) continue;
        for (void* const* array = arrays; const Type type : post.arguments.types) {
            for (std::uint32_t word = 0; word < words_in(type); ++word) {
                *to++ = type == Type::Bool ? static_cast<const std::uint8_t*>(*array)[i]
                                           : static_cast<const Word*>(*array)[i * words_in(type) + word];
            }
            ++array;
        }
        for (auto given = effect.collections.begin(); const std::uint32_t local : post.collections) {
            const CollectionShape& shape = given++->shape;
            static_cast<void>(Collection(shape, to).assign({shape, local_collection(local, row)}));
            to += shape.width() / sizeof(Word);
        }
    }
}

void Evaluator::reset(const Effect& effect, Rows rows) const {
    for (const std::uint32_t cooldown : effect.cooldowns) fill(slots_.cooldowns + cooldown, rows, Flicks{0});
    for (const std::uint32_t bookmark : effect.bookmarks) fill(slots_.memories + bookmark, rows, no_state);
}

void Evaluator::show(const LinkedPost& post, Rows rows) {
    const Field& part = environment_.program.effects[post.effect].event.fields[0];
    for (Observer* const watcher : watchers_)
        watcher->guard_part_shown(part, pack(post.arguments, rows)[0], rows);
}

Word* Evaluator::raise(Row row, EventTypeId event_type, StateIndex only, StateIndex state,
                       const Location& where) {
    Word* const payload =
        mailroom_.raise(row, {.event_type = event_type, .reach = {only}, .sender = agent(row)});
    if (payload == nullptr) fault(row, FaultKind::TooManyRaised, state, where);
    return payload;
}

void Evaluator::fault(Row row, FaultKind kind, StateIndex state, const Location& where) {
    if ((holds()[row] & hold::faulted) == 0) block_->faults.push_back({agent(row), state, kind, &where});
    for (Observer* const watcher : watchers_) watcher->agent_faulted(row, where);
    hold(row, hold::faulted);
}

void Evaluator::fault(Row row, Diagnostic told, StateIndex state, const Location& where) {
    if ((holds()[row] & hold::faulted) == 0)
        block_->told_faults.push_back(told.file.empty() ? where.diagnose(std::move(told.text))
                                                        : std::move(told));
    fault(row, FaultKind::Told, state, where);
}

void* const* Evaluator::pack(const Packed& values, Rows rows) {
    void** const arrays = table_.data() + environment_.linked.scratch.arguments;
    for (std::size_t i = 0; i < values.types.size(); ++i)
        arrays[i] = arena_.take<std::byte>(rows.size() * bytes_in(values.types[i]));
    run(values.instructions, rows);
    return arrays;
}

const std::int32_t* Evaluator::integers(const LinkedValue& value, Rows rows) {
    run(value.prelude, rows);
    return static_cast<const std::int32_t*>(pack(value.value, rows)[0]);
}

const Flicks* Evaluator::durations(const LinkedTimer& timer, Rows rows) {
    run(timer.seconds.prelude, rows);
    auto* const flicks = arena_.take<Flicks>(rows.size());
    if (timer.shared) {
        std::fill_n(flicks, rows.size(), environment_.linked.uniforms.duration(*timer.shared));
    } else {
        const auto* const seconds = static_cast<const float*>(pack(timer.seconds.value, rows)[0]);
        std::transform(seconds, seconds + rows.size(), flicks, to_flicks);
    }
    return flicks;
}

void Evaluator::arm(const LinkedTimer& timer, Rows rows) {
    if (timer.shared && timer.seconds.prelude.empty())
        return fill(timer.deadline, rows, now() + environment_.linked.uniforms.duration(*timer.shared));
    const Arena::Scope scope(arena_);
    const Flicks* duration = durations(timer, rows);
    for (const Row row : rows) column<Flicks>(timer.deadline)[row] = now() + *duration++;
}

}  // namespace formic::runtime
