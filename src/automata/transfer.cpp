#include <algorithm>

#include "automata/cubes.hpp"
#include "automata/table.hpp"

namespace formic::automata {
namespace {

class Mover {
public:
    Mover(const Automaton& automaton, const Budget& budget)
        : table_(automaton, nullptr, budget), result_(automaton), arcs_of_(automaton.states.size()) {
        table_.require_deterministic();
        for (const std::string& name : automaton.inputs) inputs_.number(name);
        for (Arc arc : automaton.arcs) {
            arc.input = inputs_.find(automaton.inputs[arc.input]);
            arcs_of_[arc.from].push_back(arc);
        }
    }

    void apply(const Transfer& transfer) {
        if (std::max(transfer.from, transfer.to) >= arcs_of_.size())
            refuse("a transfer has a state that does not exist");
        const std::string& input = transfer.input;
        for (std::size_t start = 0, end = 0; start <= input.size(); start = end + 1) {
            end = std::min(result_.input_bits > 0 ? input.find('|', start) : input.size(), input.size());
            const std::string part = input.substr(start, end - start);
            table_.guard_of(part);
            if (!move(arcs_of_[transfer.from], part, transfer.to))
                refuse("the state '{}' has no arc on '{}' to transfer", result_.states[transfer.from].name,
                       part);
        }
    }

    Automaton finish() && {
        result_.inputs = inputs_.all();
        result_.arcs.clear();
        for (const std::vector<Arc>& arcs : arcs_of_)
            result_.arcs.insert(result_.arcs.end(), arcs.begin(), arcs.end());
        return std::move(result_);
    }

private:
    bool move(std::vector<Arc>& arcs, const std::string& input, Index to) {
        table_.meter.spend(arcs.size());
        bool found = false;
        std::vector<Arc> changed;
        for (const Arc& arc : arcs) {
            const std::string own = inputs_[arc.input];
            std::optional<std::string> moved =
                result_.input_bits > 0 ? common_cube(own, input) : std::nullopt;
            if (own == input) moved = own;
            if (!moved || arc.to == none) {
                changed.push_back(arc);
                continue;
            }
            found = true;
            changed.push_back({arc.from, inputs_.number(*moved), to, arc.output});
            // What stays behind is one cube for each bit that only the moved part fixes.
            std::string rest = own;
            for (std::size_t bit = 0; bit < rest.size(); ++bit) {
                if (rest[bit] == (*moved)[bit]) continue;
                rest[bit] = (*moved)[bit] == '0' ? '1' : '0';
                changed.push_back({arc.from, inputs_.number(rest), arc.to, arc.output});
                rest[bit] = (*moved)[bit];
            }
            table_.meter.hold(changed.size(), "arcs in one of the states");
        }
        arcs = std::move(changed);
        return found;
    }

    Table table_;
    Automaton result_;
    Names inputs_;
    std::vector<std::vector<Arc>> arcs_of_;
};

}  // namespace

Result<Automaton> transfer(const Automaton& automaton, const std::vector<Transfer>& transfers,
                           const Budget& budget) {
    return guarded([&] {
        Mover mover(automaton, budget);
        for (const Transfer& each : transfers) mover.apply(each);
        return std::move(mover).finish();
    });
}

}  // namespace formic::automata
