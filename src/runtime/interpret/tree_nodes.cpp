// Driving any node, and the nodes that drive their children in a fixed order.
#include "runtime/interpret/tree_nodes.hpp"

#include <array>
#include <bit>

#include "program/parallel_tally.hpp"
#include "runtime/interpret/patched_trees.hpp"

namespace formic::runtime {
namespace {

bool stops_at_failure(TreeKind kind) {
    return kind == TreeKind::Sequence || kind == TreeKind::ReactiveSequence;
}

}  // namespace

void TreeNodes::drive_in_full(const LinkedTreeNode& node, Rows rows, Statuses out) {
    const Arena::Scope scope(evaluator_.arena());
    if (!evaluator_.block().finished_steps.empty()) rows = pass_finished(node, rows, out);
    if (rows.empty()) return;
    const std::size_t had_succeeded = out.success.size();
    const std::size_t had_failed = out.failure.size();
    drive_by_kind(node, rows, out);
    const Rows succeeded = out.success.since(had_succeeded);
    const Rows failed = out.failure.since(had_failed);
    for (Observer* const watcher : evaluator_.watchers())
        watcher->node_driven(*node.source, rows, succeeded, failed);
    for (const Rows ended : {succeeded, failed}) {
        if (ended.empty()) continue;
        if (!is_plain_) end_open_steps(node, ended);
        evaluator_.run(node.finally, ended);
    }
}

void TreeNodes::drive_by_kind(const LinkedTreeNode& node, Rows rows, Statuses out) {
    using enum TreeKind;
    const Arena::Scope scope(evaluator_.arena());
    switch (node.kind) {
    case Sequence:
    case Selector: return drive_in_order(node, rows, out);
    case ReactiveSequence:
    case ReactiveSelector: return drive_reactively(node, rows, out);
    case Parallel: return drive_parallel(node, rows, out);
    case Random:
    case Best:
        return node.source->falls_through ? drive_falling_through(node, rows, out)
                                          : drive_chosen(node, rows, out);
    case RoundRobin: return drive_round_robin(node, rows, out);
    case Invert: return drive(node.children[0], rows, {out.failure, out.success, out.running});
    case Repeat:
    case Retry: return drive_repeatedly(node, rows, out);
    case Timeout: return drive_timeout(node, rows, out);
    case Wait: return drive_wait(node, rows, out);
    case Cooldown: return drive_cooldown(node, rows, out);
    case Succeed:
    case Fail: {
        RowSink& ended = node.kind == Succeed ? out.success : out.failure;
        if (node.children.empty()) return ended.add(rows);
        RowSink failed = sink(rows);
        drive(node.children[0], rows, {ended, failed, out.running});
        return ended.add(failed.rows());
    }
    case Check: return drive_check(node, rows, out);
    case Do:
        if (!node.overtakes.empty()) take_over(node, rows);
        evaluator_.run(node.code, rows);
        return out.success.add(rows);
    case Task: return drive_task(node, rows, out);
    case Machine: return drive_machine(node, rows, out);
    case Claim: return drive_claim(node, rows, out);
    case WaitFor: return drive_wait_for(node, rows, out);
    case Subtree: return;  // The compiler leaves none.
    }
}

Rows TreeNodes::pass_finished(const LinkedTreeNode& node, Rows rows, Statuses out) {
    RowSink unfinished = sink(rows);
    for (const Row& row : rows) {
        const std::optional<bool> succeeded = take_finished_step(evaluator_, *node.source, row);
        RowSink& ended = succeeded == true ? out.success : out.failure;
        (succeeded ? ended : unfinished).add({&row, 1});
    }
    return unfinished.rows();
}

void TreeNodes::drive_step(const LinkedTreeNode& node, std::size_t child, Rows rows, RowSink& onward,
                           Statuses out) {
    const bool sequence = stops_at_failure(node.kind);
    RowSink& end = sequence ? out.success : out.failure;
    RowSink& next = child + 1 == node.children.size() ? end : onward;
    drive(node.children[child], rows,
          {sequence ? next : out.success, sequence ? out.failure : next, out.running});
}

// The child that was halted is idle, so it starts afresh.
void TreeNodes::open_bookmarks(const LinkedTreeNode& node, Rows rows) {
    Word* const cells = cell(node);
    StateIndex* const halted = bookmarks(node);
    for (const Row row : rows) {
        if (!is_plain_ && cells[row] == 0)
            unshelve_finished_steps(evaluator_, *node.source, row, halted[row] != 0);
        if (cells[row] == 0) cells[row] = halted[row];
        halted[row] = 0;
    }
}

// A row goes straight to the child that is running, and its cell is written only if that changes.
void TreeNodes::drive_in_order(const LinkedTreeNode& node, Rows rows, Statuses out) {
    const bool remembers = node.has_own_cell && node.source->bookmark;
    if (remembers) open_bookmarks(node, rows);
    RowSink here = sink(rows);
    RowSink spare = sink(rows);
    RowSink going = sink(node.has_own_cell ? Rows() : rows);
    Word* const keys = evaluator_.arena().take<Word>(node.can_run ? rows.size() : 0);
    if (node.can_run) {
        const Word* const cells = cell(node);
        FORMIC_UNROLLED
        for (std::size_t i = 0, size = rows.size(); i < size; ++i) keys[i] = cells[rows[i]];
        here.share_keyed(rows, keys, 0, node.has_own_cell ? nullptr : &going);
    } else {
        here.add(rows);
    }
    std::size_t later = rows.size() - here.size();
    for (std::size_t i = 0; i < node.children.size() && here.size() + later > 0; ++i) {
        const auto number = static_cast<Word>(i + 1);
        const std::size_t fresh = here.size();
        if (later > 0 && node.has_own_cell && (node.children[i].can_run || remembers)) {
            here.share_keyed(rows, keys, number, nullptr);
        } else if (later > 0 && node.children[i].can_run) {
            here.add(going.rows());
        }
        const std::size_t resumed = here.size() - fresh;
        later -= resumed;
        const std::array before{out.success.size(), out.failure.size(), out.running.size()};
        drive_step(node, i, here.rows(), spare, out);
        if (node.has_own_cell && resumed > 0) {
            for (const Rows ended :
                 {out.success.since(before[0]), out.failure.since(before[1]), spare.rows()})
                evaluator_.fill(node.cell, ended, Word{0});
        }
        if (node.has_own_cell && fresh > 0) evaluator_.fill(node.cell, out.running.since(before[2]), number);
        std::swap(here, spare);
        spare.clear();
    }
}

void TreeNodes::settle_on(const Challenger& child, bool has_rivals, Rows rows, Word value) {
    const LinkedTreeNode& node = child.reactive;
    if (rows.empty()) return;
    const Arena::Scope scope(evaluator_.arena());
    if (has_rivals && node.has_own_cell && is_plain_) {
        RowSink same = sink(rows);
        RowSink changing = sink(rows);
        const Word* const cells = cell(node);
        same.share_by(
            rows, [&](Row row) { return cells[row]; }, value, &changing);
        rows = changing.rows();
    }
    if (has_rivals) halt_rival(child, rows);
    if (node.has_own_cell) evaluator_.fill(node.cell, rows, value);
}

void TreeNodes::drive_reactively(const LinkedTreeNode& node, Rows rows, Statuses out) {
    RowSink& stopped = stops_at_failure(node.kind) ? out.failure : out.success;
    RowSink& finished = stops_at_failure(node.kind) ? out.success : out.failure;
    std::array lists{sink(rows), sink(rows)};
    std::size_t last_runner = 0;
    for (std::size_t i = 0; i < node.children.size(); ++i)
        last_runner = node.children[i].can_run ? i : last_runner;
    for (std::size_t i = 0; i < node.children.size() && !rows.empty(); ++i) {
        RowSink& onward = lists[i % 2];
        onward.clear();
        const std::array before{stopped.size(), out.running.size(), finished.size()};
        const auto number = static_cast<Word>(i + 1);
        const Challenger child{node, number, challenger_};
        if (i < last_runner) challenger_ = &child;
        drive_step(node, i, rows, onward, out);
        challenger_ = child.outer;
        settle_on(child, i < last_runner, stopped.since(before[0]), 0);
        settle_on(child, i < last_runner, out.running.since(before[1]), number);
        if (node.has_own_cell) evaluator_.fill(node.cell, finished.since(before[2]), Word{0});
        rows = onward.rows();
    }
}

// The first cell has a bit for each child that has not ended, and the second is a tally of the others.
void TreeNodes::drive_parallel(const LinkedTreeNode& node, Rows rows, Statuses out) {
    const auto memory = [&](std::uint32_t which) {
        return node.can_run ? cell(node, which) : evaluator_.arena().take<Word>(evaluator_.rows());
    };
    Word* const open = memory(0);
    Word* const tally = memory(1);
    for (const Row row : rows) {
        if (node.can_run && open[row] != 0) continue;
        open[row] = bit_for_each(node.children.size());
        tally[row] = 0;
    }
    for (std::size_t index = 0; const LinkedTreeNode& child : node.children) {
        const Arena::Scope scope(evaluator_.arena());
        const Word bit = Word{1} << index;
        std::array lists{sink(rows), sink(rows), sink(rows)};
        drive(child, evaluator_.filter(rows, [&](Row row) { return (open[row] & bit) != 0; }),
              {lists[0], lists[1], lists[2]});
        for (const Row row : lists[0].rows()) ++tally[row];
        for (const Row row : lists[1].rows()) tally[row] |= failure_mark(index);
        for (const Rows ended : {lists[0].rows(), lists[1].rows()}) {
            for (const Row row : ended) open[row] &= ~bit;
        }
        ++index;
    }
    const std::uint32_t needs = node.source->needs;
    RowSink ended = sink(rows);
    out.running.share(rows, ended, [&](Row row) {
        if (needs == 0) return (open[row] & 1U) != 0;
        return successes_in(tally[row]) < needs &&
               successes_in(tally[row]) + std::popcount(open[row]) >= needs;
    });
    out.success.share(ended.rows(), out.failure, [&](Row row) {
        return needs == 0 ? (tally[row] & failure_mark(0)) == 0 : successes_in(tally[row]) >= needs;
    });
    halt_inside(node, ended.rows());
    for (const Row row : ended.rows()) tally[row] = 0;
}

// The first cell has a bit for each child that has not succeeded, and the second the index of the next to
// ask.
void TreeNodes::drive_round_robin(const LinkedTreeNode& node, Rows rows, Statuses out) {
    Word* const open = cell(node, 0);
    Word* const turns = cell(node, 1);
    const auto take_turn = [&](Row row) {
        if (open[row] == 0) open[row] = bit_for_each(node.children.size());
        const Word ahead = open[row] & ~bit_for_each(turns[row]);
        return turns[row] = static_cast<Word>(std::countr_zero(ahead != 0 ? ahead : open[row]) + 1);
    };
    std::array lists{sink(rows), sink(rows)};
    split_by(evaluator_.arena(), rows, take_turn, [&](Word number, Rows part) {
        drive(node.children[number - 1], part, {lists[0], lists[1], out.running});
    });
    for (const Row row : lists[0].rows()) {
        open[row] &= ~(Word{1} << (turns[row] - 1));
        turns[row] = open[row] == 0 ? 0 : turns[row];
    }
    out.success.share(lists[0].rows(), out.running, [&](Row row) { return open[row] == 0; });
    halt_inside(node, lists[1].rows());
    out.failure.add(lists[1].rows());
}

}  // namespace formic::runtime
