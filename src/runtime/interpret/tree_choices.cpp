// `random` and `best`.
#include <array>

#include "runtime/interpret/tree_nodes.hpp"

namespace formic::runtime {

Word* TreeNodes::choose(const LinkedTreeNode& node, Rows rows) {
    auto* const numbers = evaluator_.arena().take<Word>(evaluator_.rows());
    for (const Row row : rows) numbers[row] = node.can_run ? cell(node)[row] : 0;
    if (node.kind == TreeKind::Random)
        rows = evaluator_.filter(rows, [&](Row row) { return numbers[row] == 0; });
    if (rows.empty()) return numbers;
    const std::int32_t* pick = evaluator_.integers(*node.value, rows);
    for (const Row row : rows) numbers[row] = static_cast<Word>(*pick++ + 1);
    return numbers;
}

void TreeNodes::drive_chosen(const LinkedTreeNode& node, Rows rows, Statuses out) {
    const Word* const numbers = choose(node, rows);
    if (node.can_run) {
        halt_inside(node, evaluator_.filter(rows, [&](Row row) { return cell(node)[row] != numbers[row]; }));
        evaluator_.fill(node.cell, rows, Word{0});
    }
    split_by(
        evaluator_.arena(), rows, [&](Row row) { return numbers[row]; },
        [&](Word number, Rows part) {
            const std::size_t were_running = out.running.size();
            if (number == 0) return out.failure.add(part);
            drive(node.children[number - 1], part, out);
            if (node.can_run) evaluator_.fill(node.cell, out.running.since(were_running), number);
        });
}

// A `best` tries a better child as a reactive selector tries an earlier one, with the running child left
// alone. One that fails without having acted is tried again in the next tick. Any other is spent until the
// node ends.
void TreeNodes::drive_falling_through(const LinkedTreeNode& node, Rows rows, Statuses out) {
    Arena& arena = evaluator_.arena();
    Word* const current = cell(node, 0);
    Word* const excluded = cell(node, 1);  // The choice reads it.
    auto* const spent = arena.take<Word>(evaluator_.rows());
    auto* const failed = arena.take<Word>(evaluator_.rows());
    auto* const has_acted = arena.take<std::uint8_t>(evaluator_.rows());
    for (const Row row : rows) spent[row] = failed[row] = excluded[row];

    const auto try_child = [&](Word number, Rows part, RowSink& again) {
        const Challenger child{node, number, challenger_, has_acted};
        for (const Row row : part) has_acted[row] = node.kind == TreeKind::Random || current[row] == number;
        const std::array before{out.success.size(), again.size(), out.running.size()};
        if (node.kind == TreeKind::Best) challenger_ = &child;
        drive(node.children[number - 1], part, {out.success, again, out.running});
        challenger_ = child.outer;
        halt_rival(child, out.success.since(before[0]));
        clear_cells(node, out.success.since(before[0]));
        for (const Row row : again.since(before[1])) {
            const Word bit = Word{1} << (number - 1);
            excluded[row] = failed[row] |= bit;
            if (has_acted[row] != 0) spent[row] |= bit;
            if (current[row] == number) current[row] = 0;
        }
        halt_rival(child, out.running.since(before[2]));
        for (const Row row : out.running.since(before[2])) {
            current[row] = number;
            excluded[row] = spent[row];
        }
    };
    std::array lists{sink(rows), sink(rows)};
    for (std::size_t round = 0; !rows.empty(); ++round) {
        const Arena::Scope scope(arena);
        RowSink& again = lists[round % 2];
        again.clear();
        const Word* const numbers = choose(node, rows);
        split_by(
            arena, rows, [&](Row row) { return numbers[row]; },
            [&](Word number, Rows part) {
                if (number != 0) return try_child(number, part, again);
                halt_inside(node, part);
                clear_cells(node, part);
                out.failure.add(part);
            });
        rows = again.rows();
    }
}

}  // namespace formic::runtime
