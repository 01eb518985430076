#include "runtime/link/row_plans.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/maths.hpp"
#include "runtime/link/change_finder.hpp"

namespace formic::runtime {
namespace {

// Every row pays for as many as any state has.
constexpr std::size_t most_watches = 6;
constexpr std::size_t most_clocks = 3;
constexpr std::size_t most_changes = 4;

constexpr Word top_bit = 1U << 31U;
constexpr auto float_one = std::bit_cast<Word>(1.0F);
constexpr auto float_infinity = std::bit_cast<Word>(std::numeric_limits<float>::infinity());

/// As a signed number, it is in the order of the values.
Word ordered(Word bits, Word flip) {
    return bits ^ (static_cast<Word>(static_cast<std::int32_t>(bits) >> 31U) & flip);
}

/// The range has all that pass, and may have a few more.
void set_range(RowPlans::Watch& watch, Comparison comparison, Word limit) {
    constexpr auto kinds = static_cast<std::uint32_t>(Comparison::IntLess);
    const bool of_floats = comparison < Comparison::IntLess;
    watch.flip = of_floats ? ~top_bit : 0;
    const bool is_zero = of_floats && (limit & ~top_bit) == 0;
    const std::int64_t low = is_zero ? -1 : static_cast<std::int32_t>(ordered(limit, watch.flip));
    const std::int64_t high = is_zero ? 0 : low;
    const auto set = [&](std::int64_t first, std::int64_t end) {
        watch.first = static_cast<Word>(first);
        watch.size = static_cast<std::uint64_t>(end - first);
    };
    constexpr std::int64_t edge = top_bit;
    switch (static_cast<Comparison>(static_cast<std::uint32_t>(comparison) % kinds)) {
    case Comparison::Less: return set(-edge, low);
    case Comparison::LessEqual: return set(-edge, high + 1);
    case Comparison::Greater: return set(high + 1, edge);
    case Comparison::GreaterEqual: return set(low, edge);
    case Comparison::Equal: return set(low, high + 1);
    default:
        return (limit & ~top_bit) > float_infinity && of_floats ? set(-edge, edge)
                                                                : set(high + 1, low + 2 * edge);
    }
}

float value_of(const RowPlans::Term& term, void* const* table, Row row) {
    return std::bit_cast<float>((static_cast<const Word*>(table[term.slot])[row] & term.mask) | term.bits);
}

}  // namespace

/// Gathers what the groups from the root down to each leaf do.
class RowPlans::Planner {
public:
    struct Test {
        Slot slot;
        Comparison comparison;
        Slot uniform;
    };
    struct Path {
        std::vector<Test> tests;
        std::vector<Slot> clocks;
        std::vector<FoundChange> changes;
        Leftover leftover;
    };

    explicit Planner(const LinkTarget& target) : target_(target), finder_(target) {}

    Path extend(Path path, const LinkedStateGroup& state_group) {
        for (const Routine* const test : state_group.first_tests) {
            if (path.leftover.tests == 0 && (test == nullptr || !add(*test, path))) path.leftover.tests = 1;
        }
        if (state_group.tree != nullptr ||
            !finder_.find(target_.program.states[state_group.example].update, most_changes, path.changes))
            path.leftover.updates = 1;
        if (path.leftover.tests != 0) path = {{}, {}, std::move(path.changes), path.leftover};
        if (path.leftover.updates != 0) path.changes.clear();
        return path;
    }

    /// `change` must be one that does nothing.
    static void fill(Change& change, const FoundChange& found, std::vector<Source>& sources) {
        const auto set_term = [&](Term& term, const std::optional<Operand>& operand) {
            if (operand && operand->lane_mask != 0) term = {operand->slot, ~Word{0}, 0};
            if (operand && operand->lane_mask == 0) sources.push_back({&term.bits, operand->slot});
        };
        change.from = found.adds ? Term{found.to, ~Word{0}, 0} : Term{found.to, 0, top_bit};
        set_term(change.a, found.a);
        set_term(change.b, found.b);
        set_term(change.c, found.c);
        change.sign = found.subtracts ? top_bit : 0;
        if (found.low) sources.push_back({&change.low, found.low->slot});
        if (found.high) sources.push_back({&change.high, found.high->slot});
    }

private:
    bool add(const Routine& test, Path& path) const {
        if (test.listed.size() != 1) return false;
        const Instruction& only = test.listed[0];
        if (test.tests_deadline) {
            if (std::ranges::count(path.clocks, only.a.slot) == 0) path.clocks.push_back(only.a.slot);
            return path.clocks.size() <= most_clocks;
        }
        const auto& comparisons = target_.kernels.listed.test;
        const auto* const found = std::ranges::find(comparisons, only.kernel);
        if (found == comparisons.end()) return false;
        path.tests.push_back(
            {only.a.slot, static_cast<Comparison>(found - comparisons.begin()), only.b.slot});
        return path.tests.size() <= most_watches;
    }

