#include "formats/table/table_reader.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "formats/table/table_layout.hpp"
#include "formats/table/table_rows.hpp"
#include "formats/text_forms.hpp"
#include "program/program_data.hpp"

namespace formic::formats {
namespace {

constexpr std::string_view any = "*";

std::uint32_t line_of(const Text& cell) {
    return cell.where.diagnose("").line;
}

// A name such as `{p, q}` has its commas in brackets.
bool looks_like_a_list(std::string_view name) {
    const std::string_view bare = name.substr(0, name.find_first_of("([{"));
    constexpr std::array separators{",", ";", "|", "，", "、", "；"};
    return std::ranges::any_of(separators,
                               [&](const char* mark) { return bare.find(mark) != std::string_view::npos; });
}

/// The states or the events of a table, in the order of their first mention.
class Mentions {
public:
    /// Nothing declares a name, so one that is nearly another is taken for a slip.
    void add(const Text& name, Diagnostics& diagnostics) {
        if (!places_.emplace(name.value, names_.size()).second) return;
        const auto [twin, is_new] = folded_.emplace(likeness_of(name.value), names_.size());
        names_.push_back(name);
        if (name.value.find_first_of("\r\n") != std::string::npos) {
            diagnostics.error(name.where, "this name runs over several lines; write a row for each name");
        } else if (looks_like_a_list(name.value)) {
            diagnostics.error(name.where, "a cell holds one name, and no list; write a row for each name");
        } else if (!is_new && !diagnostics.full()) {
            const Text& first = names_[twin->second];
            diagnostics.error(
                name.where, fmt::format("'{}' is spelt '{}' on line {}; write both the same way", name.value,
                                        first.value, line_of(first)));
        }
    }

