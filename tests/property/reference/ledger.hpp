// Who holds each resource and who waits for it, as docs/claims.md has it.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <string>
#include <tuple>

#include "base/time.hpp"
#include "property/reference/effects.hpp"

namespace formic::reference {

struct Universe;

/// The entry of one running `claim` node.
struct Ticket {
    enum class Standing : std::uint8_t {
        Queued,
        Holding,
        Aside,  ///< It holds nothing, and joins the queue only when its node is resumed or driven.
    };

    Agent claimant;
    NodeIndex node = 0;
    Agent owner;
    std::string resource;
    const Ticket* outer = nullptr;  ///< Of the claim around it.
    Flicks since = 0;               ///< When it last began to wait, on the claimant's clock.
    float priority = 0;
    Standing standing = Standing::Queued;
    bool child_is_awake = false;  ///< The child has started, and is not suspended.
};

class Ledger {
public:
    Ticket& open(Ticket ticket) { return tickets_.emplace_back(std::move(ticket)); }
    void close(const Ticket& ticket);
    /// Takes resources from those that must not have them, and grants what is free. `paused_at` has the time
    /// since which each paused agent has been so.
    void settle(Universe& universe, const std::map<Place, Flicks>& paused_at);
    /// As of the last settling.
    [[nodiscard]] std::int32_t holders(Agent owner, const std::string& resource) const;

private:
    using Resource = std::tuple<std::uint32_t, std::uint32_t, std::string>;
    using Line = std::vector<Ticket*>;

    /// The tickets of each living owner's resource that are not aside, in the order in which they are served.
    std::map<Resource, Line> lines(Universe& universe, const std::map<Place, Flicks>& paused_at);
    void set_aside_the_stopped(Universe& universe);
    void set_aside_the_inner(Universe& universe);

    std::list<Ticket> tickets_;  ///< An outer one comes before those inside it.
    std::map<Resource, std::int32_t> holders_;
};

}  // namespace formic::reference
