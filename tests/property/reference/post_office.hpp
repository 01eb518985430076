#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "property/reference/effects.hpp"

namespace formic::reference {

/// Holds the messages that are on their way.
class PostOffice {
public:
    void send(Message message);
    /// Withdraws the messages with this label that `origin` has sent and for which `test` holds. Counts them.
    std::size_t cancel(const std::optional<Place>& origin, const std::string& label,
                       const std::function<bool(const Message&)>& test);
    /// Puts off the messages of an agent to itself that were not due at the start of its pause.
    void put_off(Place place, Agent agent, Flicks paused_at, Flicks now);
    /// Removes the due messages that need not wait, and gives them in the order in which they are handled.
    std::vector<Message> collect(Flicks now, const std::function<bool(const Message&)>& must_wait);

private:
    /// By origin, then in the order of sending.
    std::map<std::optional<Place>, std::vector<Message>> messages_;
};

}  // namespace formic::reference