    [[nodiscard]] bool has(const std::string& name) const { return places_.contains(name); }
    [[nodiscard]] std::size_t place_of(const std::string& name) const { return places_.at(name); }
    [[nodiscard]] const std::vector<Text>& names() const { return names_; }

private:
    std::vector<Text> names_;
    std::unordered_map<std::string, std::size_t> places_;
    std::unordered_map<std::string, std::size_t> folded_;
};

bool only_names_a_state(const TableRow& row) {
    return row.event.value.empty() && row.next.value.empty() && row.when.value.empty() &&
           row.action.value.empty();
}

// A row with only a state may as well be a title or a footer, unless another row has that state too.
void drop_incomplete(std::vector<TableRow>& rows, Diagnostics& diagnostics) {
    Names states;
    for (const TableRow& row : rows) {
        if (!only_names_a_state(row)) states.insert({row.state.value, row.next.value});
    }
    std::erase_if(rows, [&](const TableRow& row) {
        const std::size_t errors = diagnostics.count();
        if (row.state.value.empty()) {
            diagnostics.error(row.state.where,
                              "this row has no state; repeat the one above, or write * for any state");
        } else if (row.next.value == any) {
            diagnostics.error(row.next.where, "'next' must be one state; leave it empty to stay");
        } else if (only_names_a_state(row)) {
            if (!states.contains(row.state.value) && row.state.value != any)
                diagnostics.error(
                    row.state.where,
                    "this row has no event and no next state; put '#' before it if it is a comment");
        } else if (row.event.value.empty() && row.when.value.empty()) {
            diagnostics.error(row.event.where, "this row has no event; write * for any event");
        }
        return diagnostics.count() > errors;
    });
}

// Reports a row that an earlier one leaves no chance. One that says the same again does no harm.
void drop_overruled(std::vector<TableRow>& rows, Diagnostics& diagnostics) {
    std::map<std::tuple<std::string_view, std::string_view, std::string_view>, const TableRow*> seen;
    std::vector<TableRow> kept;
    for (const TableRow& row : rows) {
        auto earlier = seen.find({row.state.value, row.event.value, ""});
        if (earlier == seen.end()) earlier = seen.find({row.state.value, row.event.value, row.when.value});
        if (earlier == seen.end()) {
            if (!only_names_a_state(row))
                seen.insert({{row.state.value, row.event.value, row.when.value}, &row});
            kept.push_back(row);
            continue;
        }
        const TableRow& first = *earlier->second;
        if ((first.next.value == row.next.value && first.action.value == row.action.value) ||
            diagnostics.full())
            continue;
        diagnostics.error(
            row.state.where,
            fmt::format("this row contradicts line {}, which already says what '{}' does on '{}'{}",
                        line_of(first.state), row.state.value,
                        (row.event.value.empty() ? row.when : row.event).value,
                        row.when.value == first.when.value ? "" : "; put the row with the condition first"));
    }
    rows = std::move(kept);
}

model::Transition transition_of(const TableRow& row) {
    model::Transition transition{.where = row.state.where};
    if (!row.event.value.empty()) transition.on = {row.event};
    if (!row.when.value.empty()) transition.when = row.when;
    if (!row.action.value.empty()) transition.actions = {row.action};
    if (!row.next.value.empty()) transition.to = {row.next};
    return transition;
}

// `hit` matches `hit.fire` too, and `*` everything. The row for the narrower name must be asked first.
std::ptrdiff_t narrowness(const TableRow& row) {
    const std::string& event = row.event.value;
    return std::count(event.begin(), event.end(), '.') - (event.ends_with(any) ? 1 : 0);
}

bool has_few_enough_states(const std::vector<TableRow>& rows, Diagnostics& diagnostics) {
    std::unordered_set<std::string_view> states{"", any, "back"};
    const std::size_t most = states.size() + runtime::max_states;
    for (const TableRow& row : rows) {
        states.insert({row.state.value, row.next.value});
        if (states.size() <= most) continue;
        diagnostics.error(row.state.where,
                          fmt::format("a behaviour can have at most {} states", runtime::max_states));
        return false;
    }
    return true;
}

void declare_states(const std::vector<TableRow>& rows, Mentions& states, Diagnostics& diagnostics) {
    for (const TableRow& row : rows) {
        if (row.state.value != any) states.add(row.state, diagnostics);
    }
    for (const TableRow& row : rows) {
        if (row.next.value.empty() || row.next.value == "back") continue;
        if (!states.has(row.next.value) && fold_case(row.next.value) == "back")
            diagnostics.error(row.next.where, "write 'back' in small letters, or give this state a row");
        states.add(row.next, diagnostics);
    }
}

void fill(model::Behavior& behavior, TableRows table, Diagnostics& diagnostics) {
    std::vector<TableRow>& rows = table.rows;
    Mentions states;
    declare_states(rows, states, diagnostics);
    for (const Text& name : states.names()) behavior.root.children.push_back({.name = name});
    if (table.initial && states.has(table.initial->value) && states.place_of(table.initial->value) > 0)
        behavior.root.initial = {*table.initial};
    Mentions events;
    for (const TableRow& row : rows) table.events.push_back(row.event);
    for (Text& event : table.events) {
        if (event.value.ends_with(".*")) event.value.resize(event.value.size() - 2);
        if (!event.value.empty() && event.value != any) events.add(event, diagnostics);
    }
    for (const Text& name : events.names()) behavior.events.push_back({name});

    std::stable_sort(rows.begin(), rows.end(),
                     [](const TableRow& a, const TableRow& b) { return narrowness(a) > narrowness(b); });
    for (const TableRow& row : rows) {
        if (only_names_a_state(row)) continue;
        model::State& source =
            row.state.value == any ? behavior.root : behavior.root.children[states.place_of(row.state.value)];
        source.transitions.push_back(transition_of(row));
    }
}

}  // namespace

void read_table(const std::shared_ptr<const SourceFile>& file, Draft& draft) {
    std::optional<TableLayout> layout = find_table(file, draft.diagnostics);
    if (!layout) return;
    TableRows table = read_rows(std::move(*layout), draft.diagnostics);
    std::vector<TableRow>& rows = table.rows;
    if (!has_few_enough_states(rows, draft.diagnostics)) return;
    drop_incomplete(rows, draft.diagnostics);
    drop_overruled(rows, draft.diagnostics);
    model::Behavior behavior;
    behavior.name = {std::filesystem::path(draft.file).stem().string(), {file}};
    behavior.root.name.where = {file};
    fill(behavior, std::move(table), draft.diagnostics);
    draft.model = std::move(behavior);
}

}  // namespace formic::formats
