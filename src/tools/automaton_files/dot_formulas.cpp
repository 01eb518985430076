#include "tools/automaton_files/dot_formulas.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"

namespace formic::automaton_files {
namespace {

constexpr auto connectives = std::to_array<std::string_view>({"&&", "||", "&", "|", "∧", "∨"});
constexpr auto negations = std::to_array<std::string_view>({"!", "~", "¬"});

/// An input, taken as a formula.
struct Formula {
    std::vector<std::string_view> propositions;
    bool has_operator = false;
    bool is_plain = false;  ///< Nobody would write a letter so: `a & b`, `a&&b`, `a&!b`.
};

/// With no operator if the text cannot be a formula.
Formula formula_in(std::string_view text) {
    Formula formula;
    const std::string_view whole = text;
    while (true) {
        std::size_t end = 0;
        const auto* connective = connectives.end();
        for (; end < text.size(); ++end) {
            connective = std::ranges::find_if(connectives,
                                              [&](auto mark) { return text.substr(end).starts_with(mark); });
            if (connective != connectives.end()) break;
        }
        const bool has_more = end < text.size();
        std::string_view operand = trim(text.substr(0, end), "() ");
        for (const std::string_view negation : negations) {
            if (!operand.starts_with(negation)) continue;
            operand = trim(operand.substr(negation.size()), "() ");
            formula.has_operator = true;
            formula.is_plain = formula.is_plain || has_more || !formula.propositions.empty();
        }
        if (std::ranges::none_of(operand, is_letter_or_digit)) return {{whole}};
        formula.propositions.push_back(operand);
        if (!has_more) break;
        formula.has_operator = true;
        formula.is_plain = formula.is_plain || connective->size() > 1 || text[end - 1] == ' ';
        text.remove_prefix(end + connective->size());
    }
    return formula;
}

bool has_the_start_of_spot(const DotGraph& graph) {
    return std::ranges::any_of(graph.nodes, [](const DotNode& node) {
        return node.name == "I" && node.style == "invis" && node.label.text.empty();
    });
}

// Its formulas may all look like letters, such as `a` and `1`. But it labels each state with its number, and
// never draws an arc for `0`.
bool is_drawn_by_spot(const Assembly& assembly, const DotGraph& graph) {
    const auto is_numbered = [](const DotNode& node) {
        return node.name == "I" ||
               (trim(node.name, "0123456789").empty() && shown_text(node.label).starts_with(node.name));
    };
    const auto has_zero = [](const DotEdge& edge) { return edge.label.text.starts_with('0'); };
    return contains(assembly.file()->text(), R"(I [label="", style=invis, width=0])") &&
           std::ranges::all_of(graph.nodes, is_numbered) && std::ranges::none_of(graph.edges, has_zero);
}

}  // namespace

void refuse_drawings_of_spot(const Assembly& assembly, const DotGraph& graph) {
    const std::string caption = decode_entities(shown_text(graph.label));
    const std::string_view name =
        std::string_view(caption).substr(std::min(caption.rfind('['), caption.size()));
    constexpr std::array names{"Büchi",    "Buchi",     "[Rabin",   "gen. Rabin",
                               "[Streett", "[parity m", "[Fin-less"};
    const bool has_name = std::ranges::any_of(names, [&](const char* each) { return contains(name, each); });
    const bool has_condition =
        has_the_start_of_spot(graph) &&
        (contains(caption, "Inf(") || contains(caption, "Fin(") || name == "[all]" || name == "[none]");
    if (has_name || has_condition)
        assembly.fail(
            graph.label_place,
            "this is an ω-automaton as Spot draws them, with Boolean formulas on its arcs; only automata on "
            "finite words of letters can be read");
    if (is_drawn_by_spot(assembly, graph))
        assembly.fail(graph.nodes.front().place,
                      "this is drawn as Spot does, so each arc has a Boolean formula, which cannot be read; "
                      "if they are "
                      "letters, call the node 'I' '__start0'");
}

void refuse_formulas(const Assembly& assembly, const DotGraph& graph, const WrittenInputs& inputs) {
    std::map<std::string, std::size_t> places;
    for (const auto& [input, place] : inputs) {
        if (!contains(input, "&#")) places.emplace(decode_entities(input), place);
    }
    std::map<std::string_view, std::size_t> uses;  // By how many different inputs.
    bool has_names = false;
    for (const auto& [input, place] : places) {
        const Formula formula = formula_in(input);
        for (const std::string_view name : std::set(formula.propositions.begin(), formula.propositions.end()))
            ++uses[name];
        has_names = has_names || !is_digit(input.front());
    }
    const bool is_from_spot = has_the_start_of_spot(graph);
    const std::pair<const std::string, std::size_t>* first = nullptr;
    for (const auto& entry : places) {
        const Formula formula = formula_in(entry.first);
        const bool shares_a_name =
            std::ranges::any_of(formula.propositions, [&](auto name) { return uses[name] > 1; });
        const bool is_spots_true = is_from_spot && entry.first == "1" && has_names && !places.contains("0");
        const bool is_formula =
            formula.is_plain || is_spots_true || (formula.has_operator && (shares_a_name || is_from_spot));
        if (is_formula && (first == nullptr || entry.second < first->second)) first = &entry;
    }
    if (first == nullptr) return;
    assembly.fail(
        first->second,
        "'{}' is a Boolean formula, as Spot and MONA write them, and an arc must have letters; write "
        "several as \"a, b\", or a character of this as an entity, such as &#38; for &, if it is one letter",
        first->first);
}

bool resembles_a_formula(const std::string& letter) {
    return formula_in(letter).has_operator;
}

}  // namespace formic::automaton_files
