#include "property/reference/ledger.hpp"

#include <algorithm>

#include "property/reference/universe.hpp"

namespace formic::reference {
namespace {

using Standing = Ticket::Standing;

std::int32_t capacity_of(const Ticket& ticket, Universe& universe) {
    const Individual& owner = *universe.find(ticket.owner);
    return owner.values[owner.chart->variable_index.at(ticket.resource)].as<std::int32_t>().value();
}

void take_from_the_surplus(const std::vector<Ticket*>& line, Universe& universe) {
    std::int32_t places = capacity_of(*line.front(), universe);
    for (Ticket* ticket : line) {
        if (ticket->standing != Standing::Holding || places-- > 0) continue;
        universe.coverage->saw("a holder above a lowered capacity");
        ticket->standing = ticket->child_is_awake ? Standing::Aside : Standing::Queued;
    }
}

// Gives the number of holders.
std::int32_t grant(const std::vector<Ticket*>& line, Universe& universe) {
    Coverage& coverage = *universe.coverage;
    const std::int32_t capacity = capacity_of(*line.front(), universe);
    auto holders = static_cast<std::int32_t>(std::ranges::count(line, Standing::Holding, &Ticket::standing));
    const Ticket* served = nullptr;
    for (Ticket* ticket : line) {
        const bool is_paused = universe.find(ticket->claimant)->paused;
        if (ticket->standing == Standing::Holding) {
            if (is_paused) coverage.saw("a paused holder");
        } else if (holders >= capacity) {
            coverage.saw(served == nullptr                      ? Sight("a wait for a full resource")
                         : served->priority != ticket->priority ? Sight("a grant by priority")
                         : served->since != ticket->since       ? Sight("a grant by time waited")
                                                                : Sight("a grant by row"));
        } else if (is_paused) {
            coverage.saw("a paused agent that is passed over");
        } else {
            ticket->standing = Standing::Holding;
            served = ticket;
            ++holders;
        }
    }
    return holders;
}

}  // namespace

void Ledger::close(const Ticket& ticket) {
    tickets_.remove_if([&](const Ticket& other) { return &other == &ticket; });
}

void Ledger::settle(Universe& universe, const std::map<Place, Flicks>& paused_at) {
    set_aside_the_stopped(universe);
    for (const auto& [resource, line] : lines(universe, paused_at)) take_from_the_surplus(line, universe);
    set_aside_the_inner(universe);
    holders_.clear();
    for (const auto& [resource, line] : lines(universe, paused_at))
        holders_[resource] = grant(line, universe);
}

std::int32_t Ledger::holders(Agent owner, const std::string& resource) const {
    const auto found = holders_.find({owner.row, owner.generation, resource});
    return found != holders_.end() ? found->second : 0;
}

std::map<Ledger::Resource, Ledger::Line> Ledger::lines(Universe& universe,
                                                       const std::map<Place, Flicks>& paused_at) {
    const auto turn = [&](const Ticket* ticket) {
        const Place place = place_of(ticket->claimant);
        const auto pause = paused_at.find(place);
        const Flicks waited = universe.find(ticket->claimant)->clock - ticket->since;
        const Flicks asked_at = (pause != paused_at.end() ? pause->second : universe.now) - waited;
        return std::tuple(-ticket->priority, asked_at, place, ticket->node);
    };
    std::map<Resource, Line> all;
    for (Ticket& ticket : tickets_) {
        if (ticket.standing != Standing::Aside && universe.find(ticket.owner) != nullptr)
            all[{ticket.owner.row, ticket.owner.generation, ticket.resource}].push_back(&ticket);
    }
    for (auto& [resource, line] : all) std::ranges::sort(line, {}, turn);
    return all;
}

void Ledger::set_aside_the_stopped(Universe& universe) {
    for (Ticket& ticket : tickets_) {
        if (!universe.find(ticket.claimant)->has_stopped()) continue;
        if (ticket.standing == Standing::Holding) universe.coverage->saw("a holder that faults");
        ticket.standing = Standing::Aside;
    }
}

void Ledger::set_aside_the_inner(Universe& universe) {
    for (Ticket& ticket : tickets_) {
        if (ticket.outer == nullptr || ticket.outer->standing == Standing::Holding) continue;
        if (ticket.standing == Standing::Holding) universe.coverage->saw("a resource lost with an outer one");
        ticket.standing = Standing::Aside;
    }
}

}  // namespace formic::reference
