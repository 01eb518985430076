#include "automata/input_sets.hpp"

namespace formic::automata {

InputSets::InputSets(Index bits, Meter& meter) : bits_(bits), meter_(meter), cache_(1024) {
    for (const Index end : {nothing, everything}) {
        nodes_.number(std::array{bits, end, end});
        counts_.emplace_back(end);
    }
    powers_of_two_.emplace_back(1);
    for (Index bit = 0; bit < bits; ++bit) powers_of_two_.push_back(powers_of_two_.back() * Natural(2));
}

InputSets::Node InputSets::node(Index set) const {
    const std::span<const Index> words = nodes_[set];
    return {words[0], words[1], words[2]};
}

Index InputSets::make(Index bit, Index low, Index high) {
    if (low == high) return low;
    meter_.hold(nodes_.size(), "states in the decision diagrams of the input cubes");
    if (nodes_.size() > cache_.size() / 2) cache_.assign(2 * cache_.size(), {});
    return nodes_.number(std::array{bit, low, high});
}

Index InputSets::of_cube(std::string_view cube) {
    Index set = everything;
    for (Index bit = bits_; bit-- > 0;)
        set = make(bit, cube[bit] == '1' ? nothing : set, cube[bit] == '0' ? nothing : set);
    return set;
}

Index InputSets::apply(Operation operation, Index a, Index b) {
    if (operation == Without) {
        if (a == nothing || b == nothing) return a;
        if (a == b || b == everything) return nothing;
    } else {
        if (a > b) std::swap(a, b);
        if (a == b) return a;
        if (a <= everything) return (a == nothing) == (operation == Meet) ? a : b;
    }
    const std::array<Index, 3> question{operation, a, b};
    const std::uint64_t hash = mixed(mixed(operation, a), std::uint64_t{b} << 8U);
    if (const Remembered& known = cache_[hash & (cache_.size() - 1)]; known.question == question)
        return known.answer;
    meter_.spend(4);
    Node x = node(a);
    Node y = node(b);
    if (x.bit < y.bit) y = {x.bit, b, b};
    if (y.bit < x.bit) x = {y.bit, a, a};
    const Index low = apply(operation, x.low, y.low);
    const Index answer = make(x.bit, low, apply(operation, x.high, y.high));
    cache_[hash & (cache_.size() - 1)] = {question, answer};
    return answer;
}

Natural InputSets::count(Index set) {
    while (counts_.size() <= set) {
        const Node next = node(static_cast<Index>(counts_.size()));
        Natural sum;
        for (const Index branch : {next.low, next.high})
            sum.add_product(counts_[branch], powers_of_two_[node(branch).bit - next.bit - 1]);
        counts_.push_back(std::move(sum));
    }
    return counts_[set] * powers_of_two_[node(set).bit];
}

std::string InputSets::example(Index set) const {
    std::string cube(bits_, '-');
    while (set != everything) {
        const Node at = node(set);
        cube[at.bit] = at.low == nothing ? '1' : '0';
        set = at.low == nothing ? at.high : at.low;
    }
    return cube;
}

std::string InputSets::spell(Index set) {
    std::string cube(bits_, '-');
    std::string text;
    spell(set, cube, text);
    return text;
}

void InputSets::spell(Index set, std::string& cube, std::string& text) {
    if (set == nothing) return;
    if (set == everything) {
        meter_.spend(bits_);
        text += text.empty() ? cube : '|' + cube;
        return;
    }
    const Node at = node(set);
    cube[at.bit] = '0';
    spell(at.low, cube, text);
    cube[at.bit] = '1';
    spell(at.high, cube, text);
    cube[at.bit] = '-';
}

}  // namespace formic::automata
