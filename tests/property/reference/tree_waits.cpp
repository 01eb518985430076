// The nodes that wait for something from outside their tree, and what suspending does to a tree.
#include <algorithm>
#include <cmath>
#include <limits>

#include "property/reference/tree_walker.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {

Outcome TreeWalker::claim(const Node& node, Progress& progress, bool starts) {
    if (starts) {
        const Evaluator::Resource wanted = code(node).resource(*node.value);
        if (wanted.owner == nullptr) {
            saw("a claim on nobody");
            return Outcome::Failure;
        }
        const Ticket* const outer = ticket_around(path_.back());
        if (outer != nullptr) saw("a claim inside a claim");
        progress.ticket = &universe_.ledger.open(
            {self_.handle, path_.back(), wanted.owner->handle, wanted.name, outer, self_.clock});
    }
    Ticket& ticket = *progress.ticket;
    if (universe_.find(ticket.owner) == nullptr) {
        saw(ticket.child_is_awake ? Sight("an owner that dies under a holder")
                                  : Sight("an owner that dies during a wait"));
        return Outcome::Failure;
    }
    if (ticket.standing != Ticket::Standing::Holding) return wait_in_line(node, ticket, starts);

    const NodeIndex child = node.children[0];
    if (!std::exchange(ticket.child_is_awake, true) && running_.contains(child)) {
        saw("a child that goes on after a second grant");
        put_off(child, self_.clock - ticket.since);
        resume(child);
    }
    return drive(child);
}

Outcome TreeWalker::wait_in_line(const Node& node, Ticket& ticket, bool starts) {
    if (ticket.child_is_awake) {
        park_machines(node.children[0]);
        suspend(node.children[0]);
    }
    join_queue(ticket);
    if (node.patience && !starts) {
        const Flicks patience = to_flicks(number(code(node).value_of(*node.patience)));
        const Flicks waited = self_.clock - ticket.since;
        if (waited > 0 && waited >= patience) {
            saw("patience that ends");
            return Outcome::Failure;
        }
    }
    if (node.priority) {
        const float priority = number(code(node).value_of(*node.priority));
        ticket.priority = std::isnan(priority) ? -std::numeric_limits<float>::infinity() : priority;
    }
    return Outcome::Running;
}

void TreeWalker::join_queue(Ticket& ticket) const {
    if (std::exchange(ticket.child_is_awake, false)) ticket.since = self_.clock;
    ticket.standing = Ticket::Standing::Queued;
}

const Ticket* TreeWalker::ticket_around(NodeIndex index) const {
    const std::optional<NodeIndex> claim = chart_.nodes[index].claim;
    return claim ? running_.at(*claim).ticket : nullptr;
}

bool TreeWalker::is_listening(NodeIndex index) const {
    const auto entry = running_.find(index);
    if (entry == running_.end() || entry->second.has_heard) return false;
    const Ticket* const ticket = ticket_around(index);
    const bool is_awake =
        ticket == nullptr || (ticket->standing == Ticket::Standing::Holding && ticket->child_is_awake);
    if (!is_awake) saw("an event that a claim's suspended child misses");
    return is_awake;
}

void TreeWalker::suspend(NodeIndex index) {
    const auto entry = running_.find(index);
    if (entry == running_.end()) return;
    if (Ticket* const ticket = entry->second.ticket) {
        saw(ticket->standing == Ticket::Standing::Holding ? Sight("a suspended holder")
                                                          : Sight("a suspended wait"));
        ticket->standing = Ticket::Standing::Aside;
        if (!ticket->child_is_awake) return;
    }
    for (const NodeIndex child : chart_.nodes[index].children) suspend(child);
    if (entry->second.task) call(entry->second, Phase::Suspend);
}

void TreeWalker::resume(NodeIndex index) {
    const auto entry = running_.find(index);
    if (entry == running_.end()) return;
    if (entry->second.ticket != nullptr) return join_queue(*entry->second.ticket);
    for (const NodeIndex child : chart_.nodes[index].children) resume(child);
    if (entry->second.task) call(entry->second, Phase::Resume);
}

void TreeWalker::put_off(NodeIndex index, Flicks pause) {
    const auto entry = running_.find(index);
    if (entry == running_.end()) return;
    entry->second.put_off(pause);
    for (const NodeIndex child : chart_.nodes[index].children) put_off(child, pause);
}

void TreeWalker::park_machines(NodeIndex index) {
    const auto entry = running_.find(index);
    if (entry == running_.end()) return;
    const Node& node = chart_.nodes[index];
    for (const NodeIndex child : node.children) park_machines(child);
    if (!node.machine || !node.claim || entry->second.parked) return;
    saw("a machine that loses its resource");
    Mover mover(universe_, self_);
    entry->second.parked = mover.ending_of(*node.machine);
    moved_a_machine_ = true;
    mover.exit_machine(*node.machine);
}

}  // namespace formic::reference
