// The nodes that decide when their one child runs, and `wait`.
#include <algorithm>

#include "program/node_cells.hpp"
#include "runtime/interpret/tree_nodes.hpp"

namespace formic::runtime {

// The cell has the number of times that are left.
void TreeNodes::drive_repeatedly(const LinkedTreeNode& node, Rows rows, Statuses out) {
    const bool repeats = node.kind == TreeKind::Repeat;
    RowSink& used_up = repeats ? out.success : out.failure;
    RowSink& cut_short = repeats ? out.failure : out.success;
    Word* const left = cell(node);
    auto [idle, going] = by_running(node, rows);
    if (node.value == nullptr) {
        evaluator_.fill(node.cell, idle.rows(), Word{1});
    } else if (idle.size() > 0) {
        const std::int32_t* times = evaluator_.integers(*node.value, idle.rows());
        for (const Row row : idle.rows()) left[row] = static_cast<Word>(std::max(*times++, 0));
    }
    going.share(idle.rows(), used_up, [&](Row row) { return left[row] > 0; });

    RowSink again = sink(rows);
    const std::size_t were_cut_short = cut_short.size();
    drive(node.children[0], going.rows(),
          {repeats ? again : cut_short, repeats ? cut_short : again, out.running});
    evaluator_.fill(node.cell, cut_short.since(were_cut_short), Word{0});
    if (node.value == nullptr) return out.running.add(again.rows());
    out.running.share(again.rows(), used_up, [&](Row row) { return --left[row] > 0; });
}

void TreeNodes::drive_wait(const LinkedTreeNode& node, Rows rows, Statuses out) {
    if (const Rows starting = not_running(node, rows); !starting.empty()) {
        evaluator_.arm(*node.timer, starting);
        evaluator_.fill(node.cell, starting, Word{1});
    }
    const Flicks* const deadlines = evaluator_.column<Flicks>(node.timer->deadline);
    const std::size_t had_succeeded = out.success.size();
    out.success.share(rows, out.running,
                      [&, now = evaluator_.now()](Row row) { return deadlines[row] <= now; });
    evaluator_.fill(node.cell, out.success.since(had_succeeded), Word{0});
}

void TreeNodes::drive_timeout(const LinkedTreeNode& node, Rows rows, Statuses out) {
    auto [idle, going] = by_running(node, rows);
    if (idle.size() > 0) evaluator_.arm(*node.timer, idle.rows());
    const std::size_t had_failed = out.failure.size();
    out.failure.share(going.rows(), idle, [&](Row row) { return is_due(node, row); });
    halt_inside(node, out.failure.since(had_failed));
    drive(node.children[0], idle.rows(), out);
}

void TreeNodes::drive_cooldown(const LinkedTreeNode& node, Rows rows, Statuses out) {
    RowSink ready = sink(rows);
    RowSink succeeded = sink(rows);
    ready.share(rows, out.failure,
                [&](Row row) { return is_due(node, row) || (node.can_run && cell(node)[row] != 0); });
    drive(node.children[0], ready.rows(), {succeeded, out.failure, out.running});
    if (succeeded.size() > 0) evaluator_.arm(*node.timer, succeeded.rows());
    out.success.add(succeeded.rows());
}

void TreeNodes::drive_claim(const LinkedTreeNode& node, Rows rows, Statuses out) {
    const auto begin_waiting = [&](Rows part) {
        evaluator_.fill(node.cell, part, claim_phase::waiting);
        for (const Row row : part) waiting_since(node)[row] = evaluator_.now();
    };
    const auto [idle, going] = by_running(node, rows);
    if (idle.size() > 0) {
        evaluator_.run(node.code, idle.rows());
        begin_waiting(idle.rows());
        wait_for_grant(node, with_owner(node, idle.rows(), out), out);
    }
    const Word* const phases = cell(node);
    split_by(
        evaluator_.arena(), with_owner(node, going.rows(), out), [&](Row row) { return phases[row]; },
        [&](Word phase, Rows part) {
            if (phase == claim_phase::granted) thaw(node, part);
            if (phase == claim_phase::granted || phase == claim_phase::holding)
                return drive_held(node, part, out);
            if (phase == claim_phase::revoked) {
                park_machines(node.children[0], part);
                interrupt(node.children[0], TaskPhase::Suspend, part);
                begin_waiting(part);
            }
            if (node.timer == nullptr) return wait_for_grant(node, part, out);
            const Flicks* patience = evaluator_.durations(*node.timer, part);
            RowSink patient = sink(part);
            const std::size_t had_failed = out.failure.size();
            // One that has only just begun to wait again must have its chance.
            patient.share(part, out.failure, [&](Row row) {
                return evaluator_.now() - waiting_since(node)[row] < std::max<Flicks>(*patience++, 1);
            });
            halt_inside(node, out.failure.since(had_failed));
            wait_for_grant(node, patient.rows(), out);
        });
}

Rows TreeNodes::with_owner(const LinkedTreeNode& node, Rows rows, Statuses out) {
    const RemoteColumns& capacities = evaluator_.environment().remotes[claim_of(node).capacity];
    const Word* const owner_rows = cell(node, claim_cell::owner);
    const Word* const generations = cell(node, claim_cell::owner + 1);
    RowSink owned = sink(rows);
    const std::size_t had_failed = out.failure.size();
    owned.share(rows, out.failure, [&](Row row) {
        return capacities.column_of({owner_rows[row], generations[row]}, true) != nullptr;
    });
    halt_inside(node, out.failure.since(had_failed));
    return owned.rows();
}

void TreeNodes::wait_for_grant(const LinkedTreeNode& node, Rows rows, Statuses out) {
    if (!rows.empty()) evaluator_.run(node.priority, rows);
    out.running.add(rows);
}

void TreeNodes::drive_held(const LinkedTreeNode& node, Rows rows, Statuses out) {
    const std::size_t had_succeeded = out.success.size();
    const std::size_t had_failed = out.failure.size();
    evaluator_.fill(node.cell, rows, claim_phase::holding);
    drive(node.children[0], rows, out);
    clear_cells(node, out.success.since(had_succeeded));
    clear_cells(node, out.failure.since(had_failed));
}

}  // namespace formic::runtime
