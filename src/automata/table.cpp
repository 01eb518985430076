#include "automata/table.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "automata/cubes.hpp"
#include "base/diagnostics.hpp"

namespace formic::automata {
namespace {

void check_shape(const Automaton& automaton) {
    const auto fits = [](Index index, const auto& list, bool optional) {
        return index < list.size() || (optional && index == none);
    };
    if (automaton.states.size() + automaton.arcs.size() > none / 4) refuse("the automaton is too large");
    if (automaton.input_bits > most_input_bits) refuse("inputs may have at most {} bits", most_input_bits);
    if (automaton.input_bits > 0 && automaton.kind != Kind::Mealy)
        refuse("only a Mealy machine can have cubes as inputs");
    bool has_initial = false;
    for (const State& state : automaton.states) {
        if (!fits(state.output, automaton.outputs, true))
            refuse("the output of the state '{}' does not exist", state.name);
        if (state.initial && has_initial && automaton.kind != Kind::Nfa)
            refuse("'{}' is a second initial state, which only an NFA may have", state.name);
        has_initial = has_initial || state.initial;
    }
    for (const Arc& arc : automaton.arcs) {
        if (!fits(arc.from, automaton.states, false) || !fits(arc.output, automaton.outputs, true) ||
            !fits(arc.to, automaton.states, automaton.kind == Kind::Mealy) ||
            !fits(arc.input, automaton.inputs, automaton.kind == Kind::Nfa))
            refuse("arc {} has a state, an input or an output that does not exist",
                   &arc - automaton.arcs.data());
    }
}

// A counting sort. `for_each(give)` calls `give(state, item)` for the same items each time.
template <class Item, class ForEach>
std::vector<Index> group_by_state(std::size_t states, std::vector<Item>& items, const ForEach& for_each) {
    std::vector<Index> starts(states + 2);
    for_each([&](Index state, const Item&) { ++starts[state + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    items.resize(starts.back());
    for_each([&](Index state, const Item& item) { items[starts[state + 1]++] = item; });
    starts.pop_back();
    return starts;
}

}  // namespace

Table::Table(const Automaton& a, const Automaton* b, const Budget& budget) : meter(budget), a_(a), b_(b) {
    check_shape(a);
    if (b != nullptr) check_shape(*b);
    const Automaton& other = b != nullptr ? *b : a;
    if (is_acceptor(a) != is_acceptor(other))
        refuse("one accepts words and the other gives outputs, so they cannot be compared");
    states_have_outputs_ = a.kind != Kind::Mealy && other.kind != Kind::Mealy;
    if (is_acceptor(a)) {
        for (const char* verdict : {"reject", "accept"}) outputs_.number(verdict);
    }
    choose_inputs();

    own_outputs_.resize(a.states.size() + (b != nullptr ? b->states.size() : 0) + 1);
    forward_.starts.reserve(size() + 1);
    forward_.starts.push_back(0);
    forward_.edges.reserve(a.arcs.size() + (b != nullptr ? b->arcs.size() : 0));
    add(a, 0);
    if (b != nullptr) add(*b, first_of_b());
    if (states_have_outputs_ && !is_acceptor(a)) own_outputs_.back() = none;
    if (sets_) add_cube_edges(sink(), {});
    forward_.starts.push_back(static_cast<Index>(edge_count()));
}

// Letters that are bits can be compared with cubes.
void Table::choose_inputs() {
    bits_ = std::max(a_.input_bits, b_ != nullptr ? b_->input_bits : 0);
    if (b_ != nullptr && a_.input_bits > 0 && b_->input_bits > 0 && a_.input_bits != b_->input_bits)
        refuse("one has {} input bits and the other {}, so they cannot be compared", a_.input_bits,
               b_->input_bits);
    if (bits_ > 0) sets_.emplace(bits_, meter);
}

Index Table::output_number(const std::string& name) {
    const bool says_nothing = sets_ && !name.empty() && name.find_first_not_of('-') == std::string::npos;
    return says_nothing ? none : outputs_.number(name);
}

void Table::add(const Automaton& automaton, Index first) {
    std::vector<Index> guards;
    std::vector<Index> outputs;
    for (const std::string& name : automaton.inputs)
        guards.push_back(sets_ ? guard_of(name) : letters_.number(name));
    for (const std::string& name : automaton.outputs) outputs.push_back(output_number(name));
    const auto renumbered = [](Index index, const std::vector<Index>& numbers) {
        return index == none ? none : numbers[index];
    };
    const auto output_of = [&](const Arc& arc) {
        if (states_have_outputs_) return none;
        return renumbered(automaton.kind == Kind::Moore ? automaton.states[arc.to].output : arc.output,
                          outputs);
    };

    std::vector<Index> order;
    const std::vector<Index> starts = group_by_state(automaton.states.size(), order, [&](const auto& give) {
        for (Index i = 0; i < automaton.arcs.size(); ++i) give(automaton.arcs[i].from, i);
    });
    std::vector<std::pair<Edge, Index>> arcs;
    for (Index from = 0; from < automaton.states.size(); ++from) {
        const State& state = automaton.states[from];
        if (states_have_outputs_)
            own_outputs_[first + from] =
                is_acceptor(automaton) ? Index{state.accepting} : renumbered(state.output, outputs);
        arcs.clear();
        for (Index i = starts[from]; i < starts[from + 1]; ++i) {
            const Arc& arc = automaton.arcs[order[i]];
            const Index to = arc.to == none ? sink() : first + arc.to;
            arcs.emplace_back(Edge{renumbered(arc.input, guards), to, output_of(arc)}, order[i]);
        }
        if (sets_) {
            add_cube_edges(first + from, arcs);
        } else {
            add_letter_edges(first + from, arcs, automaton.kind == Kind::Nfa);
        }
        forward_.starts.push_back(static_cast<Index>(edge_count()));
    }
}

void Table::add_letter_edges(Index state, std::vector<std::pair<Edge, Index>>& arcs, bool may_choose) {
    std::sort(arcs.begin(), arcs.end());
    for (std::size_t i = 0; i < arcs.size(); ++i) {
        const auto& [edge, arc] = arcs[i];
        if (i > 0 && arcs[i - 1].first.guard == edge.guard) {
            if (arcs[i - 1].first == edge) continue;
            if (!may_choose) refuse_conflict(state, letters_[edge.guard], std::max(arc, arcs[i - 1].second));
        }
        if (edge.to != sink() || edge.output != none) forward_.edges.push_back(edge);
    }
}

void Table::add_cube_edges(Index state, const std::vector<std::pair<Edge, Index>>& arcs) {
    std::map<std::pair<Index, Index>, Index> guards;  // By target and output.
    const auto include = [&](const Edge& edge) {
        Index& guard = guards[{edge.to, edge.output}];
        guard = sets_->join(guard, edge.guard);
    };
    Index covered = InputSets::nothing;
    for (const auto& [edge, arc] : arcs) {
        std::vector<Edge> parts{{sets_->without(edge.guard, covered), edge.to, edge.output}};
        if (parts.front().guard != edge.guard) {
            meter.spend(guards.size());
            for (auto& [effect, guard] : guards) {
                const Index both = sets_->meet(guard, edge.guard);
                if (both == InputSets::nothing) continue;
                const std::optional<Edge> part = reconciled({both, effect.first, effect.second}, edge);
                if (!part) refuse_conflict(state, sets_->example(both), arc);
                parts.push_back(*part);
                guard = sets_->without(guard, both);
            }
        }
        for (const Edge& part : parts) include(part);
        covered = sets_->join(covered, edge.guard);
    }
    include({sets_->without(InputSets::everything, covered), sink(), none});
    for (const auto& [effect, guard] : guards) {
        if (guard != InputSets::nothing) forward_.edges.push_back({guard, effect.first, effect.second});
    }
    std::sort(forward_.edges.begin() + forward_.starts.back(), forward_.edges.end());
}

// Where cubes overlap, each fills in what the other leaves unspecified.
std::optional<Edge> Table::reconciled(const Edge& earlier, const Edge& later) {
    if (earlier.to != later.to && earlier.to != sink() && later.to != sink()) return std::nullopt;
    Edge both{earlier.guard, std::min(earlier.to, later.to), std::min(earlier.output, later.output)};
    if (earlier.output == later.output || earlier.output == none || later.output == none) return both;
    const std::optional<std::string> output = common_cube(outputs_[earlier.output], outputs_[later.output]);
    if (!output) return std::nullopt;
    both.output = output_number(*output);
    return both;
}

void Table::refuse_conflict(Index index, const std::string& input, Index arc) const {
    throw Refusal{fmt::format("the state '{}' has two arcs on '{}' that disagree, which only an NFA may have",
                              state(index).name, input),
                  arc};
}

Index Table::initial_from(Index first, Index end) const {
    for (Index index = first; index < end; ++index) {
        if (is_initial(index)) return index;
    }
    refuse("there is no initial state");
}

std::string Table::output_name(Index output) const {
    return output == none ? "(unspecified)" : outputs_[output];
}

std::span<const Edge> Table::edges_on(Index index, Index guard) const {
    const auto [first, last] =
        std::equal_range(edges(index).begin(), edges(index).end(), Edge{guard, 0, 0},
                         [](const Edge& x, const Edge& y) { return x.guard < y.guard; });
    return {first, last};
}

Adjacency Table::reversed() const {
    Adjacency backward;
    backward.starts = group_by_state(size(), backward.edges, [&](const auto& give) {
        for (Index from = 0; from < size(); ++from) {
            for (const Edge& edge : edges(from)) give(edge.to, Edge{edge.guard, from, edge.output});
        }
    });
    return backward;
}

Index Table::guard_of(const std::string& input) {
    if (sets_) {
        require_cube(input, bits_);
        return sets_->of_cube(input);
    }
    const Index letter = letters_.find(input);
    if (letter != none) return letter;
    const bool is_a_word = input.size() > 1 && std::all_of(input.begin(), input.end(), [&](char c) {
                               return c == ' ' || c == ',' || letters_.find(std::string(1, c)) != none;
                           });
    refuse("there is no input '{}'{}", input,
           is_a_word ? "; give each input by itself" : did_you_mean(input, letters_.all()));
}

void Table::require_deterministic() const {
    if (a_.kind == Kind::Nfa || (b_ != nullptr && b_->kind == Kind::Nfa))
        refuse("this needs a deterministic machine; determinize the NFA first");
}

void Table::require_same_kind() const {
    if (!is_acceptor(a_) && a_.kind != b_->kind)
        refuse("one is a Mealy machine and the other a Moore machine, so their states cannot be paired");
}

void Table::require_same_inputs() const {
    if (sets_ || is_acceptor(a_)) return;
    for (const Automaton* automaton : {&a_, b_}) {
        std::vector<bool> known(letters_.size());
        for (const std::string& name : automaton->inputs) known[letters_.find(name)] = true;
        const auto lacking = std::find(known.begin(), known.end(), false);
        if (lacking == known.end()) continue;
        refuse("only the {} has the input '{}', so they cannot be compared",
               automaton == &a_ ? "second" : "first", letters_[static_cast<Index>(lacking - known.begin())]);
    }
}

std::optional<std::string> Table::gap() const {
    for (Index index = 0; index < sink() && !is_acceptor(a_); ++index) {
        if (const std::optional<std::string> found = gap_in(index))
            return fmt::format("the state '{}' {}", state(index).name, *found);
    }
    return std::nullopt;
}

std::optional<std::string> Table::gap_in(Index index) const {
    if (own_outputs_[index] == none) return "has no output";
    const auto on = [&](const char* lack, Index guard) {
        return fmt::format("{} on '{}'", lack, sets_ ? sets_->example(guard) : letters_[guard]);
    };
    Index letter = 0;
    for (const Edge& edge : edges(index)) {
        if (!sets_ && edge.guard != letter) break;
        ++letter;
        if (edge.to == sink())
            return on(edge.output == none ? "has no arc" : "has no next state", edge.guard);
        if (states_have_outputs_) continue;
        if (edge.output == none) return on("has no output", edge.guard);
        const std::string& output = outputs_[edge.output];
        if (sets_ && is_cube(output) && output.find('-') != std::string::npos)
            return on("leaves an output bit open", edge.guard);
    }
    if (letter < letters_.size()) return on("has no arc", letter);
    return std::nullopt;
}

}  // namespace formic::automata
