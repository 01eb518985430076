#include "property/reference/post_office.hpp"

#include <algorithm>

namespace formic::reference {

void PostOffice::send(Message message) {
    messages_[message.origin].push_back(std::move(message));
}

std::size_t PostOffice::cancel(const std::optional<Place>& origin, const std::string& label,
                               const std::function<bool(const Message&)>& test) {
    return std::erase_if(messages_[origin],
                         [&](const Message& message) { return message.label == label && test(message); });
}

void PostOffice::put_off(Place place, Agent agent, Flicks paused_at, Flicks now) {
    for (Message& message : messages_[place]) {
        if (message.is_own() && message.sender == agent && message.due > paused_at)
            message.due += now - paused_at;
    }
}

std::vector<Message> PostOffice::collect(Flicks now, const std::function<bool(const Message&)>& must_wait) {
    std::vector<Message> due;
    for (auto& [origin, messages] : messages_) {
        for (Message& message : std::exchange(messages, {})) {
            (message.due > now || must_wait(message) ? messages : due).push_back(std::move(message));
        }
    }
    std::stable_sort(due.begin(), due.end(),
                     [](const Message& a, const Message& b) { return a.due < b.due; });
    return due;
}

}  // namespace formic::reference