    const LinkTarget& target_;
    ChangeFinder finder_;
};

bool RowPlans::suit(const ProgramData& program) {
    return program.host.empty() && !program.script && program.workspace.regions == 1;
}

RowPlans::RowPlans(const LinkTarget& target, std::span<const LinkedStateGroup> state_groups, Slot spare) {
    std::vector<Planner::Path> paths(state_groups.size());
    Planner planner(target);
    for (std::size_t index = root_state_group; index < paths.size(); ++index) {
        const LinkedStateGroup& state_group = state_groups[index];
        const Planner::Path& path = paths[index] =
            planner.extend(paths[state_group.parent_in_region], state_group);
        watches_each_ = std::max(watches_each_, static_cast<std::uint32_t>(path.tests.size()));
        clocks_each_ = std::max(clocks_each_, static_cast<std::uint32_t>(path.clocks.size()));
        changes_each_ = std::max(changes_each_, static_cast<std::uint32_t>(path.changes.size()));
        leaves_ += state_group.ends_region ? 1 : 0;
        covered_ +=
            state_group.ends_region && (path.leftover.tests == 0 || path.leftover.updates == 0) ? 1 : 0;
    }

    // Adding a negative zero changes no float, not even a zero.
    const Change idle{{spare, 0, top_bit},      {spare},       {spare}, {spare, 0, float_one}, 0,
                      float_infinity | top_bit, float_infinity};
    watches_.resize(paths.size() * watches_each_, {spare});
    clocks_.resize(paths.size() * clocks_each_, {target.columns.clocks});
    changes_.resize(paths.size() * changes_each_, idle);
    for (std::size_t index = 0; const Planner::Path& path : paths) {
        for (std::size_t place = index * watches_each_; const Planner::Test& test : path.tests) {
            watches_[place].slot = test.slot;
            limits_.push_back({&watches_[place++], test.comparison, test.uniform});
        }
        for (std::size_t place = index * clocks_each_; const Slot clock : path.clocks)
            clocks_[place++] = {.slot = clock, .size = 1};
        for (std::size_t place = index * changes_each_; const FoundChange& found : path.changes)
            Planner::fill(changes_[place++], found, sources_);
        leftovers_.push_back(path.leftover);
        leaves_no_updates_ = leaves_no_updates_ && path.leftover.updates == 0;
        ++index;
    }
}

void RowPlans::refresh(void* const* table) {
    const auto value = [&](Slot uniform) { return *static_cast<const Word*>(table[uniform]); };
    for (const auto& [word, uniform] : sources_) *word = value(uniform);
    for (const auto& [watch, comparison, uniform] : limits_) set_range(*watch, comparison, value(uniform));
}

std::size_t RowPlans::screen(void* const* table, const StateGroupIndex* state_groups, Rows rows, Flicks now,
                             Row* left) const {
    const std::span<const Watch> watches = watches_;
    const std::span<const Watch> clocks = clocks_;
    const std::size_t watches_each = watches_each_;
    const std::size_t clocks_each = clocks_each_;
    const Leftover* const leftovers = leftovers_.data();
    std::size_t count = 0;
    for (std::size_t first = 0; first < rows.size(); first += mask_bits) {
        std::uint64_t awake = 0;
        for (std::size_t i = std::min<std::size_t>(first + mask_bits, rows.size()); i > first; --i) {
            const Row row = rows[i - 1];
            const std::size_t index = state_groups[row];
            std::uint64_t passes = leftovers[index].tests;
            for (const Watch& watch : watches.subspan(index * watches_each, watches_each)) {
                const Word value = ordered(static_cast<const Word*>(table[watch.slot])[row], watch.flip);
                passes |= static_cast<std::uint64_t>(value - watch.first < watch.size);
            }
            for (const Watch& clock : clocks.subspan(index * clocks_each, clocks_each))
                passes |= clock.size & static_cast<std::uint64_t>(
                                           static_cast<const Flicks*>(table[clock.slot])[row] <= now);
            awake = 2 * awake + passes;
        }
        for (; awake != 0; awake &= awake - 1)
            left[count++] = rows[first + static_cast<std::size_t>(std::countr_zero(awake))];
    }
    return count;
}

std::size_t RowPlans::update(void* const* table, const StateGroupIndex* state_groups, Rows rows,
                             Row* left) const {
    const std::size_t each = changes_each_;
    // One change of every row, then the next, so that none has to wait for a value that has just been stored.
    for (std::size_t step = 0; step < each; ++step) {
        const Change* const changes = changes_.data() + step;
        for (const Row row : rows) {
            const Change& change = changes[state_groups[row] * each];
            const float product = (value_of(change.a, table, row) - value_of(change.b, table, row)) *
                                  value_of(change.c, table, row);
            const float sum = value_of(change.from, table, row) +
                              std::bit_cast<float>(std::bit_cast<Word>(product) ^ change.sign);
            const float kept = maths::min(maths::max(sum, std::bit_cast<float>(change.low)),
                                          std::bit_cast<float>(change.high));
            static_cast<float*>(table[change.from.slot])[row] = maths::canonical(kept);
        }
    }
    std::size_t count = 0;
    for (const Row row : leaves_no_updates_ ? Rows() : rows) {
        left[count] = row;
        count += leftovers_[state_groups[row]].updates;
    }
    return count;
}

}  // namespace formic::runtime
