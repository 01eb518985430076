// Graphviz records no places. So it is fed the text in small pieces, and each thing that it makes is placed
// by how far it has read.
#include <algorithm>
#include <cctype>
#include <memory>
#include <unordered_map>

#include <cgraph.h>

#include "base/text.hpp"
#include "tools/automaton_files/assembly.hpp"
#include "tools/automaton_files/dot.hpp"

namespace formic::automaton_files {
namespace {

// Graphviz takes quadratic time for one long token.
constexpr std::size_t longest_statement = std::size_t{256} << 10U;

struct DotFeed {
    std::string_view text;
    std::size_t fed = 0;
    std::size_t last_name = 0;
    std::size_t arrows = 0;
    std::size_t last_arrow = 0;
    std::size_t things_asked_for = 0;
    std::vector<std::pair<Agnode_t*, std::size_t>> nodes{};
    std::vector<std::pair<Agedge_t*, std::size_t>> edges{};
    std::string complaint{};
    std::size_t complaint_place = 0;

    [[nodiscard]] bool is_overlong() const { return fed - last_name > longest_statement; }
    [[nodiscard]] bool is_overfull() const { return things_asked_for > most_drawn_things; }

    /// The last character read that is not a space.
    [[nodiscard]] std::size_t here() const {
        const std::size_t last = text.substr(0, fed).find_last_not_of(" \t\r\n");
        return last == std::string_view::npos ? 0 : last;
    }

