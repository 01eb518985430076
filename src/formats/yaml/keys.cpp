#include "formats/yaml/keys.hpp"

#include <string>

#include "expr/parser.hpp"
#include "formats/yaml_traps.hpp"

namespace formic::formats {
namespace {

constexpr std::string_view fold_trap =
    "YAML joins these lines into one; start the block with '|', or make it a list with '- ' before each "
    "statement";

std::size_t count_filled_lines(std::string_view text) {
    std::size_t count = 0;
    for (std::size_t i = text.find_first_not_of(" \t\r\n"); i != std::string_view::npos; ++count) {
        i = text.find_first_not_of(" \t\r\n", text.find_first_of("\r\n", i));
    }
    return count;
}

// The scalar's lines as they stand in the file.
std::string_view unfolded(const Node& scalar) {
    const std::string_view text = written(scalar.text.where);
    return scalar.style == Node::Style::Quoted ? text.substr(1, text.size() - 2) : text;
}

bool is_folded(const Node& scalar) {
    return scalar.style != Node::Style::Script &&
           count_filled_lines(unfolded(scalar)) > count_filled_lines(scalar.text.value);
}

bool parses(std::string_view code) {
    Diagnostics problems;
    expr::parse_statements({std::string(code)}, problems);
    return !problems.failed();
}

// One long statement may well be folded. Several are a mistake.
bool check_folded_statements(const Node& code, Diagnostics& diagnostics) {
    if (!is_folded(code) || parses(code.text.value) || !parses(unfolded(code))) return false;
    diagnostics.error(code.text.where, std::string(fold_trap));
    return true;
}

// Whether `>` has joined a line of code to the comment above it. Reports that.
bool check_folded_comment(const Node& code, Diagnostics& diagnostics) {
    if (code.text.value.find('#') == std::string::npos || !is_folded(code)) return false;
    const std::string_view lines = unfolded(code);
    for (std::size_t start = 0; start < lines.size();) {
        const std::size_t end = std::min(lines.find_first_of("\r\n", start), lines.size());
        Unclosed line;
        line.scan(lines.substr(start, end - start));
        if (line.comment && lines.find_first_not_of(" \t\r\n", end) != std::string_view::npos) {
            diagnostics.error(code.text.where, std::string(fold_trap));
            return true;
        }
        start = end + 1;
    }
    return false;
}

bool check_statement(const Node& node, Diagnostics& diagnostics) {
    if (node.kind == Node::Kind::Scalar) {
        return !check_folded_comment(node, diagnostics) && !check_folded_statements(node, diagnostics);
    }
    if (node.entries.size() == 1 && node.entries[0].key.value.find_first_of(" (=") != std::string::npos) {
        const Location& key = node.entries[0].key.where;
        diagnostics.error({key.file, key.offset + key.length}, std::string(colon_trap));
    } else if (node.kind != Node::Kind::Null) {
        report_expected(node, "a statement such as 'speed = 1'", diagnostics);
    }
    return node.kind == Node::Kind::Null && !node.rejected;
}

}  // namespace

void drop(const Node& node, Draft& draft) {
    if (node.kind == Node::Kind::Scalar) draft.dropped.insert(node.text.value);
    for (const Node& item : node.items) drop(item, draft);
    for (const Entry& entry : node.entries) {
        draft.dropped.insert(entry.key.value);
        if (entry.value.kind != Node::Kind::Scalar || entry.key.value == "name") drop(entry.value, draft);
    }
}

std::span<const Entry> read_section(const Node& value, std::string_view what, Draft& draft) {
    if (value.kind != Node::Kind::Map) drop(value, draft);
    return read_entries(value, what, draft.diagnostics);
}

std::vector<Text> read_names(const Node& value, std::string_view what, Diagnostics& diagnostics) {
    std::vector<Text> names;
    if (one_or_many(value).empty()) report_expected(value, what, diagnostics);
    for (const Node& item : one_or_many(value)) {
        if (auto name = read_text(item, what, diagnostics)) names.push_back(std::move(*name));
    }
    return names;
}

std::vector<model::Argument> read_arguments(const Node& value, Diagnostics& diagnostics) {
    std::vector<model::Argument> arguments;
    for (const Entry& entry : read_entries(value, "arguments, such as {range: 2}", diagnostics)) {
        if (auto expression = read_expression(entry.value, diagnostics))
            arguments.push_back({entry.key, std::move(*expression)});
    }
    return arguments;
}

std::optional<Text> read_expression(const Node& node, Diagnostics& diagnostics) {
    return node.text.function ? node.text : read_written_expression(node, "an expression", diagnostics);
}

std::optional<Text> read_written_expression(const Node& node, std::string_view what,
                                            Diagnostics& diagnostics) {
    if (check_folded_comment(node, diagnostics)) return std::nullopt;
    return read_text(node, what, diagnostics);
}

model::Statements read_statements(const Node& node, Diagnostics& diagnostics) {
    model::Statements statements;
    bool lost_a_local = false;
    for (const Node& piece : one_or_many(node)) {
        if (!check_statement(piece, diagnostics)) {
            lost_a_local = lost_a_local || written(piece.text.where).find("let ") != std::string_view::npos;
        } else if (piece.kind == Node::Kind::Scalar && !lost_a_local) {
            statements.push_back(piece.text);
        }
    }
    return statements;
}

}  // namespace formic::formats
