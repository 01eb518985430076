// This differs from comparing two Mealy machines in two ways. Inputs cannot change within a tick, and only a
// whole tick can be seen, so one behaviour may do on a message what the other does on a condition after it.
#include "tools/equivalence/counterexamples.hpp"

#include <algorithm>

namespace formic::equivalence {
namespace {

class PairSearch {
public:
    PairSearch(const Flat& flat, std::size_t most, const automata::Budget& budget)
        : flat_(flat), most_(most), meter_(budget) {}

    Result<Counterexamples> run() && {
        const auto combinations = static_cast<Index>(flat_.alphabet.combinations.size());
        for (Index start = 0; start < combinations; ++start) {
            const std::array moves{flat_.machines[0].starts[start], flat_.machines[1].starts[start]};
            if (moves[0].output != moves[1].output)
                note({start,
                      {},
                      {flat_.outputs[moves[0].output], flat_.outputs[moves[1].output]},
                      {moves[0].to, moves[1].to}});
            begin_ticks({.states = {moves[0].to, moves[1].to}, .by = {Letter::tick, start}});
        }
        for (std::size_t next = 0; next < points_.size() && counterexamples_.size() < most_; ++next) {
            const Status affordable =
                meter_.spend(std::exchange(steps_, 0), between_ticks_.size(), "comparing the two",
                             flat_.machines[1].source.catalogue.where);
            if (!affordable && counterexamples_.empty()) return affordable.error();
            if (!affordable) break;
            const Index combination = points_[next].combination;
            for (Index event = 0; event < flat_.alphabet.events.size(); ++event)
                arrive(after(points_[next], next, {event, combination}));
            begin_ticks(after(points_[next], next, {Letter::tick, combination}));
        }
        return Counterexamples{std::move(counterexamples_), std::move(of_states_)};
    }

private:
    static constexpr std::size_t no_point = SIZE_MAX;
    static constexpr std::uint64_t steps_for_a_look = 4;
    static constexpr std::uint64_t steps_for_a_point = 50;

    /// The two agents at some point of a tick.
    struct Point {
        std::array<Index, 2> states{};
        Index combination = 0;
        std::array<Actions, 2> done;  ///< In this tick, since they last agreed.
        std::size_t earlier = no_point;
        Letter by;  ///< The letter that led here. With nothing earlier, it has the combination at spawning.
    };

    [[nodiscard]] Point after(const Point& from, std::size_t index, Letter letter) const {
        Point point{.combination = letter.combination, .earlier = index, .by = letter};
        for (std::size_t side = 0; side < 2; ++side) {
            const FlatMove move = flat_.move(flat_.machines[side], from.states[side], letter);
            point.states[side] = move.to;
            point.done[side] = flat_.actions.joined(from.done[side], flat_.outputs[move.output]);
        }
        if (point.done[0] == point.done[1]) point.done = {};
        return point;
    }

    // These cannot wait for later in the tick.
    [[nodiscard]] Actions cancellations(Actions actions) const {
        std::erase_if(actions, [&](ActionId id) { return !flat_.actions[id].meaning.cancels; });
        return actions;
    }

    void begin_ticks(Point point) {
        if (!between_ticks_.insert(point.states).second) return;
        point.done = {};
        for (point.combination = 0; point.combination < flat_.alphabet.combinations.size();
             ++point.combination)
            arrive(point);
    }

    // Each way to a point is checked by ending the tick there. Two ways that pass leave one agent ahead of
    // the other by the same actions, so only the first needs to be followed.
    void arrive(Point point) {
        const Letter tick{Letter::tick, point.combination};
        const Point ended = after(point, no_point, tick);
        steps_ += steps_for_a_look + ended.done[0].size() + ended.done[1].size();
        const bool cancel_alike = cancellations(point.done[0]) == cancellations(point.done[1]);
        const std::array<Actions, 2>& done = cancel_alike ? ended.done : point.done;
        if (done[0] != done[1] && !told_.contains(done)) note(way_to(point, {0, {tick}, done, ended.states}));
        if (!seen_.insert({point.states[0], point.states[1], point.combination}).second) return;
        if (!of_states_ && leaves_apart(flat_, ended.states))
            of_states_ = way_to(point, {0, {tick}, {}, ended.states});
        steps_ += steps_for_a_point;
        points_.push_back(std::move(point));
    }

    /// Puts all that leads to the point before the counterexample's one letter.
    [[nodiscard]] Counterexample way_to(const Point& point, Counterexample counterexample) const {
        const Point* step = &point;
        for (; step->earlier != no_point; step = &points_[step->earlier])
            counterexample.word.push_back(step->by);
        std::ranges::reverse(counterexample.word);
        counterexample.start = step->by.combination;
        return counterexample;
    }

    void note(Counterexample counterexample) {
        if (counterexamples_.size() < most_ && told_.insert(counterexample.actions).second)
            counterexamples_.push_back(std::move(counterexample));
    }

    const Flat& flat_;
    std::size_t most_;
    BudgetMeter meter_;
    std::uint64_t steps_ = 0;
    std::vector<Point> points_;
    std::set<std::array<Index, 3>> seen_;
    std::set<std::array<Index, 2>> between_ticks_;
    std::set<std::array<Actions, 2>> told_;
    std::vector<Counterexample> counterexamples_;
    std::optional<Counterexample> of_states_;
};

}  // namespace

bool has_values(const Flat& flat, const Counterexample& counterexample) {
    const auto is_shown = [&](Letter letter) { return flat.alphabet.combinations[letter.combination].shown; };
    return is_shown({.combination = counterexample.start}) &&
           std::ranges::all_of(counterexample.word, is_shown);
}

Result<Counterexamples> find_counterexamples(const Flat& flat, std::size_t most,
                                             const automata::Budget& budget) {
    return PairSearch(flat, most, budget).run();
}

}  // namespace formic::equivalence