    /// The latest mention in the last lines read.
    [[nodiscard]] std::size_t place_of(std::string_view word) const {
        const std::size_t from = fed - std::min<std::size_t>(fed, 1000);
        const auto is_in_a_word = [&](std::size_t at) {
            return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
        };
        for (std::size_t at = fed; at-- > from;) {
            if (text.substr(at).starts_with(word) && !is_in_a_word(at - 1) && !is_in_a_word(at + word.size()))
                return at;
        }
        return here();
    }
};

DotFeed* feed = nullptr;  // Graphviz gives its error handler no context.

// A piece ends with a line or in the middle of an arrow, since the parser looks one token ahead.
int read_piece(void* /*channel*/, char* buffer, int size) {
    if (feed->is_overlong() || feed->is_overfull()) return 0;
    const std::string_view rest = feed->text.substr(feed->fed, static_cast<std::size_t>(size));
    if (rest.starts_with('>') && feed->fed > 0 && feed->text[feed->fed - 1] == '-') {
        feed->last_arrow = feed->fed - 1;
        ++feed->arrows;
    }
    std::size_t length = std::min<std::size_t>(1, rest.size());
    while (length < rest.size() && rest[length - 1] != '\n' && rest.substr(length - 1, 2) != "->") ++length;
    rest.copy(buffer, length);
    feed->fed += length;
    return static_cast<int>(length);
}

int note_complaint(char* text) {  // NOLINT(readability-non-const-parameter): Graphviz's type.
    if (feed->complaint.empty()) feed->complaint_place = feed->here();
    if (feed->complaint.size() < 1000) feed->complaint += text;
    return 0;
}

long number_object(void* state, int type, char* name, IDTYPE* id, int create) {
    if (!feed->is_overlong()) feed->last_name = feed->fed;
    if (create != 0) ++feed->things_asked_for;
    if (type == AGEDGE && feed->is_overfull()) return 0;
    return AgIdDisc.map(state, type, name, id, create);
}

void note_object(void* /*state*/, int type, void* object) {
    if (type == AGNODE)
        feed->nodes.emplace_back(static_cast<Agnode_t*>(object), feed->place_of(agnameof(object)));
    if (type == AGEDGE) feed->edges.emplace_back(static_cast<Agedge_t*>(object), feed->last_arrow);
}

std::string attribute(void* object, std::string name) {
    const char* value = agget(object, name.data());
    return value != nullptr ? value : "";
}

DotLabel label_of(void* object, std::string name = "label") {
    char* value = agget(object, name.data());
    return value != nullptr ? DotLabel{value, aghtmlstr(value) != 0} : DotLabel{};
}

// Graphviz says, for example, "Error: syntax error in line 3 near 'x'".
[[noreturn]] void report_complaint(const Assembly& assembly, const DotFeed& fed) {
    const std::string_view all = fed.complaint;
    const std::string_view line = all.substr(0, all.find('\n'));
    const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
    const std::size_t open = line.find('\'');
    const std::string_view token =
        open == std::string_view::npos ? "" : line.substr(open + 1, line.rfind('\'') - open - 1);
    const std::size_t line_start = fed.text.rfind('\n', fed.complaint_place) + 1;
    const std::size_t found = fed.text.substr(0, fed.complaint_place + 2).find(token, line_start);
    const std::size_t place = token.empty() || found == std::string_view::npos ? fed.complaint_place : found;
    if (has("badly delimited")) assembly.fail(place, "a name that starts with a digit needs quotes");
    if (has("quoted string"))
        assembly.fail(std::min(fed.text.rfind('"', place), place),
                      "this quote is never closed, or an earlier one is not");
    if (has("HTML string")) assembly.fail(place, "a label that starts with '<' is never closed");
    if (has("comment"))
        assembly.fail(std::min(fed.text.rfind("/*", place), place), "this comment is never closed");
    if (has("memory exhausted")) assembly.fail(place, "this statement is too long or too deeply nested");
    if (!has("syntax error")) assembly.fail(place, "Graphviz cannot read this: {}", line);
    if (token.empty()) assembly.fail(place, "the file ends in the middle of the graph");
    assembly.fail(place, "this is not DOT: unexpected '{}'", token);
}

}  // namespace

DotGraph parse_dot(const Assembly& assembly) {
    DotFeed fed{assembly.file()->text()};
    const std::unique_ptr<DotFeed, void (*)(DotFeed*)> feeding(feed = &fed, [](DotFeed*) { feed = nullptr; });
    Agiodisc_t input = AgIoDisc;
    input.afread = read_piece;
    Agiddisc_t ids = AgIdDisc;
    ids.map = number_object;
    ids.idregister = note_object;
    Agdisc_t discipline{&AgMemDisc, &ids, &input};
    using Graph = std::unique_ptr<Agraph_t, int (*)(Agraph_t*)>;

    agseterrf(note_complaint);
    const Graph graph(agread(&fed, &discipline), agclose);
    const std::size_t end = fed.here();
    // Reading on to the end also leaves nothing of this file in the parser.
    bool has_more = false;
    while (graph && Graph(agread(&fed, &discipline), agclose)) has_more = true;
    agseterrf(nullptr);

    if (fed.is_overfull())
        assembly.fail(end, "the file has more than {} nodes, edges and subgraphs; a CSV table can be larger",
                      most_drawn_things);
    if (fed.is_overlong())
        assembly.fail(fed.last_name, "a label or a comment from here on has more than {} KiB",
                      longest_statement >> 10U);
    if (!fed.complaint.empty()) report_complaint(assembly, fed);
    if (!graph) assembly.fail(0, "the file has no graph");
    if (has_more) assembly.fail(end, "another graph follows this one; a file holds one automaton");
    if (agisdirected(graph.get()) == 0)
        assembly.fail(0, "arcs have a direction, so this must be a 'digraph'");

    DotGraph result{.input_bits = attribute(graph.get(), "input_bits"), .label = label_of(graph.get())};
    if (const std::size_t place = fed.text.find("label"); place != std::string_view::npos)
        result.label_place = place;
    std::unordered_map<Agnode_t*, Index> numbers;
    for (const auto& [node, place] : fed.nodes) {
        numbers.emplace(node, result.nodes.size());
        result.nodes.push_back({agnameof(node), place, label_of(node), attribute(node, "shape"),
                                attribute(node, "style"), attribute(node, "color"),
                                attribute(node, "peripheries")});
    }
    for (const auto& [edge, place] : fed.edges) {
        DotEdge drawn{numbers.at(agtail(edge)), numbers.at(aghead(edge)), place, label_of(edge),
                      attribute(edge, "style")};
        if (drawn.label.text.empty()) drawn.label = label_of(edge, "xlabel");
        const std::string direction = attribute(edge, "dir");
        if (direction != "back") result.edges.push_back(drawn);
        std::swap(drawn.tail, drawn.head);
        // Any other shape at the tail is an ornament.
        const std::string tail = attribute(edge, "arrowtail");
        if (direction == "back" || (direction == "both" && (tail.empty() || is_among(tail, " normal vee "))))
            result.edges.push_back(std::move(drawn));
    }
    if (agisstrict(graph.get()) != 0 && fed.arrows > fed.edges.size())
        assembly.fail(0, "'strict' makes one of all the arcs between two states; remove it");
    return result;
}

}  // namespace formic::automaton_files
